// SPDX-License-Identifier: GPL-2.0-only
/* explain: why a command, a process or the machine flushes, or who interrupts a CPU. */

#include <errno.h>
#include <math.h>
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
#include <rvtlb/policy.h>
#include <rvtlb/rules.h>

#include "cmd/commands.h"
#include "explain/callers.h"
#include "lib/util.h"
#include "machine/guess.h"
#include "measure/process.h"
#include "report/explanation.h"
#include "sys/cpus.h"
#include "sys/journal.h"
#include "sys/module.h"
#include "sys/settings.h"
#include "sys/undo.h"

#define EXPLAIN_MILLISECONDS	10000
#define LOOK_MILLISECONDS	100	/* between two looks at whether orphans are left */
#define TOO_SHORT		1	/* seconds, to judge a process that we have not started */
#define GRACE			2	/* seconds, for a command that has been told to end */

struct counting {
	int causes, origins, callers, senders;	/* the watches; the last may be -1 */
	double start;
};

static char *name_subject(const struct options *options)
{
	char *text = NULL, *path, *name;

	if (options->has_cpu)
		return xasprintf("CPU %d", options->cpu);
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

/* With observe_only, the module's list of policies does not tell what the kernel would take. */
static void ask_about_lazy(struct explanation *found, const struct pairs *info)
{
	static const struct rvtlb_policy policies[] = { RVTLB_BUILTIN_POLICIES };
	char *offered = module_fact("policies");

	found->defers_kernel = has_word(pairs_get(info, "defaults"), "kernel_flushes=lazy");
	if (!has_word(offered, policies[RVTLB_LAZY].name)) {
		struct rvtlb_machine machine = machine_guess(true);

		found->no_lazy = rvtlb_policy_unsupported(&policies[RVTLB_LAZY], &machine) ?:
				 module_only_observes() ? NULL : "it refuses lazy";
	}
	free(offered);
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
	found->defers = has_word(pairs_get(&info, "policy_traits"), "spares");
	found->counts_fence_i = !strcmp(pairs_get(&info, "flush_icache_mm") ?: "", "hooked");
	ask_about_lazy(found, &info);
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

/* Returns the signal that came first, or 0 once @child has ended or now() is @deadline. */
static int await_command(pid_t child, const sigset_t *signals, double deadline, int *status)
{
	pid_t ended;

	while ((ended = waitpid(-1, status, WNOHANG)) != child && ended >= 0 && now() < deadline) {
		siginfo_t signal;

		if (ended || sigtimedwait(signals, &signal, &(struct timespec) { 1, 0 }) < 0 ||
		    signal.si_signo == SIGCHLD)
			continue;
		/* Ctrl-C has gone to all of our group already. */
		if (signal.si_code != SI_KERNEL || getpgid(child) != getpgrp())
			kill(child, signal.si_signo);
		return signal.si_signo;
	}
	return 0;
}

static void end_counting(struct explanation *found, const struct counting *counting)
{
	found->seconds = now() - counting->start;
	found->causes = watch_read(counting->causes);
	found->origins = causes_by_origin(watch_read(counting->origins), &found->mappings);
	found->callers = watch_read(counting->callers);
	if (counting->senders >= 0)
		found->senders = watch_read(counting->senders);
}

/*
 * Returns its status, or 0 after a signal. That ends the counting at once, and the command
 * with all that it has started soon after. Only SIGINT and SIGTERM leave us running.
 */
static int run_command(struct explanation *found, const struct counting *counting,
		       const struct options *options)
{
	struct pairs inherited = has_children() ? process_children() : (struct pairs) { };
	int status = 0, signal;
	sigset_t signals;
	pid_t child;

	ending_signals(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	child = spawn(options->command, options->json || options->markdown);
	signal = await_command(child, &signals, INFINITY, &status);
	end_counting(found, counting);

	if (signal) {
		await_command(child, &signals, now() + GRACE, &status);
		process_kill_descendants(&inherited);
		if (signal != SIGINT && signal != SIGTERM)
			die_of_signal(signal);
	} else if (!inherited.count && has_children()) {
		found->gap = "The command left something running, which was counted only so far.";
	}
	if (signal)
		found->gap = "The command was not counted to its end.";
	pairs_free(&inherited);
	return signal ? 0 : status;
}

/* Until the time is up, the process and its descendants have ended, or SIGINT or SIGTERM comes. */
static void look_on(const struct counting *counting, const struct options *options)
{
	double seconds = (double)(options->milliseconds ?: EXPLAIN_MILLISECONDS) / 1000, left;
	struct pollfd fds[] = {
		{ .events = POLLIN },
		{ .fd = (int)syscall(SYS_pidfd_open, options->pid, 0), .events = POLLIN },
	};
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	fds->fd = signalfd(-1, &signals, SFD_CLOEXEC);
	if (isatty(STDERR_FILENO))
		notice("counting for %g s, or until Ctrl-C", seconds);

	poll(fds, ARRAY_SIZE(fds), (int)(1000 * seconds));
	while (!fds->revents && !watch_is_over(counting->causes) &&
	       (left = counting->start + seconds - now()) > 0)
		poll(fds, 1, (int)fmin(LOOK_MILLISECONDS, ceil(1000 * left)));
}

static void check_usage(const struct options *options)
{
	if (options->json && options->markdown)
		die_usage("give either --json or --markdown, not both");
	if (options->command && options->pid)
		die_usage("give either --pid or a command, not both");
	if (options->has_cpu && options->pid)
		die_usage("give either --pid or --cpu, not both");
	if (options->command && options->milliseconds)
		die_usage("--time is not for a command, which takes as long as it takes");
	if (options->time_lacks_unit && options->milliseconds < 100)
		die_usage("--time is in milliseconds: say %lds, or %ldms if you mean that",
			  options->milliseconds, options->milliseconds);
}

/* Before any setting is changed. CPU 0 may have no such file. */
static void check_cpu(int cpu)
{
	char *path = xasprintf("/sys/devices/system/cpu/cpu%d/online", cpu);

	if (cpu >= cpus_possible())
		die("--cpu %d: the CPUs are 0 to %d", cpu, cpus_possible() - 1);
	if (file_has(path, "0"))
		die("--cpu %d: that CPU is offline", cpu);
	free(path);
}

static int start_watch(const char *file, const char *scope, int id)
{
	char *text = xasprintf("%s %d", scope, id);
	int watch = watch_start(file, text);

	if (watch < 0 && errno == ESRCH)
		die("--pid %d: there is no such process", id);
	if (watch < 0)
		module_die_unreachable(xasprintf(PROCFS "%s", file), errno);
	free(text);
	return watch;
}

/* Returns the command's status. */
static int count(struct explanation *found, const struct options *options)
{
	int id = options->has_cpu ? options->cpu : options->command ? getpid() : options->pid;
	const char *scope = options->has_cpu ? "cpu" : "";
	struct counting counting = { .senders = -1 };

	/* The larger ones first, so that all start to count at nearly the same moment. */
	counting.origins = start_watch("origins", scope, id);
	counting.callers = start_watch("callers", scope, id);
	counting.causes = start_watch("causes", scope, id);
	if (options->pid && watch_is_over(counting.causes))
		die("--pid %d: that process has exited, and only waits for its parent", id);
	if (options->has_cpu || options->pid)
		counting.senders = start_watch("processes", options->pid ? "victim" : scope, id);
	counting.start = now();
	if (options->command)
		return run_command(found, &counting, options);

	look_on(&counting, options);
	end_counting(found, &counting);
	if (found->seconds < TOO_SHORT)
		found->gap = "It was counted for less than a second.";
	return 0;
}

void cmd_explain(const struct options *options)
{
	struct explanation found = { };
	char *stamp;
	int status;

	check_usage(options);
	if (options->has_cpu)
		check_cpu(options->cpu);
	found.of_receiver = options->has_cpu;
	found.is_one_program = !options->has_cpu && (options->command || options->pid);
	found.has_senders = options->has_cpu || options->pid;
	found.subject = name_subject(options);
	lock_machine();
	start_profiling(&found);
	stamp = module_stamp(&found.settings);
	status = count(&found, options);
	module_check_stamp(&found.settings, stamp);
	callers_identify(&found.callers, options->pid);

	if (options->command && !options->json && !options->markdown)
		putchar('\n');
	if (options->json)
		explanation_json(stdout, &found);
	else
		explanation_print(stdout, &found, options->markdown);
	causes_free(&found.causes);
	causes_free(&found.origins);
	causes_free(&found.callers);
	causes_free(&found.mappings);
	causes_free(&found.senders);
	pairs_free(&found.settings);
	free(found.subject);
	free(stamp);

	fflush(stdout);
	if (WIFSIGNALED(status))
		die("the command was killed (%s)", strsignal(WTERMSIG(status)));
	if (status)
		die("the command failed with exit status %d", WEXITSTATUS(status));
}
