// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/journal.h"
#include "sys/undo.h"

struct undo {
	const char *path, *text, *complaint;
	char *left;		/* what the file held after our last change; NULL during one */
	ino_t inode;
	bool outdated;		/* by a later call for the same file */
	struct undo *older;
};

static struct undo *_Atomic newest;
static _Atomic pid_t victim;
static const char *_Atomic due_script;
static void (*_Atomic due_function)(void);
static void (*_Atomic last_words)(void);
static _Atomic int interruption;
static pid_t owner;

static void complain(const char *text)
{
	if (write(STDERR_FILENO, text, strlen(text)) < 0)
		return;
}

/*
 * With all signals blocked. If it hangs, SIGINT or SIGTERM lets us go on without it; but
 * not at once, since the signal that brought us here may have been sent twice.
 */
static void run_script(const char *script)
{
	double start = now();
	pid_t child = fork();
	sigset_t signals;
	int status = 0;

	sigemptyset(&signals);
	if (!child) {
		int nothing = open("/dev/null", O_RDWR);

		cpus_unpin();
		setsid();
		sigprocmask(SIG_SETMASK, &signals, NULL);
		for (int fd = STDIN_FILENO; nothing >= 0 && fd <= STDERR_FILENO; fd++)
			dup2(nothing, fd);
		execl("/bin/sh", "sh", "-c", script, NULL);
		_exit(127);
	}

	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	while (child > 0 && !waitpid(child, &status, WNOHANG))
		if (sigwaitinfo(&signals, NULL) != SIGCHLD && now() > start + 1)
			return complain("rvtlbctl: --cleanup is still running\n");
	if (child < 0 || status)
		complain("rvtlbctl: --cleanup failed on the way out\n");
}

/* Runs in signal handlers too. */
static void undo_all(void)
{
	sigset_t all;

	if (getpid() != owner)
		return;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);

	if (due_function)
		due_function();
	if (victim)
		kill(victim, SIGKILL);
	if (due_script)
		run_script(due_script);
	for (const struct undo *undo = newest; undo; undo = undo->older)
		if (!undo->outdated && put_back(undo->path, undo->inode, undo->text))
			complain(undo->complaint);
	journal_clear();
}

/* The first process of a container does not die of its own signal. */
static _Noreturn void end_by(int number)
{
	sigset_t others;

	signal(number, SIG_DFL);
	sigfillset(&others);
	sigdelset(&others, number);
	sigprocmask(SIG_SETMASK, &others, NULL);
	raise(number);
	_exit(128 + number);
}

void die_of_signal(int number)
{
	undo_all();
	end_by(number);
}

static void on_ending(int number)
{
	if (!last_words || getpid() != owner || (number != SIGINT && number != SIGTERM))
		die_of_signal(number);
	interruption = number;
	if (victim)
		kill(victim, SIGKILL);
}

void undo_if_interrupted(void)
{
	if (!interruption)
		return;
	undo_all();
	owner = -1;
	if (last_words)
		last_words();
	end_by(interruption);
}

void undo_pause(double seconds)
{
	for (double end = now() + seconds; !interruption && seconds > 0; seconds = end - now())
		poll(NULL, 0, (int)(1000 * seconds) + 1);
	undo_if_interrupted();
}

/*
 * A signal that was ignored stays so, as nohup wants. But a shell ignores SIGINT and
 * SIGQUIT for any job in the background.
 */
static bool would_end_us(int number)
{
	static const int harmless[] = {
		SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU,
	};
	struct sigaction old;

	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		if (number == harmless[i])
			return false;
	return number == SIGINT || number == SIGQUIT || number == SIGTERM ||
	       (!sigaction(number, NULL, &old) &&
		(old.sa_handler == SIG_DFL || old.sa_handler == on_ending));
}

void ending_signals(sigset_t *signals)
{
	sigemptyset(signals);
	for (int number = 1; number < NSIG; number++)
		if (would_end_us(number))
			sigaddset(signals, number);
}

static void catch_endings(void)
{
	struct sigaction action = { .sa_handler = on_ending, .sa_flags = SA_RESTART };

	if (owner)
		return;
	owner = getpid();
	atexit(undo_all);

	sigfillset(&action.sa_mask);
	for (int number = 1; number < NSIG; number++)
		if (would_end_us(number))
			sigaction(number, &action, NULL);
}

static void write_journal(void)
{
	char *entries = NULL;

	if (due_script)
		journal_add_cleanup(&entries, due_script);
	for (const struct undo *undo = newest; undo; undo = undo->older)
		if (!undo->outdated)
			journal_add_file(&entries, undo->path, undo->inode, undo->text, undo->left);
	journal_store(entries);
	free(entries);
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
	struct stat status = { };

	catch_endings();
	stat(path, &status);
	*undo = (struct undo) {
		.path = xstrdup(path),
		.text = xstrdup(text),
		.complaint = xasprintf("rvtlbctl: could not put \"%s\" back in %s\n", text, path),
		.inode = status.st_ino,
		.older = newest,
	};
	newest = undo;

	for (struct undo *older = undo->older; older; older = older->older)
		older->outdated |= !strcmp(older->path, path);
	write_journal();
}

static void note_files(bool is_changing)
{
	if (!newest)
		return;
	for (struct undo *undo = newest; undo; undo = undo->older) {
		free(undo->left);
		undo->left = is_changing || undo->outdated ? NULL : read_file(undo->path);
	}
	write_journal();
}

int undo_write(const char *path, const char *text)
{
	int err;

	note_files(true);
	err = write_file(path, text);
	note_files(false);
	return err;
}

void undo_kill(pid_t target)
{
	catch_endings();
	victim = target;
	if (target && interruption)
		kill(target, SIGKILL);
}

void undo_before_last_words(void (*function)(void))
{
	catch_endings();
	undo_if_interrupted();
	last_words = function;
	undo_if_interrupted();
}

void undo_run(const char *script)
{
	catch_endings();
	due_script = script;
	write_journal();
}

void undo_call(void (*function)(void))
{
	catch_endings();
	due_function = function;
}

pid_t undo_fork(void)
{
	pid_t parent = getpid(), child;

	fflush(NULL);
	child = fork();
	if (child < 0)
		die("cannot start a process: %s", strerror(errno));
	if (child)
		return child;

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
		_exit(EXIT_FAILURE);
	journal_close();
	return 0;
}
