// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each change of some code has the next number. An instruction cache may keep any
 * version that was in memory since its last fence.i, so the oldest stands for all.
 */

#include "flush/icache.h"
#include "flush/state.h"
#include "model.h"

#define NR_PAGES	2

static struct code {
	unsigned long own[NR_SPACES];	/* what a program writes for itself */
	unsigned long pages[NR_PAGES];	/* of a file, which any may map */
	unsigned long shared;		/* what one process changes in place for all */
} memory, icaches[nr_cpu_ids];

/* The stock kernel's flush of one process reaches each of its harts, whatever that hart runs. */
static unsigned long shared_due[nr_cpu_ids];

struct page *pte_page(pte_t pte)
{
	if (pte->device)
		fail("no struct page: the module has looked for that of a device");
	return &pte->page;
}

static struct file_page {
	struct mapping pte;
	bool mapped[NR_SPACES];
	unsigned long due[NR_SPACES];
	int mappers;			/* that are under way */
} file[NR_PAGES];

void icache_fence(unsigned int hart)
{
	icaches[hart] = memory;
	fence_kernel_code(hart);
}

void local_flush_icache_all(void)
{
	barrier_full();
	icache_fence(this_hart);
}

void icache_check(unsigned int hart)
{
	const struct space *space = harts[hart].uses;
	bool stale;

	if (!space || harts[hart].switching)
		return;
	stale = icaches[hart].own[space - spaces] < space->code_due ||
		icaches[hart].shared < shared_due[hart];
	for (int i = 0; i < NR_PAGES; i++)
		stale |= icaches[hart].pages[i] < file[i].due[space - spaces];
	if (stale)
		fail("stale instruction: on hart %u, with %s", hart, describe_setup());
}

void icache_check_arrival(const struct space *space, unsigned long due)
{
	if (due && icaches[this_hart].own[space - spaces] < due)
		fail("stale instruction: a thread has moved to hart %u, with %s", this_hart,
		     describe_setup());
}

void unmap_code(struct space *space)
{
	for (struct file_page *page = file; page < file + NR_PAGES; page++) {
		page->mapped[space - spaces] = false;
		page->due[space - spaces] = 0;
	}
}

/* By riscv_flush_icache(), or by ptrace. */
static void flush_code(struct space *space, bool local)
{
	CALL_HOOKED(&rvtlb_icache_hooks, RVTLB_ICACHE_MM, flush_icache_mm, &space->mm, local);
}

static void change_own_code(struct space *space)
{
	unsigned long version = memory.own[space - spaces] + 1;
	const struct rvtlb_state *state = rvtlb_current();
	bool local = me->uses == space && one_in(4);

	WRITE_ONCE(memory.own[space - spaces], version);
	flush_code(space, local);
	drain(this_hart);
	/* The kernel by itself forgets a local flush when the thread moves within its process. */
	if (!local)
		space->code_due = version;
	else if (state == rvtlb_current() && state->defers_fence_i)
		space->code_due_on_arrival = version;
}

static void change_shared_code(struct space *space)
{
	unsigned long reached = harts_of(&space->mm.harts), version = ++memory.shared;

	flush_code(space, false);
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		if (reached & harts_of(&space->mm.harts) & BIT(hart))
			shared_due[hart] = max(shared_due[hart], version);
}

static void map_device(void)
{
	preempt_disable();
	CALL_HOOKED(&rvtlb_icache_hooks, RVTLB_ICACHE_PTE, flush_icache_pte,
		    &(struct mapping) { .device = true, .page.flags = BIT(PG_dcache_clean) });
	preempt_enable();
}

static void write_to_file(struct file_page *page)
{
	drain(this_hart);
	if (page->mappers)
		return;
	if (!one_in(4)) {
		memset(page->mapped, 0, sizeof(page->mapped));
		memset(page->due, 0, sizeof(page->due));
	}
	memory.pages[page - file]++;
	page->pte.page.flags = 0;
}

/*
 * By a fault of its own; by ptrace; or by a migration, which a fault of this task may have
 * started. As on Linux 6.6, all that have the page then run what it holds now.
 */
static void map_page(struct file_page *page, struct space *space)
{
	bool own = me->uses == space && !one_in(4), by_ptrace = one_in(2);
	struct file_page before = *page;

	page->mappers++;
	page->pte.page._mapcount = page->mappers - 1;
	for (int i = 0; i < NR_SPACES; i++)
		page->pte.page._mapcount += page->mapped[i];

	current->caller = own || by_ptrace ? IN_FAULT : ELSEWHERE;
	current->in_user_fault = own || !by_ptrace;
	preempt_disable();
	CALL_HOOKED(&rvtlb_icache_hooks, RVTLB_ICACHE_PTE, flush_icache_pte, &page->pte);
	preempt_enable();

	page->mapped[space - spaces] = true;
	for (int i = 0; i < NR_SPACES; i++)
		if (page->mapped[i] && (before.mapped[i] || &spaces[i] == space))
			page->due[i] = memory.pages[page - file];
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		icache_check(hart);
	drain(this_hart);
	page->mappers--;
}

void change_code(struct space *space)
{
	struct file_page *page = &file[random_below(NR_PAGES)];

	if (one_in(4))
		change_own_code(space);
	else if (one_in(16))
		change_shared_code(space);
	else if (one_in(64))
		map_device();
	else if (one_in(4))
		write_to_file(page);
	else if (one_in(8))
		unmap_code(space);
	else
		map_page(page, space);
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		icache_check(hart);
}
