// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each change of an address space's code has the next number. An instruction cache may
 * keep any version that was in memory since its last fence.i, so the oldest stands for all.
 */

#include "flush/icache.h"
#include "model.h"

static unsigned long code[NR_SPACES];

static struct icache {
	unsigned long oldest[NR_SPACES];
	unsigned long shared[NR_SPACES];	/* what any address space needs on this hart */
} icaches[nr_cpu_ids];

void icache_fence(unsigned int hart)
{
	memcpy(icaches[hart].oldest, code, sizeof(code));
}

void local_flush_icache_all(void)
{
	barrier_full();
	icache_fence(this_hart);
}

void icache_check(unsigned int hart)
{
	const struct icache *icache = &icaches[hart];

	if (!harts[hart].uses || harts[hart].switching)
		return;
	for (int i = 0; i < NR_SPACES; i++)
		if (icache->oldest[i] < icache->shared[i] ||
		    (harts[hart].uses == &spaces[i] && icache->oldest[i] < spaces[i].code_due))
			fail("stale instruction: on hart %u, with %s", hart, describe_setup());
}

/*
 * A program asks for the flush, or the kernel maps a page that others may then map
 * with none. Those are safe on the harts that the stock kernel would have interrupted.
 */
void change_code(struct space *space)
{
	bool asked = me->uses == space && one_in(2);
	unsigned long version = code[space - spaces] + 1;
	struct cpumask concerned = space->mm.harts;

	WRITE_ONCE(code[space - spaces], version);
	me->task.caller = asked ? IN_ICACHE_SYSCALL : 0;
	CALL_HOOKED(&rvtlb_icache_hooks, 0, flush_icache_mm, &space->mm, false);

	space->code_due = version;
	*concerned.bits &= *space->mm.harts.bits & *online_harts.bits;
	for (int hart = 0; hart < nr_cpu_ids; hart++) {
		if (!asked && cpumask_test_cpu(hart, &concerned))
			icaches[hart].shared[space - spaces] = version;
		icache_check(hart);
	}
}
