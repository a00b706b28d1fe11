// SPDX-License-Identifier: GPL-2.0-only
/* What the search of "verify" makes of a process of its own that comes to harm. */

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ktap.h"
#include "lib/util.h"
#include "stale/changes.h"
#include "stale/trial.h"

/* The process of a case, or the one that it forks: the decoy, or the child of the change. */
enum { CASE = 1, ITS_CHILD };

static struct mishap {
	const char *after, *in;		/* the case before, and the one that it befalls */
	int depth, signal;		/* without a signal, @befall is called */
	void (*befall)(void);
	bool stale;
	const char *remark;
} mishap;

static bool armed;
static int depth;

static void in_child(void)
{
	if (++depth != mishap.depth || !armed)
		return;
	if (mishap.signal)
		kill(getpid(), mishap.signal);
	else
		mishap.befall();
}

static void report(const struct outcome *outcome, int done, int total)
{
	(void)done;
	(void)total;
	if (!armed) {
		check(!outcome->stale);
		armed = !strcmp(outcome->name, mishap.after);
		return;
	}
	check(!strcmp(outcome->name, mishap.in));
	if (outcome->stale != mishap.stale || !strstr(outcome->remark, mishap.remark))
		fail("%s: stale is %d, with \"%s\"", outcome->name, outcome->stale,
		     outcome->remark);
	_exit(EXIT_SUCCESS);
}

static void expect_outcome(struct mishap wanted)
{
	pid_t child = fork();

	if (!child) {
		mishap = wanted;
		pthread_atfork(NULL, NULL, in_child);
		find_stale(&(struct search) { 1, 64, NR_WITNESSES, report, NULL, 0 });
		fail("%s never came", wanted.in);
	}
	check(!wait_for(child));
}

#define OF_A_CASE	"mprotect small spinning", "mprotect small asleep", CASE
#define OF_THE_DECOY	"mprotect small asleep", "mprotect small displaced", ITS_CHILD
#define OF_FORKS_CHILD	"fork small spinning", "fork small asleep", ITS_CHILD

static void a_process_that_is_sent_a_signal_could_not_test(void)
{
	static const int signals[] = { SIGKILL, SIGTERM, SIGSTOP, SIGSEGV, SIGBUS };

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		char *name = xstrdup(strsignal(signals[i]));

		expect_outcome((struct mishap) { OF_A_CASE, signals[i], NULL, false, name });
		expect_outcome((struct mishap) { OF_THE_DECOY, signals[i], NULL, false, name });
		expect_outcome((struct mishap) { OF_FORKS_CHILD, signals[i], NULL, false, name });
	}
}

static void read_nowhere(void)
{
	(void)READ_ONCE(*trial->arena);
}

static void a_fault_that_nothing_expects_is_stale(void)
{
	expect_outcome((struct mishap) { OF_FORKS_CHILD, 0, read_nowhere, true, "Segmentation" });
}

static void fault_until_the_alarm(void)
{
	char *page = xmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE);

	for (int i = 0; i < 200000; i++) {
		WRITE_ONCE(*page, 1);
		madvise(page, 1, MADV_DONTNEED);
	}
	raise(SIGALRM);
}

static void a_fault_that_never_ends_is_stale(void)
{
	expect_outcome((struct mishap) {
		OF_FORKS_CHILD, 0, fault_until_the_alarm, true, "again and again"
	});
	expect_outcome((struct mishap) { OF_FORKS_CHILD, SIGALRM, NULL, false, "no progress" });
}

static void lose_a_byte(void)
{
	*trial->probes[trial->nr_probes - 1] = 0;
}

static void a_child_that_reads_wrong_data_is_stale(void)
{
	expect_outcome((struct mishap) { OF_FORKS_CHILD, 0, lose_a_byte, true, "" });
}

int main(void)
{
	static const struct test tests[] = {
		TEST(a_process_that_is_sent_a_signal_could_not_test),
		TEST(a_fault_that_nothing_expects_is_stale),
		TEST(a_fault_that_never_ends_is_stale),
		TEST(a_child_that_reads_wrong_data_is_stale),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}
