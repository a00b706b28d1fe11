// SPDX-License-Identifier: GPL-2.0-only
/* rvtlbctl: look at, change and compare the TLB flush settings of rvtlb. */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "options.h"
#include "sys/journal.h"

/* We time with signals, wait for children and undo on signals, whatever our parent did. */
static void reset_signals(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGCHLD, SIG_DFL);
}

int main(int argc, char **argv)
{
	static struct options options;
	const struct verb *verb = options_parse(&options, argc, argv);

	reset_signals();
	journal_recover();
	verb->run(&options);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return EXIT_SUCCESS;
}
