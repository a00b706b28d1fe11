// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <math.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/keys.h"
#include "sys/undo.h"

static struct termios found;
static bool changed;

bool keys_are_ours(void)
{
	return isatty(STDOUT_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static void restore_terminal(void)
{
	if (keys_are_ours())
		tcsetattr(STDIN_FILENO, TCSANOW, &found);
}

/* Each time, since a shell puts its own modes back while we are stopped. */
static bool take_terminal(void)
{
	struct termios modes;

	if (!keys_are_ours() || tcgetattr(STDIN_FILENO, &modes))
		return false;
	if (!changed) {
		found = modes;
		changed = true;
		undo_call(restore_terminal);
	}
	modes.c_lflag &= ~(ICANON | ECHO);
	modes.c_cc[VMIN] = 1;
	return !tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

int keys_wait(double deadline)
{
	struct pollfd input = { .fd = take_terminal() ? STDIN_FILENO : -1, .events = POLLIN };
	unsigned char key;

	while (now() < deadline) {
		if (poll(&input, 1, (int)fmax(0, ceil((deadline - now()) * 1000))) <= 0)
			continue;
		if (keys_are_ours() && read(STDIN_FILENO, &key, 1) == 1)
			return tolower(key) ?: ' ';
		input.fd = -1;
	}
	return 0;
}
