// SPDX-License-Identifier: GPL-2.0-only

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "measure/process.h"
#include "sys/cpus.h"
#include "sys/undo.h"

#define PIPE_SIZE	(1 << 20)
#define QUIET_MS	10	/* between two reads, unless the pipe is filling up */
#define LOOK_MS		2000	/* between two looks at whether a silent command is stopped */
#define GRACE_MS	100	/* for a process that ends just after its parent */

static pid_t start(char * const *argv, int output)
{
	pid_t child;

	cpus_unpin();
	child = undo_fork();
	if (!child) {
		int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

		/* In a mere process group, it would be stopped for touching our terminal. */
		setsid();
		if (nothing >= 0)
			dup2(nothing, STDIN_FILENO);
		dup2(output, STDOUT_FILENO);
		dup2(output, STDERR_FILENO);
		execvp(argv[0], argv);
		fprintf(stderr, "cannot run %s: %s\n", argv[0], strerror(errno));
		_exit(127);
	}
	undo_kill(-child);
	return child;
}

static _Noreturn void die_of(const char *what, int status, const struct output *output)
{
	output_show(output);
	if (strstr(output->text, "/dev/tty"))
		notice("%s has no terminal, so that each run is like the last", what);
	if (WIFSIGNALED(status))
		die("%s was killed (%s), so the run stops", what, strsignal(WTERMSIG(status)));
	die("%s failed with exit status %d, so the run stops", what, WEXITSTATUS(status));
}

static void die_if_stopped(const char *what, pid_t child)
{
	siginfo_t info = { };

	if (!waitid(P_PID, child, &info, WSTOPPED | WNOHANG) && info.si_pid)
		die("%s was stopped (%s), so the run ends", what, strsignal(info.si_status));
}

/* To wake for each line would be part of what is measured. Returns when @child ended. */
static double read_until_end(const char *what, pid_t child, int pipe, struct output *output)
{
	struct pollfd fds[] = {
		{ .fd = (int)syscall(SYS_pidfd_open, child, 0), .events = POLLIN },
		{ .fd = pipe, .events = POLLIN },
	};
	int nearly_full = fcntl(pipe, F_GETPIPE_SZ) / 4;
	double end;

	if (fds->fd < 0)
		die("pidfd_open: %s", strerror(errno));
	while (poll(fds, ARRAY_SIZE(fds), LOOK_MS) < 0 || !fds->revents) {
		ssize_t got = output_read(output, pipe);

		if (got <= 0)
			die_if_stopped(what, child);
		if (got < nearly_full)
			poll(fds, 1, got ? QUIET_MS : LOOK_MS);
	}
	end = now();
	close(fds->fd);
	return end;
}

/*
 * Orphans come to us, and a service that a script started went to init. But a shell may
 * have left us children of its own, for >(...): then only the group tells.
 */
static bool has_leftovers(pid_t group, bool had_children)
{
	return has_children() && (!had_children || !kill(-group, 0));
}

struct ending process_run(const char *what, char * const *argv, struct output *output)
{
	bool had_children = has_children();
	struct ending ending = { };
	int ends[2], status;
	double started;
	pid_t child;

	make_pipe(ends);
	fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	started = now();
	child = start(argv, ends[1]);
	close(ends[1]);
	ending.seconds = read_until_end(what, child, ends[0], output) - started;
	status = wait_for(child);
	undo_if_interrupted();

	for (int ms = 0; ms < GRACE_MS && has_leftovers(child, had_children); ms += QUIET_MS) {
		output_read(output, ends[0]);
		poll(NULL, 0, QUIET_MS);
	}
	ending.left_running = has_leftovers(child, had_children);
	if (ending.left_running && !kill(-child, SIGKILL))
		while (waitpid(-child, NULL, 0) > 0)
			;
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	undo_kill(0);

	/* No more than the pipe held: one that has left the group may never stop printing. */
	for (ssize_t left = PIPE_SIZE, got = 1; left > 0 && got > 0; left -= got)
		got = output_read(output, ends[0]);
	close(ends[0]);
	if (status)
		die_of(what, status, output);
	output_end(output);
	return ending;
}

/* Into a file, so that a service can go on printing when we no longer listen. */
pid_t process_run_script(const char *what, const char *script, void (*ended)(void))
{
	struct output output = { };
	FILE *file = tmpfile();
	int fd, status;
	pid_t child;

	if (!file)
		die("no temporary file for %s: %s", what, strerror(errno));
	fd = fileno(file);
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	child = start((char *[]) { "sh", "-c", (char *)script, NULL }, fd);
	waitid(P_PID, child, &(siginfo_t) { }, WEXITED | WSTOPPED | WNOWAIT);
	die_if_stopped(what, child);
	status = wait_for(child);
	undo_if_interrupted();
	undo_kill(0);
	if (ended)
		ended();

	if (status) {
		off_t size = lseek(fd, 0, SEEK_END);

		lseek(fd, MAX(0, size - PIPE_SIZE), SEEK_SET);
		output_read(&output, fd);
		die_of(what, status, &output);
	}
	fclose(file);
	return child;
}

/* "PID (NAME) STATE PARENT ...", where the name may have any character. */
static bool is_our_child(const char *pid)
{
	char *path = xasprintf("/proc/%s/stat", pid), *stat = read_file(path);
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	bool ours = name_end && strtol(name_end + strlen(") S"), NULL, 10) == getpid();

	free(stat);
	free(path);
	return ours;
}

struct pairs process_children(void)
{
	struct pairs children = { };
	DIR *proc = opendir("/proc");
	const struct dirent *entry;

	while (proc && (entry = readdir(proc)))
		if (strtol(entry->d_name, NULL, 10) && is_our_child(entry->d_name))
			pairs_set(&children, entry->d_name, "");
	if (proc)
		closedir(proc);
	return children;
}

/* The children of each that dies become ours, and are found in the next pass. */
void process_kill_descendants(const struct pairs *spared)
{
	for (bool any = true; any;) {
		struct pairs children = process_children();

		any = false;
		for_each_pair(child, &children) {
			pid_t pid = (pid_t)strtol(child->name, NULL, 10);

			if (!pairs_get(spared, child->name) && !kill(pid, SIGKILL))
				any |= waitpid(pid, NULL, 0) == pid;
		}
		pairs_free(&children);
	}
}
