// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/undo.h"

#define LOCK_FILE	"/run/rvtlbctl.lock"

struct undo {
	const char *path, *text, *complaint;	/* without a text, @path is to be removed */
	bool outdated;				/* by a later call for the same file */
	struct undo *older;
};

static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };
static struct undo *_Atomic newest;
static _Atomic pid_t group;
static pid_t owner;

/* Runs in signal handlers too. */
static void undo_all(void)
{
	if (getpid() != owner)
		return;

	if (group)
		kill(-group, SIGKILL);
	for (const struct undo *undo = newest; undo; undo = undo->older)
		if (!undo->outdated &&
		    (undo->text ? write_file(undo->path, undo->text) : rmdir(undo->path)) &&
		    write(STDERR_FILENO, undo->complaint, strlen(undo->complaint)) < 0)
			continue;
}

static void undo_and_die(int number)
{
	undo_all();
	signal(number, SIG_DFL);
	raise(number);
}

static void catch_endings(void)
{
	struct sigaction action = { .sa_handler = undo_and_die }, old;

	if (owner)
		return;
	owner = getpid();
	atexit(undo_all);

	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		/* Under nohup the user wants the run to outlive the terminal. */
		sigaction(signals[i], NULL, &old);
		if (signals[i] != SIGHUP || old.sa_handler != SIG_IGN)
			sigaction(signals[i], &action, NULL);
	}
}

bool undo_has(const char *path)
{
	for (const struct undo *undo = newest; undo; undo = undo->older)
		if (!strcmp(undo->path, path))
			return true;
	return false;
}

void undo_add(const char *path, const char *text)
{
	struct undo *undo = xcalloc(1, sizeof(*undo));

	catch_endings();
	undo->path = xstrdup(path);
	undo->text = text ? xstrdup(text) : NULL;
	undo->complaint = text ? xasprintf("rvtlbctl: could not put \"%s\" back in %s\n", text,
					   path) :
				 xasprintf("rvtlbctl: could not remove %s\n", path);
	undo->older = newest;
	newest = undo;

	for (struct undo *older = undo->older; older; older = older->older)
		older->outdated |= !strcmp(older->path, path);
}

void undo_add_rmdir(const char *path)
{
	undo_add(path, NULL);
}

void undo_kill_group(pid_t leader)
{
	catch_endings();
	group = leader;
}

pid_t undo_fork(void)
{
	pid_t parent = getpid(), child;

	fflush(NULL);
	child = fork();
	if (child < 0)
		die("cannot start a process: %s", strerror(errno));
	if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
		_exit(EXIT_FAILURE);
	return child;
}

void lock_machine(void)
{
	int fd = open(LOCK_FILE, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);

	/* A user who may not make the file may not change anything either. */
	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB))
		die("another rvtlbctl is running on this machine: wait for it, or stop it");
}
