// SPDX-License-Identifier: GPL-2.0-only
/* explain: why a command, a process or the machine flushes, and what lazy would spare. */

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "lib/util.h"
#include "report/explanation.h"
#include "sys/journal.h"
#include "sys/module.h"
#include "sys/undo.h"

#define EXPLAIN_MILLISECONDS	10000

static char *name_subject(const struct options *options)
{
	char *text = NULL, *path, *name;

	if (options->command) {
		for (char **word = options->command; *word; word++)
			append(&text, "%s%s", text ? " " : "", *word);
		return text;
	}
	if (!options->pid)
		return xstrdup("the whole machine");

	path = xasprintf("/proc/%d/comm", options->pid);
	name = read_file(path);
	if (!name)
		die("--pid %d: there is no such process", options->pid);
	text = xasprintf("process %d (%s)", options->pid, name);
	free(name);
	free(path);
	return text;
}

/* The policy stays, unless it counts nothing. */
static void start_profiling(struct explanation *found)
{
	struct pairs wanted = { }, info = module_info();

	module_restore_at_exit();
	if (!has_word(pairs_get(&info, "policy_traits"), "hooks"))
		pairs_set(&wanted, "policy", "observe");
	pairs_set(&wanted, "profile", "on");
	module_apply(&wanted);
	pairs_free(&wanted);
	pairs_free(&info);

	info = module_info();
	found->settings = module_settings();
	found->spares = has_word(pairs_get(&info, "policy_traits"), "spares");
	found->counts_fence_i = !strcmp(pairs_get(&info, "flush_icache_mm") ?: "", "hooked");
	pairs_free(&info);
}

/* It keeps our terminal. posix_spawn() makes no copy of our memory for it to flush. */
static pid_t spawn(char **argv, bool keep_stdout_clean)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	pid_t child;
	int err;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawn_file_actions_init(&actions);
	if (keep_stdout_clean)
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

	/* So that its orphans stay our descendants. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	err = posix_spawnp(&child, argv[0], &actions, &attributes, argv, environ);
	if (err)
		die("cannot run %s: %s", argv[0], strerror(err));
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return child;
}

/* Returns its status, or 0 if we were asked to end it. Ctrl-C goes to all of our group. */
static int run_command(const struct options *options, const sigset_t *signals)
{
	bool had_children = has_children(), interrupted = false;
	pid_t child = spawn(options->command, options->json), ended = 0;
	siginfo_t signal;
	int status = 0;

	undo_kill(child);
	while (ended != child) {
		ended = waitpid(-1, &status, WNOHANG);
		if (ended || sigwaitinfo(signals, &signal) < 0 || signal.si_signo == SIGCHLD)
			continue;
		interrupted = true;
		if (signal.si_code != SI_KERNEL || getpgid(child) != getpgrp())
			kill(child, signal.si_signo);
	}
	undo_kill(0);

	if (!had_children && has_children())
		notice("the command left something running, which is counted only until now");
	return interrupted ? 0 : status;
}

/* Until the time is up, the process ends or we are asked to. */
static void look_on(const struct options *options, const sigset_t *signals)
{
	long milliseconds = options->milliseconds ?: EXPLAIN_MILLISECONDS;
	struct pollfd fds[] = {
		{ .fd = signalfd(-1, signals, SFD_CLOEXEC), .events = POLLIN },
		{ .fd = (int)syscall(SYS_pidfd_open, options->pid, 0), .events = POLLIN },
	};

	if (isatty(STDERR_FILENO))
		notice("counting for %g s, or until Ctrl-C", (double)milliseconds / 1000);
	poll(fds, ARRAY_SIZE(fds), (int)milliseconds);
}

static void check_usage(const struct options *options)
{
	if (options->command && options->pid)
		die_usage("give either --pid or a command, not both");
	if (options->command && options->milliseconds)
		die_usage("--time is not for a command, which takes as long as it takes");
	if (options->time_lacks_unit && options->milliseconds < 100)
		die_usage("--time is in milliseconds: say %lds, or %ldms if you mean that",
			  options->milliseconds, options->milliseconds);
}

/* Returns the command's status. SIGINT and SIGTERM end the counting, and not the program. */
static int count(struct explanation *found, const struct options *options)
{
	int watch = watch_causes(options->command ? getpid() : options->pid), status = 0;
	double start = now();
	sigset_t signals;

	if (watch < 0 && errno == ESRCH)
		die("--pid %d: there is no such process", options->pid);
	if (watch < 0)
		module_die_unreachable(PROCFS "causes", errno);

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	if (options->command)
		sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	if (options->command)
		status = run_command(options, &signals);
	else
		look_on(options, &signals);

	found->causes = watch_end(watch);
	found->seconds = now() - start;
	return status;
}

void cmd_explain(const struct options *options)
{
	struct explanation found = { };
	char *stamp;
	int status;

	check_usage(options);
	found.subject = name_subject(options);
	lock_machine();
	start_profiling(&found);
	stamp = module_stamp(&found.settings);
	status = count(&found, options);
	module_check_stamp(&found.settings, stamp);

	if (options->command && !options->json)
		putchar('\n');
	(options->json ? explanation_json : explanation_print)(&found);
	causes_free(&found.causes);
	pairs_free(&found.settings);
	free(found.subject);
	free(stamp);

	fflush(stdout);
	if (WIFSIGNALED(status))
		die("the command was killed (%s)", strsignal(WTERMSIG(status)));
	if (status)
		die("the command failed with exit status %d", WEXITSTATUS(status));
}
