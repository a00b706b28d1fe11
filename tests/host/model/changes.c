// SPDX-License-Identifier: GPL-2.0-only
/*
 * Changes to page tables, each followed by the flush that Linux would call for
 * it. What was mapped is retired the moment that the flush returns.
 */

#include "base/machine.h"
#include "fault/fault.h"
#include "model.h"

#define NAPOT_SHIFT	16
#define NAPOT_PAGES	16

static struct mapping *new_mapping(struct table *table)
{
	struct mapping *mapping = calloc(1, sizeof(*mapping));

	mapping->table = table;
	return mapping;
}

void retire(struct mapping **list)
{
	for (; *list; *list = (*list)->next)
		(*list)->retired = true;
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		tlb_check(hart);
}

/* Put @new in a slot that is in use, and what was there on @list. */
void replace(struct mapping **slot, struct mapping *new, struct mapping **list)
{
	(*slot)->next = *list;
	*list = *slot;
	WRITE_ONCE(*slot, new);
}

/* Makes tables on the way, as a fault would. Fails where a huge page is in the way. */
static bool find_place(struct place *place, struct space *space, int level)
{
	struct table *table = space->root;

	*place = (struct place) { .space = space };
	place->addr = space == &kernel_space ? KERNEL_BASE : 0;
	for (place->level = LEVELS - 1; table; place->level--) {
		place->index = hot_index(place->level);
		place->addr += place->index * level_size(place->level);
		place->slot = &table->entries[place->index];
		if (place->level == level)
			return true;
		if (!*place->slot)
			*place->slot = new_mapping(calloc(1, sizeof(struct table)));
		table = (*place->slot)->table;
	}
	return false;
}

static void map(const struct place *place)
{
	for (int i = 0; i < (place->level ? 1 : 20); i++) {
		struct mapping **slot = place->slot - place->index + hot_index(place->level);

		if (!*slot)
			*slot = new_mapping(NULL);
	}
}

/* A large folio, or fault-around. Without the module's code it is no different from map(). */
static void fault_in(const struct place *place)
{
	unsigned int nr = 0, most = min(1U << random_below(8), ENTRIES - place->index);

	while (nr < most && !place->slot[nr])
		WRITE_ONCE(place->slot[nr++], new_mapping(NULL));

	preempt_disable();
	if (faults_are_patched) {
		rvtlb_fault_fence(place->addr, nr);
		if (me->uses == place->space)
			tlb_check_fault(place->addr, place->addr + nr * PAGE_SIZE);
		totals->faults += !!nr;
	}
	preempt_enable();
}

static void flush_user_leaves(const struct place *place, unsigned long end)
{
	unsigned long start = place->addr, stride = level_size(place->level);
	struct vm_area_struct vma = { .vm_mm = &place->space->mm };

	vma.vm_flags = one_in(4) ? VM_EXEC : 0;
	if (end - start == stride && one_in(2)) {
		CALL(flush_tlb_page, &vma, start + random_below(stride));
	} else if (one_in(3)) {
		CALL(flush_tlb_mm_range, vma.vm_mm, start, end, stride);
	} else if (place->level == 1 && one_in(2)) {
		CALL(flush_pmd_tlb_range, &vma, start, end);
	} else if (place->level == 2 && one_in(2)) {
		CALL(flush_pud_tlb_range, &vma, start, end);
	} else {
		if (place->level)
			vma.huge_shift = __builtin_ctzl(stride);
		else if (!((start | end) % (NAPOT_PAGES * PAGE_SIZE)) && one_in(2))
			vma.huge_shift = NAPOT_SHIFT;
		CALL(flush_tlb_range, &vma, start, end);
	}
}

/* mprotect, munmap, a copy on write, vunmap. */
void change_leaves(const struct place *place)
{
	unsigned int last = one_in(2) ? place->index : hot_index(place->level);
	struct mapping *old = NULL;
	unsigned long end;

	if (last < place->index)
		last = place->index;
	end = place->addr + (last - place->index + 1) * level_size(place->level);

	for (struct mapping **slot = place->slot; slot <= place->slot + last - place->index; slot++)
		if (*slot && !(*slot)->table)
			replace(slot, one_in(place->level ? 2 : 4) ? NULL : new_mapping(NULL),
				&old);

	/* Where the kernel flushes through SBI, a caller may have interrupts off. */
	set_irqs_disabled(!rvtlb_machine.kernel_uses_ipi && one_in(10));
	current->caller = place->space == &kernel_space && !one_in(4) ? IN_VFREE : ELSEWHERE;
	if (place->space != &kernel_space)
		flush_user_leaves(place, end);
	else if (one_in(10))
		CALL(flush_tlb_all);
	else
		CALL(flush_tlb_kernel_range, place->addr, end);
	retire(&old);
	set_irqs_disabled(false);
}

/* free_pgtables(), mremap, hugetlb's unsharing, pmd_free_pte_page(). */
static void unlink_table(const struct place *place)
{
	unsigned long start = place->addr, end = start + level_size(place->level);
	struct vm_area_struct vma = { .vm_mm = &place->space->mm };
	struct mapping *old = NULL;

	if (!*place->slot || !(*place->slot)->table)
		return;
	replace(place->slot, NULL, &old);

	if (place->space == &kernel_space) {
		current->caller = IN_FREE_TABLE;
		CALL(flush_tlb_kernel_range, start, end);
	} else if (one_in(2)) {
		CALL(flush_tlb_mm, vma.vm_mm);
	} else if (place->level == 2 && one_in(2)) {
		CALL(flush_tlb_mm_range, vma.vm_mm, start, end, PMD_SIZE);
	} else {
		struct mapping **to = place->slot - place->index + hot_index(place->level);

		if (!*to)
			*to = new_mapping(old->table);
		CALL(flush_tlb_range, &vma, start, end);
	}
	retire(&old);
}

static void exit_space(struct space *space)
{
	struct mapping *old = NULL;

	space->dead = true;
	unmap_code(space);
	for (int i = 0; i < ENTRIES; i++)
		if (space->root->entries[i])
			replace(&space->root->entries[i], NULL, &old);
	CALL(flush_tlb_mm, &space->mm);
	retire(&old);
}

/* Once no hart is in lazy TLB mode on the mm, the same memory becomes a new mm_struct. */
static void reuse_space(struct space *space)
{
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		if (harts[hart].task.active_mm == &space->mm || harts[hart].loaded == space)
			return;
	*space = (struct space) { .root = calloc(1, sizeof(struct table)) };
}

static void change_space(struct space *space)
{
	bool user = space != &kernel_space;
	int level = focus && focus != ON_KERNEL ? focus == ON_TABLES && one_in(2) :
						  one_in(6) * (1 + one_in(4));
	struct place place;

	space->mm.total_vm = random_below(4096);
	if (space->dead)
		reuse_space(space);
	else if (user && !space->users && one_in(40))
		exit_space(space);
	else if (user && (focus == ON_CODE ? !one_in(8) : one_in(50)))
		change_code(space);
	else if (!user && one_in(8))
		change_kernel_code();
	else if (!find_place(&place, space, level))
		return;
	else if (!level && user && one_in(8))
		fault_in(&place);
	else if (one_in(level ? 8 : 3))
		map(&place);
	else if (level && (focus || one_in(3)))
		unlink_table(&place);
	else if (!level && user && ((focus && focus != ON_TABLES) || one_in(3)))
		reclaim(&place);
	else
		change_leaves(&place);
}

/* Often the hart's own address space, but reclaim and ptrace change those of others. */
void change_something(void)
{
	struct space *space = me->uses;

	if (one_in(focus == ON_KERNEL ? 2 : 10))
		space = &kernel_space;
	else if (focus == ON_LONG_BATCHES)
		space = &spaces[random_below(NR_SPACES)];
	else if (!space || one_in(2))
		space = &spaces[random_below(one_in(2) ? 2 : NR_SPACES)];

	if (space->locked)
		return;
	space->locked = true;
	change_space(space);
	current->caller = ELSEWHERE;
	drain(this_hart);
	space->locked = false;
}
