// SPDX-License-Identifier: GPL-2.0-only
/* Pipes to child processes, and waiting for those. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"

void make_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC))
		die("pipe: %s", strerror(errno));
}

int wait_for(pid_t child)
{
	int status;

	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			die("waitpid: %s", strerror(errno));
	return status;
}

void await_success(pid_t child, const char *name)
{
	int status = wait_for(child);

	if (WIFSIGNALED(status))
		die("%s was killed: %s", name, strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status))
		exit(EXIT_FAILURE);	/* it has said why */
}

bool has_children(void)
{
	pid_t child;

	do
		child = waitpid(-1, NULL, WNOHANG);
	while (child > 0);
	return !child;
}
