// SPDX-License-Identifier: GPL-2.0-only
/* Seeded random histories. Each has a process, and so a machine, of its own. */

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fence/stats.h"
#include "lazy/lazy.h"
#include "model.h"

#define HISTORIES	980
#define OPERATIONS	4000	/* in each */

static unsigned long last_operation;
static bool transition_under_way;

static void switch_somewhere(void)
{
	struct space *next = &spaces[random_below(one_in(3) ? NR_SPACES : 2)];

	if (!me->uses && next != me->loaded && !next->dead && one_in(4))
		return exec(next);

	/* Back from idle to the same address space, as a sleeper does. */
	if (!me->uses && one_in(2) && me->loaded != &boot_space)
		next = me->loaded;
	switch_to(one_in(2) || next->dead ? NULL : next);
}

static void spend_time_offline(void)
{
	go_offline();
	transition_under_way = false;

	while (transition_under_way || !one_in(20))
		relax();
	transition_under_way = true;
	come_online();
}

static void make_a_transition(void)
{
	if (transition_under_way)
		return;

	transition_under_way = true;
	if (this_hart && one_in(4))
		spend_time_offline();
	else
		change_settings();
	transition_under_way = false;
}

static void live(void)
{
	while (totals->operations < last_operation) {
		if (one_in(focus == ON_LONG_BATCHES ? 40 : 150))
			make_a_transition();
		else if (one_in(focus == ON_KERNEL ? 2 : 30))
			spend_time_in_eqs();
		else if (one_in(2))
			switch_somewhere();
		else
			change_something();

		totals->operations++;
		made_progress();
		for (int i = random_below(4); i >= 0; i--)
			step();
	}

	for (int hart = 0; hart < nr_cpu_ids; hart++) {
		const u64 *stats = per_cpu_ptr(&rvtlb_cpu_counts, hart)->counts.stats;

		totals->deferred += stats[RVTLB_STAT_harts_spared];
		if (harts_per_word < nr_cpu_ids)
			totals->deferred_in_groups += stats[RVTLB_STAT_harts_spared];
		totals->deferred_fence_i += stats[RVTLB_STAT_icache_spared];
		totals->parks += stats[RVTLB_STAT_parks];
		totals->deferred_run += stats[RVTLB_STAT_catchups];
	}
	totals->new_code += rvtlb_new_code;
	_exit(EXIT_SUCCESS);
}

static void no_history_uses_a_stale_entry(void)
{
	for (int history = 0; history < HISTORIES; history++) {
		uint64_t seed = random_bits();
		int status = -1;

		if (!fork()) {
			random_reseed(seed);
			last_operation = totals->operations + OPERATIONS;
			focus = random_below(NR_FOCUSES);
			choose_machine();
			harts_run(live);
		}
		wait(&status);
		if (status)
			fail("in history %d (status %#x)", history, status);
	}
}

static void the_histories_tried_everything(void)
{
	printf("# %lu operations: %lu fills, %lu flushes deferred, %lu run later, %lu settings\n",
	       totals->operations, totals->fills, totals->deferred, totals->deferred_run,
	       totals->settings);
	printf("# with flushes deferred: %lu rollovers, %lu reuses of an ASID, %lu harts offline\n",
	       totals->rollovers, totals->reuses, totals->offlinings);
	printf("# %lu batches flushed by address, %lu unmaps put off, %lu pages replaced\n",
	       totals->narrow_batches, totals->deferred_unmaps, totals->replaced_pages);
	check(totals->operations >= 1000000);
	check(totals->fills > totals->operations / 2);
	check(totals->deferred > 10000 && totals->deferred_run > 10000);
	check(totals->deferred_in_groups > 10000);
	check(totals->deferred_in_eqs > 1000 && totals->preempted_execs > 1000);
	check(totals->sinvals > 10000 && totals->ipis > 10000 && totals->sbi_errors > 100);
	check(totals->rollovers > 100 && totals->reuses > 100 && totals->offlinings > 100);
	check(totals->settings > 1000 && totals->policy_changes > 100 && totals->unloads > 100);
	check(totals->invalid_fills > 10000 && totals->faults > 1000);
	check(totals->narrow_batches > 1000 && totals->parks > 10000);
	check(totals->deferred_fence_i > 1000 && totals->new_code > 1000);
	check(totals->deferred_unmaps > 5000 && totals->replaced_pages > 5000);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(no_history_uses_a_stale_entry),
		TEST(the_histories_tried_everything),
	};

	totals = mmap(NULL, sizeof(*totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	check(totals != MAP_FAILED);
	return ktap_run(tests, ARRAY_SIZE(tests));
}
