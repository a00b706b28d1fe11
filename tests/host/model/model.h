/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A machine with the least forgiving TLB that the privileged specification
 * allows, and enough of a kernel on it to drive the module's own code.
 *
 *   harts.c	harts as coroutines, their store buffers and interrupts
 *   tlb.c	the TLB, its fences, and the verdict
 *   icache.c	the same for the instruction cache, and changes of code
 *   linux.c	the stock kernel's flushes, hooks, and the firmware
 *   sched.c	its context switches, ASIDs and hotplug
 *   eqs.c	its idle and user modes, and its own code
 *   changes.c	what the mm code does to page tables
 *   reclaim.c	batches of unmaps, the kernel's and the module's
 *   refault.c	what takes the place of their pages
 *   policies.c	the machines, and the settings that are tried on them
 *   main.c	random histories of all that
 */
#ifndef MODEL_H
#define MODEL_H

#include "flush/original.h"
#include "ktap.h"

#define ENTRIES		512
#define LEVELS		3
#define NR_SPACES	6
#define NR_BATCHES	2
#define KERNEL_BASE	0xffffffc000000000UL

#define level_size(level)	(PAGE_SIZE << 9 * (level))
#define one_in(n)		(!random_below(n))

struct table {
	struct mapping *entries[ENTRIES];
};

struct space {
	struct mm_struct mm;
	struct vm_area_struct vma;	/* that reclaim finds */
	struct table *root;	/* a new one with each life of the mm_struct */
	unsigned long code_due;	/* the version of its code that must be fetched */
	unsigned long code_due_on_arrival;	/* after a flush with the local flag */
	int users;
	bool locked, dead;
};

struct hart {
	struct task_struct task;
	struct task_struct *reclaimer;	/* is current for a while, if there is one */
	struct space *satp;	/* written through the store buffer */
	struct space *loaded;	/* what the kernel has last put there */
	struct space *uses;	/* whose user mappings it may access now */
	bool switching;		/* it runs no user code, though perf may still read memory */
	bool in_eqs;		/* it uses no mapping and no new code of the kernel's */
	bool irqs_off, in_irq;
	int preempt_count;
};

/* What all histories did, to show that they are not idle ones. */
struct totals {
	unsigned long operations, fills, deferred, deferred_run, sinvals, ipis, sbi_errors;
	unsigned long settings, invalid_fills, faults, narrow_batches, parks;
	unsigned long deferred_fence_i, new_code, deferred_unmaps, replaced_pages;
	unsigned long deferred_in_groups, deferred_in_eqs, preempted_execs;
	/* These count only what has happened while some hart had a deferred flush. */
	unsigned long rollovers, reuses, offlinings, policy_changes, unloads;
};

extern struct hart harts[nr_cpu_ids];
extern struct space spaces[NR_SPACES], kernel_space;
extern struct space boot_space;	/* in satp before the first task, and while parked */
extern struct totals *totals;

/* Some histories dwell on a few pages and one kind of change, where races are likelier. */
enum focus { ON_NOTHING, ON_RECLAIM, ON_LONG_BATCHES, ON_REFAULTS, ON_TABLES, ON_CODE,
	     ON_KERNEL, NR_FOCUSES };
extern enum focus focus;

#define me	(&harts[this_hart])

/* harts.c */
_Noreturn void harts_run(void (*life)(void));
void step(void);
void relax(void);
void linger_in_reclaim(void);
void drain(unsigned int hart);
void made_progress(void);
void wait_for_all_preemptible(void);

/* tlb.c */
unsigned int hot_index(int level);
void tlb_speculate(unsigned int hart);
void tlb_fence(unsigned int hart, unsigned long addr, unsigned long asid);
void tlb_check(unsigned int hart);
void tlb_check_tables(unsigned long asid);
void tlb_check_fault(unsigned long start, unsigned long end);

/* icache.c */
void icache_fence(unsigned int hart);
void icache_check(unsigned int hart);
void icache_check_arrival(const struct space *space, unsigned long due);
void change_code(struct space *space);
void unmap_code(struct space *space);

/* linux.c */
extern bool faults_are_patched;
void linux_boot(void);
void provide(struct rvtlb_hook *hook, void *original);
void *enter_hook(const struct rvtlb_hook_set *set, unsigned int nth);
bool enter_reclaim_hook(unsigned int nth);	/* Returns whether it is in place. */
void leave_hook(const struct rvtlb_hook_set *set, unsigned int nth);

/* sched.c */
unsigned long harts_with_deferred(unsigned long asid);	/* the harts; X0 is any ASID */
void stock_switch_mm(struct mm_struct *prev, struct mm_struct *next);
void switch_to(struct space *next);
void exec(struct space *next);
void go_offline(void);
void come_online(void);

/* eqs.c */
void eqs_boot(void);
void enter_eqs(void);
void leave_eqs(void);
void spend_time_in_eqs(void);
void fence_kernel_code(unsigned int hart);
void change_kernel_code(void);

/* Call a function as the kernel would: through the hook, if there is one. */
#define CALL_HOOKED(set, nth, name, ...) do {			\
	((typeof(name) *)enter_hook(set, nth))(__VA_ARGS__);	\
	leave_hook(set, nth);					\
} while (0)

#define CALL(name, ...)	CALL_HOOKED(&rvtlb_flush_hooks, RVTLB_ENTRY_##name, name, __VA_ARGS__)

/* What reclaim_ends.S does. The kernel's function itself has no part in a flush. */
#define BEFORE(id, work) do {								\
	if (enter_reclaim_hook(RVTLB_RECLAIM_##id) && atomic_long_read(&rvtlb_open_batches))	\
		work;									\
	leave_hook(&rvtlb_reclaim_hooks, RVTLB_RECLAIM_##id);				\
} while (0)

/* A slot of some table, and the address that it maps. */
struct place {
	struct space *space;
	struct mapping **slot;
	unsigned int index;
	unsigned long addr;
	int level;
};

/* changes.c */
void change_something(void);
void change_leaves(const struct place *place);
void replace(struct mapping **slot, struct mapping *new, struct mapping **list);
void retire(struct mapping **list);

/* reclaim.c */
void reclaim(const struct place *place);
void settle_batches(void);	/* after a change of settings */
/* munmap, madvise or mprotect; or mremap. They find the PTEs cleared, and flush nothing. */
void go_over_cleared_ptes(struct space *space);
struct mapping *unmapped_by(int batch, const struct space *space);

/* refault.c. The caller has locked the address space. */
void choose_folio(struct mapping *page, const struct place *place);
void refault(struct space *space);
/* For a page that has just been unmapped, if it is of a kind that Linux replaces with no call. */
void replace_unseen(struct mapping *page);
/* Let the operations that are under way replace what they can. */
void finish_replacements(struct space *space);

/* policies.c */
void choose_machine(void);
void change_settings(void);
const char *describe_setup(void);

#endif
