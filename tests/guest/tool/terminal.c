// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: terminal COMMAND...
 *
 * Run it on a terminal of 80 by 40, whose keys are our input and whose screen is our output.
 */

#include <errno.h>
#include <poll.h>
#include <pty.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"

static bool pass_on(int from, int to)
{
	char bytes[4096];
	ssize_t got = read(from, bytes, sizeof(bytes));

	return got > 0 && write(to, bytes, got) == got;
}

int main(int argc, char **argv)
{
	struct pollfd fds[] = { { .events = POLLIN }, { .fd = STDIN_FILENO, .events = POLLIN } };
	pid_t child;

	if (argc < 2)
		die_usage("usage: terminal COMMAND...");
	child = forkpty(&fds->fd, NULL, NULL, &(struct winsize) { .ws_row = 40, .ws_col = 80 });
	if (!child)
		execvp(argv[1], argv + 1);
	if (child <= 0)
		die("%s: %s", argv[1], strerror(errno));

	while (poll(fds, ARRAY_SIZE(fds), -1) > 0) {
		if (fds[0].revents && !pass_on(fds->fd, STDOUT_FILENO))
			break;
		if (fds[1].revents && !pass_on(STDIN_FILENO, fds->fd))
			fds[1].fd = -1;
	}
	return !!wait_for(child);
}
