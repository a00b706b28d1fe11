// SPDX-License-Identifier: GPL-2.0-only
/*
 * report: all that this machine can tell, in one file and within a budget.
 *
 * Each part runs in a child process. The child puts back what it changes, and fits its rounds
 * to a deadline. We only keep the time and the file, so a part that fails or hangs takes
 * nothing else with it.
 */

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/parts.h"
#include "lib/progress.h"
#include "lib/replace.h"
#include "lib/util.h"
#include "machine/kernel.h"
#include "machine/platform.h"
#include "report/board.h"
#include "sys/journal.h"
#include "sys/load.h"
#include "sys/module.h"
#include "sys/undo.h"

#define DEFAULT_BUDGET	(15 * 60)
#define GRACE		4	/* seconds, for a part to put things back, and then for us */
#define MARGIN		1.4	/* for a round of verify that is slower than those before it */

/* A part aims at its share of the time that it may use, and is ended at its limit of all. */
static const struct step {
	const char *key;
	part_function *run;
	double share, limit;
} steps[NR_PARTS] = {
	[DOCTOR] = { "doctor", part_doctor, 0.1, 0.3 },
	[VERIFY] = { "verify", part_verify, 0.2, 0.6 },
	[COSTS] = { "costs", part_costs, 0.06, 0.25 },
	[TUNE] = { "tune", part_tune, 0.15, 0.4 },
	[SUITE] = { "suite", part_suite, 1, 1 },
	[VERIFY_DEPLOY] = { "verify_deploy", part_verify_candidate, 1, 1 },
	[VERIFY_REST] = { "verify_rest", part_verify, 0.85, 1 },
};

struct run {
	const struct options *options;
	struct board_report report;
	const char *path;	/* NULL to print the report at the end */
	double start;
	sigset_t signals;	/* SIGCHLD, and those that end the run */
	int signal, log;
	int write_error;	/* the errno of the last attempt to save */
};

static double time_left(const struct run *run)
{
	return run->start + run->report.budget - 2 * GRACE - now();
}

/* Without what the later rounds of verify need. The untested CONFIGs get up to half. */
static double time_for(const struct run *run, enum part_id id)
{
	const struct summary *summary = run->report.summary;
	double round = MARGIN * summary->verify_seconds, left = time_left(run);

	if (id == SUITE)
		left -= round;
	if (id == SUITE || id == VERIFY_DEPLOY)
		left -= fmin(summary->nr_untested * round, id == SUITE ? left / 2 : left);
	return left;
}

/* For what a child prints. A kernel without CONFIG_TMPFS may lack memfd_create(). */
static int make_buffer(void)
{
	int fd = memfd_create("report", MFD_CLOEXEC);

	if (fd < 0)
		fd = open(P_tmpdir, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (fd < 0)
		die("no temporary file for the report: %s", strerror(errno));
	return fd;
}

/* Returns what @buffer holds, or NULL if that is nothing; and closes it. */
static char *take_buffer(int buffer)
{
	off_t size = lseek(buffer, 0, SEEK_END);
	char *text = xcalloc(size + 1, 1);

	if (pread(buffer, text, size, 0) <= 0) {
		free(text);
		text = NULL;
	}
	close(buffer);
	return text;
}

static void print_report(FILE *out, const struct run *run, const struct board_report *report)
{
	if (run->options->json)
		board_json(out, report);
	else
		board_print(out, report, run->options->markdown);
	if (fflush(out))
		die("cannot write the report: %s", strerror(errno));
}

/* Returns an errno. */
static int write_report(const struct run *run, const struct board_report *report,
			int (*write_to)(const char *path, const char *text))
{
	size_t size;
	char *text;
	FILE *out = xmemstream(&text, &size);
	int err;

	print_report(out, run, report);
	fclose(out);
	err = write_to(run->path, text);
	free(text);
	return err;
}

static void save(struct run *run, const char *running)
{
	struct board_report *report = &run->report;

	report->kernel_complained |= kernel_log_take(run->log, &report->kernel_log);
	report->running = running;
	report->seconds = now() - run->start;
	if (run->path && !run->write_error)
		run->write_error = write_report(run, report, replace_file);
}

/* The file's last version claims a hang. On a full disk, its own blocks can take a short one. */
static void take_back_file(const struct run *run)
{
	struct board_report brief = run->report;

	memset(brief.parts, 0, sizeof(brief.parts));
	brief.machine = (struct pairs) { };
	brief.kernel_log = NULL;
	if (write_report(run, &brief, overwrite_file) && truncate(run->path, 0) && errno != ENOENT)
		notice("%s is out of date: %s", run->path, strerror(errno));
}

/* Returns whether the child has ended by @deadline. A signal that ends the run cuts that short. */
static bool await_child(struct run *run, pid_t child, double deadline, int *status)
{
	while (!waitpid(child, status, WNOHANG)) {
		struct timespec tick = { .tv_nsec = 500000000 };
		int signal;

		if (now() > deadline)
			return false;
		progress(run->report.running, (long)(now() - run->start), (long)run->report.budget);
		signal = sigtimedwait(&run->signals, NULL, &tick);
		if (signal > 0 && signal != SIGCHLD && !run->signal) {
			run->signal = signal;
			return false;
		}
	}
	return true;
}

static _Noreturn void be_part(const struct run *run, const struct step *step, int output,
			      int errors)
{
	FILE *out = fdopen(output, "w");

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	sigprocmask(SIG_UNBLOCK, &run->signals, NULL);
	dup2(errors, STDERR_FILENO);
	if (!out)
		die("cannot write the report: %s", strerror(errno));
	step->run(run->report.summary, now() + step->share * time_for(run, step - steps), out,
		   run->options->json);
	exit(EXIT_SUCCESS);
}

static bool goes_on(struct run *run)
{
	const struct summary *summary = run->report.summary;
	sigset_t endings = run->signals;

	sigdelset(&endings, SIGCHLD);
	if (!run->signal)
		run->signal = (int)fmax(0, sigtimedwait(&endings, NULL, &(struct timespec) { }));
	return !run->signal && !run->write_error && !*summary->refusal && !*summary->stale &&
	       !run->report.kernel_complained;
}

/* Returns whether the part has finished. */
static bool run_part(struct run *run, enum part_id id)
{
	struct part *part = &run->report.parts[id];
	int output, errors, status = 0;
	bool ended;
	pid_t child;

	if (!goes_on(run))
		return false;
	notice("step %d of %d: %s", id + 1, NR_PARTS, part->key);
	save(run, part->key);
	if (run->write_error)
		return false;

	output = make_buffer();
	errors = make_buffer();
	child = fork();
	if (child < 0)
		die("cannot start a process: %s", strerror(errno));
	if (!child)
		be_part(run, &steps[id], output, errors);

	ended = await_child(run, child, now() + steps[id].limit * time_left(run), &status);
	if (!ended && !kill(child, SIGTERM) && !await_child(run, child, now() + GRACE, &status))
		kill(child, SIGKILL);
	progress("", 1, 1);
	/* A child that was killed has left its changes in the journal. */
	lock_machine();

	part->output = take_buffer(output);
	part->notes = take_buffer(errors);
	if (!ended || !WIFEXITED(status)) {
		free(part->output);
		part->output = NULL;
	}
	if (!part->output)
		append(&part->notes, "It did not finish%s.\n",
		       ended || run->signal ? "" : " within its share of the budget");
	run->report.kernel_complained |= kernel_log_take(run->log, &run->report.kernel_log);
	return part->output;
}

static pid_t loader;	/* the process that has loaded the module, or 0 */

static void unload_our_module(void)
{
	if (loader == getpid())
		module_unload();
	loader = 0;
}

static void provide_module(struct run *run)
{
	struct summary *summary = run->report.summary;
	char *refusal;

	if (module_is_loaded() || !goes_on(run))
		return;
	save(run, "insmod");
	if (run->write_error)
		return;
	refusal = module_load();
	if (refusal)
		snprintf(summary->refusal, sizeof(summary->refusal), "%s", refusal);
	else
		loader = getpid();
	atexit(unload_our_module);
	free(refusal);
	pairs_free(&run->report.machine);
	run->report.machine = platform_in_full();
}

/* Returns whether its line has passed. */
static bool find_candidate(struct run *run)
{
	struct summary *summary = run->report.summary;

	run_part(run, TUNE);
	if (!run_part(run, SUITE) || gain_verdict(&summary->gain) != WORTH_IT)
		return false;
	snprintf(summary->candidate, sizeof(summary->candidate), "policy=%s%s%s", summary->policy,
		 *summary->tuned ? " " : "", summary->tuned);
	return run_part(run, VERIFY_DEPLOY) && summary->first_passed;
}

/* Nothing is measured under a policy that verify has not passed. */
static void run_parts(struct run *run)
{
	struct summary *summary = run->report.summary;
	bool passed = run_part(run, VERIFY) && summary->first_passed;

	run_part(run, COSTS);
	passed = passed && *summary->policy && find_candidate(run);
	run->report.deploy_has_kernel_bug = summary->first_has_kernel_bug;
	if (summary->nr_untested &&
	    steps[VERIFY_REST].share * time_left(run) > fmax(GRACE, summary->verify_seconds))
		run_part(run, VERIFY_REST);
	if (passed && !*summary->stale && !run->report.kernel_complained)
		run->report.deploy = summary->candidate;
}

/* An earlier report may be all that is left of a hang, so its name is not used again. */
static char *choose_path(const struct options *options)
{
	const char *suffix = options->json ? "json" : options->markdown ? "md" : "txt";
	char *path = xasprintf(RVTLB_NAME "-report.%s", suffix);

	for (int i = 2; !faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW); i++) {
		free(path);
		path = xasprintf(RVTLB_NAME "-report-%d.%s", i, suffix);
	}
	return path;
}

static bool has_failed(const struct board_report *report)
{
	for (int i = 0; i < NR_PARTS; i++)
		if (part_has_failed(&report->parts[i]))
			return true;
	return report->stopped;
}

void cmd_report(const struct options *options)
{
	static struct run run;
	struct board_report *report = &run.report;

	if (options->json && options->markdown)
		die_usage("give either --json or --markdown, not both");
	run = (struct run) { .options = options, .start = now(), .log = kernel_log_follow() };
	run.path = options->nr_words ? *options->words : choose_path(options);
	if (!strcmp(run.path, "-"))
		run.path = NULL;
	else
		check_rewritable("report", run.path);
	report->budget = options->budget > 0 ? options->budget : DEFAULT_BUDGET;
	report->summary = xmap(NULL, sizeof(struct summary), PROT_READ | PROT_WRITE, MAP_SHARED);
	for (int i = 0; i < NR_PARTS; i++)
		report->parts[i].key = steps[i].key;

	lock_machine();
	ending_signals(&run.signals);
	sigaddset(&run.signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &run.signals, NULL);
	notice("report switches the whole machine's flush policy while it runs");
	progress("report", 0, 1);

	report->machine = platform_in_full();
	run_part(&run, DOCTOR);
	provide_module(&run);
	run_parts(&run);
	if (!goes_on(&run))
		report->stopped = xstrdup(run.signal ? strsignal(run.signal) : "it cannot go on");
	if (loader)
		save(&run, "rmmod");
	unload_our_module();
	save(&run, NULL);
	if (run.write_error) {
		free(report->stopped);
		report->stopped = xasprintf("the file could not be written: %s",
					    strerror(run.write_error));
		take_back_file(&run);
	}

	if (run.path && !run.write_error) {
		board_print_conclusion(stdout, report);
		printf("\nThe whole report is in %s.\n", run.path);
	} else {
		print_report(stdout, &run, report);
	}
	if (run.write_error)
		notice("report %s: %s", run.path, strerror(run.write_error));
	if (run.signal)
		die_of_signal(run.signal);
	if (has_failed(report))
		exit(EXIT_FAILURE);
}
