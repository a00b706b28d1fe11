// SPDX-License-Identifier: GPL-2.0-only
/*
 * A witness thread on another hart caches the translations of some pages. The
 * main thread changes them while the witness spins, sleeps, or has given way to
 * a decoy: another process with pages of its own at the same addresses.
 * Afterwards the witness must see the change on every page, and nothing else.
 */

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "stale/changes.h"
#include "stale/trial.h"
#include "sys/cpus.h"
#include "sys/undo.h"
#include "workloads/migration.h"

#define NAPOT_PAGE	(64UL << 10)
#define ARENA		(6 * HUGE_PAGE)
#define PATIENCE	120	/* seconds, for one trial */
#define ENDLESS_FAULTS	100000	/* in that time */

static const struct kind {
	const char *name;
	size_t page;
	bool hugetlb;
} kinds[] = {
	{ "small", SMALL_PAGE, false },
	{ "thp", HUGE_PAGE, false },
	{ "hugetlb", HUGE_PAGE, true },
	{ "napot", NAPOT_PAGE, true },
};

/* In place of a change under the witness thread. */
static const struct change shared_code = { .name = "shared-code", .try_alone = try_shared_code };
static const struct change pressure = { .name = "pressure", .try_alone = try_pressure };

struct setup {
	const struct search *search;
	const struct change *change;
	const struct kind *kind;
	enum witness witness;
};

static bool neighbours_are_intact(void)
{
	for (int i = 0; i < 2; i++)
		if (trial->neighbours[i] && try_access(trial->neighbours[i], 0) != NEIGHBOUR)
			return false;
	return true;
}

static void *witness(void *its_change)
{
	const struct change *change = its_change;

	for (;;) {
		sem_wait(&trial->begin);
		cpus_pin(trial->hart);
		trial->stale |= !neighbours_are_intact();
		for (int i = trial->nr_probes; i--;)
			if (change->use)
				change->use(trial->probes[i]);
			else
				try_access(trial->probes[i], OLD);
		sem_post(&trial->cached);

		if (!trial->asleep)
			spin();
		sem_wait(&trial->changed);

		for (int i = 0; trial->was_changed && i < trial->nr_probes; i++)
			trial->stale |= change->is_stale(trial->probes[i]);
		trial->stale |= !neighbours_are_intact();
		sem_post(&trial->judged);
	}
	return NULL;
}

/* It was forked before the arena was mapped, so those addresses are free here. */
static _Noreturn void decoy(void)
{
	for (;;) {
		sem_wait(&trial->decoy_begin);
		cpus_pin(trial->hart);
		xmap(trial->start, trial->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED);
		madvise(trial->start, trial->size, MADV_NOHUGEPAGE);
		for (int i = 0; i < trial->nr_probes; i++) {
			trial->stale |= try_access(trial->probes[i], 0) != 0;
			try_access(trial->probes[i], DECOY);
		}
		sem_post(&trial->decoy_done);

		spin();
		for (int i = 0; i < trial->nr_probes; i++)
			trial->stale |= try_access(trial->probes[i], 0) != DECOY;
		sem_post(&trial->decoy_done);
	}
}

static bool has_thp(void)
{
	char *text = read_file("/proc/self/smaps_rollup");
	const char *line = text ? strstr(text, "AnonHugePages:") : NULL;
	bool found = line && strtol(strchr(line, ':') + 1, NULL, 10);

	free(text);
	return found;
}

/* Around the threshold, and around a whole table. Every other short range straddles two tables. */
static void place_range(const struct setup *setup, unsigned int turn)
{
	size_t threshold = setup->search->threshold ?: 1, page = setup->kind->page;
	size_t small_pages[] = { 1, 512, 2, threshold + 1, threshold, 511, 3 };

	trial->start = trial->arena + HUGE_PAGE + (-(uintptr_t)trial->arena & (HUGE_PAGE - 1));
	if (page == SMALL_PAGE)
		trial->size = small_pages[turn % ARRAY_SIZE(small_pages)] * page;
	else
		trial->size = page == NAPOT_PAGE ? (1 + turn % 2) * page : page;
	if (trial->size < HUGE_PAGE && turn % 2)
		trial->start -= page;
}

/* Not always, since they keep the range's tables from being freed. */
static void map_neighbours(bool wanted)
{
	trial->neighbours[0] = wanted ? trial->start - SMALL_PAGE : NULL;
	trial->neighbours[1] = wanted ? trial->start + trial->size : NULL;
	for (int i = 0; i < 2 && trial->neighbours[i]; i++) {
		xmap(trial->neighbours[i], SMALL_PAGE, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_FIXED);
		*trial->neighbours[i] = NEIGHBOUR;
	}
}

static const char *map_range(const struct setup *setup, unsigned int turn)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
	const struct kind *kind = setup->kind;
	size_t pages;

	trial->arena = xmap(NULL, ARENA, PROT_NONE, MAP_PRIVATE);
	place_range(setup, turn);
	map_neighbours(!(turn % 3) && !setup->change->takes_tables);

	if (kind->hugetlb)
		flags |= MAP_HUGETLB | __builtin_ctzl(kind->page) << MAP_HUGE_SHIFT;
	if (mmap(trial->start, trial->size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
		return kind->page == NAPOT_PAGE ?
		       "no such huge pages here: they need Svnapot and CONFIG_RISCV_ISA_SVNAPOT" :
		       "no such huge pages here: they need CONFIG_HUGETLBFS, and free memory";
	if (!kind->hugetlb)
		madvise(trial->start, trial->size,
			kind->page == HUGE_PAGE ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);

	/* Both ends and some between. The order turns, since the first fault may hide the rest. */
	pages = trial->size / SMALL_PAGE;
	trial->nr_probes = (int)MIN(pages, MAX_PROBES);
	for (int i = 0; i < trial->nr_probes; i++) {
		char *probe = trial->start + (i ? i * (pages - 1) / (trial->nr_probes - 1) :
					      0) * SMALL_PAGE;

		trial->probes[(i + turn) % trial->nr_probes] = probe;
		*probe = OLD;
	}

	if (kind->page == HUGE_PAGE && !kind->hugetlb && !has_thp())
		return "no THP was given: it needs CONFIG_TRANSPARENT_HUGEPAGE, and free memory";
	return setup->change->prepare ? setup->change->prepare() : NULL;
}

/* These three return why it could not be tried, or NULL. */
static const char *change_under_witness(const struct setup *setup)
{
	const struct change *change = setup->change;
	const char *reason;

	sem_post(&trial->begin);
	sem_wait(&trial->cached);
	if (trial->asleep)
		usleep(500);
	if (setup->witness == DISPLACED) {
		sem_post(&trial->decoy_begin);
		sem_wait(&trial->decoy_done);
	}

	reason = change->make();
	trial->was_changed = !reason;

	if (setup->witness == DISPLACED) {
		__atomic_store_n(&trial->spin_over, 1, __ATOMIC_RELEASE);
		sem_wait(&trial->decoy_done);
	}
	sem_post(&trial->changed);
	__atomic_store_n(&trial->spin_over, 1, __ATOMIC_RELEASE);
	sem_wait(&trial->judged);
	return reason ?: change->conclude ? change->conclude() : NULL;
}

static long count_faults(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_minflt;
}

/* An entry that allows less than its PTE has a hart fault for good. */
static void on_alarm(int number)
{
	if (count_faults() - trial->faults_before > ENDLESS_FAULTS)
		trial->crash = number;
	trial->lost_to = number;
	_exit(EXIT_SUCCESS);
}

static const char *run_trial(const struct setup *setup)
{
	unsigned int turn = ++trial->turn;
	const char *reason;

	trial->faults_before = count_faults();
	alarm(PATIENCE);
	trial->hart = cpus_count() > 1 ? 1 + (int)(turn / 2) % (cpus_count() - 1) : 0;
	trial->asleep = setup->witness != SPINNING;
	trial->spin_over = 0;
	if (setup->change->refault)
		return try_refault(setup->change->refault);
	if (setup->change->try_alone)
		return setup->change->try_alone();

	reason = map_range(setup, turn) ?: change_under_witness(setup);
	munmap(trial->arena, ARENA);
	return reason;
}

/* The decoy and fork's child are waited for with semaphores, which their end would not post. */
static void on_child(int number, siginfo_t *info, void *context)
{
	(void)number;
	(void)context;
	if (info->si_code == CLD_CONTINUED || (info->si_code == CLD_EXITED && !info->si_status))
		return;
	if (info->si_code != CLD_EXITED)
		trial->lost_to = info->si_status;
	_exit(info->si_code == CLD_EXITED ? EXIT_FAILURE : EXIT_SUCCESS);
}

static const char *run_trials(const struct setup *setup)
{
	/* Small pages come in more sizes of range, and cost less. A refault has only one size. */
	long left = setup->search->rounds *
		    (setup->kind->page == SMALL_PAGE && !setup->change->refault ? 4 : 1);
	sem_t *semaphores[] = {
		&trial->begin, &trial->cached, &trial->changed, &trial->judged,
		&trial->child_may_look, &trial->decoy_begin, &trial->decoy_done,
	};
	struct sigaction action = { .sa_sigaction = on_child, .sa_flags = SA_SIGINFO | SA_RESTART };
	const char *reason = NULL;
	pthread_t thread;

	for (size_t i = 0; i < ARRAY_SIZE(semaphores); i++)
		sem_init(semaphores[i], 1, 0);
	trial->is_huge = setup->kind->page != SMALL_PAGE;
	trial->napot = setup->kind->page == NAPOT_PAGE;
	catch_faults();
	sigaction(SIGCHLD, &action, NULL);
	sigaction(SIGALRM, &(struct sigaction) { .sa_handler = on_alarm }, NULL);
	if (setup->witness == DISPLACED && !undo_fork())
		decoy();
	if (!setup->change->try_alone && !setup->change->refault &&
	    pthread_create(&thread, NULL, witness, (void *)setup->change))
		return "no thread could be started";

	while (!reason && !trial->stale && left--) {
		int tries = 3;

		do
			reason = run_trial(setup);
		while (reason && --tries);
	}
	return reason;
}

/* One that is stopped might stay so for good. */
static void await_case(pid_t child)
{
	int status;

	while (waitpid(child, &status, WUNTRACED) < 0)
		if (errno != EINTR)
			die("waitpid: %s", strerror(errno));
	if (WIFSTOPPED(status)) {
		trial->lost_to = WSTOPSIG(status);
		kill(child, SIGKILL);
		wait_for(child);
	} else if (WIFSIGNALED(status)) {
		trial->lost_to = WTERMSIG(status);
	} else if (status && !trial->stale && !trial->crash) {
		exit(EXIT_FAILURE);	/* it has said why */
	}
}

static void explain_loss(struct outcome *outcome, int signal)
{
	const char *cause = "something else sent that; run it again";

	if (signal == SIGBUS)
		cause = "a page could not be had; is there a hugetlb cgroup limit?";
	else if (signal == SIGALRM)
		cause = "it made no progress; run it on an idle machine";
	else if (signal == SIGKILL)
		cause = "somebody sent that, or memory ran out; run it again";
	snprintf(outcome->remark, sizeof(outcome->remark), "a process of the test got \"%s\": %s",
		 strsignal(signal), cause);
}

/* In a process of its own, since a stale translation may well crash it. Returns whether it ran. */
static bool run_case(const struct setup *setup, struct outcome *outcome)
{
	static const char * const witnesses[] = { "spinning", "asleep", "displaced" };
	static unsigned int turn;
	const char *reason;
	pid_t child;

	*outcome = (struct outcome) { };
	snprintf(outcome->name, sizeof(outcome->name), "%s %s %s", setup->change->name,
		 setup->kind->name, witnesses[setup->witness]);
	if (!starts_with(outcome->name, setup->search->only ?: ""))
		return false;

	/* Afresh, since the last decoy may not have died yet. */
	trial = xmap(NULL, sizeof(*trial), PROT_READ | PROT_WRITE, MAP_SHARED);
	trial->turn = turn;
	reason = setup->change == &pressure ? pressure_begin() : NULL;
	if (change_compacts(setup->change))
		compaction_begin();
	child = undo_fork();
	if (!child) {
		snprintf(outcome->remark, sizeof(outcome->remark), "%s",
			 reason ?: run_trials(setup) ?: "");
		_exit(EXIT_SUCCESS);
	}

	await_case(child);
	if (change_compacts(setup->change))
		compaction_end();
	if (setup->change == &pressure)
		pressure_end();
	outcome->stale = trial->stale || trial->crash;
	if (trial->stale && !trial->crash)
		outcome->like = setup->change == &shared_code ? SHARED_CODE_BUG :
				setup->change->refault ? REFAULT_BUG : NO_KERNEL_BUG;
	if (outcome->stale)
		snprintf(outcome->remark, sizeof(outcome->remark), "%s",
			 trial->crash == SIGALRM ? "it faults again and again" :
			 trial->crash ? strsignal(trial->crash) : "");
	else if (trial->lost_to)
		explain_loss(outcome, trial->lost_to);
	turn = trial->turn;
	munmap(trial, sizeof(*trial));
	return true;
}

bool find_stale(const struct search *search)
{
	struct outcome *outcome = xmap(NULL, sizeof(*outcome), PROT_READ | PROT_WRITE, MAP_SHARED);
	struct setup *cases = NULL;
	bool stale = false;
	int count = 0;

	for (const struct change *change = changes; change->name; change++) {
		for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
			for (int witness = 0; witness < search->nr_witnesses; witness++) {
				if ((kind->hugetlb && change->never_hugetlb) ||
				    (kind->page != SMALL_PAGE && change->only_small))
					continue;
				cases = xgrow(cases, count + 1, sizeof(*cases));
				cases[count++] = (struct setup) { search, change, kind, witness };
			}
		}
	}
	for (const struct change *change = refaults; change->name; change++) {
		cases = xgrow(cases, count + 1, sizeof(*cases));
		cases[count++] = (struct setup) { search, change, kinds, SPINNING };
	}
	cases = xgrow(cases, count + 3, sizeof(*cases));
	cases[count++] = (struct setup) { search, &shared_code, kinds, SPINNING };
	cases[count++] = (struct setup) { search, &shared_code, kinds, ASLEEP };
	cases[count++] = (struct setup) { search, &pressure, kinds, SPINNING };

	cpus_pin(0);
	for (int i = 0; i < count && !(search->deadline > 0 && now() > search->deadline); i++) {
		if (!run_case(&cases[i], outcome))
			continue;
		search->report(outcome, i + 1, count);
		stale |= outcome->stale;
	}
	munmap(outcome, sizeof(*outcome));
	free(cases);
	return stale;
}
