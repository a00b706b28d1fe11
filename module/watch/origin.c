// SPDX-License-Identifier: GPL-2.0-only
/*
 * The origin of a flush follows from the request, the task's flags and system call, and a
 * few well-known functions among its callers. That needs no tracing.
 *
 * Without frame pointers the kernel's unwinder also reports return addresses that earlier
 * calls have left on the stack. So the callers are asked last, and only about requests
 * that they could have made.
 */

#include <linux/kthread.h>
#include <linux/mman.h>
#include <linux/sched/task_stack.h>
#include <linux/workqueue.h>
#include <asm/unistd.h>

#include "base/symbols.h"
#include "lazy/callers.h"
#include "watch/key.h"
#include "watch/notes.h"

#define MAX_FRAMES	32

enum caller {
	MIGRATION, WRITE_PROTECTION, FAULT, PAGE_REPLACEMENT, MMU_GATHER, LOADER, BPF, VFREE,
};

static struct known_caller {
	const char *name;
	enum caller caller;
	struct rvtlb_extent code;
} known_callers[] __read_mostly = {
	{ "try_to_migrate", MIGRATION },
	{ "migrate_pages", MIGRATION },
	{ "folio_mkclean", WRITE_PROTECTION },
	{ "change_prot_numa", WRITE_PROTECTION },
	{ "uffd_wp_range", WRITE_PROTECTION },
	{ "clear_refs_write", WRITE_PROTECTION },
	{ "handle_mm_fault", FAULT },
	{ "ptep_clear_flush", PAGE_REPLACEMENT },
	{ "pmdp_huge_clear_flush", PAGE_REPLACEMENT },
	{ "__split_huge_pmd", PAGE_REPLACEMENT },
	{ "hugetlb_wp", PAGE_REPLACEMENT },
	{ "tlb_finish_mmu", MMU_GATHER },
	{ "tlb_flush_mmu", MMU_GATHER },
	{ "unmap_vmas", MMU_GATHER },
	{ "unmap_page_range", MMU_GATHER },
	{ "__unmap_hugepage_range", MMU_GATHER },
	{ "do_free_init", LOADER },
	{ "bpf_prog_free_deferred", BPF },
	{ "bpf_prog_alloc", BPF },
	{ "bpf_prog_select_runtime", BPF },
	{ "bpf_int_jit_compile", BPF },
	{ "bpf_prepare_filter", BPF },
	{ "vfree", VFREE },
	{ "__vunmap", VFREE },
};

/* The kernel's walk_stackframe(), which is not exported. */
static void (*walk_stack)(struct task_struct *task, struct pt_regs *regs,
			  bool (*visit)(void *data, unsigned long pc), void *data) __read_mostly;

struct walk {
	unsigned int frames;
	unsigned long callers;
};

static bool note_caller(void *data, unsigned long pc)
{
	struct walk *walk = data;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(known_callers); i++)
		if (rvtlb_extent_has(known_callers[i].code, pc))
			walk->callers |= BIT(known_callers[i].caller);
	return ++walk->frames < MAX_FRAMES;
}

/*
 * The function of the work that this task is doing, or 0. That function may have left the stack
 * by a tail call, and freed its work. The private struct worker has the two side by side.
 */
static unsigned long current_work_function(void)
{
	const unsigned long *worker;

	if (!current_work())
		return 0;
	worker = kthread_data(current);
	return worker[2] == (unsigned long)current_work() ? worker[3] : 0;
}

/* A mask by enum caller. */
static unsigned long find_callers(void)
{
	struct walk walk = { };

	note_caller(&walk, current_work_function());
	if (walk_stack)
		walk_stack(NULL, NULL, note_caller, &walk);
	return walk.callers;
}

/* Outside madvise, it is MADV_NORMAL. */
static int current_advice(int syscall)
{
	if (syscall == __NR_madvise)
		return task_pt_regs(current)->a2;
	return syscall == __NR_process_madvise ? task_pt_regs(current)->a3 : MADV_NORMAL;
}

static enum rvtlb_origin origin_in_task(const struct rvtlb_request *req, int syscall)
{
	int advice = current_advice(syscall);
	unsigned long callers;

	if (current->reclaim_state || advice == MADV_COLD || advice == MADV_PAGEOUT ||
	    req->entry == RVTLB_ENTRY_arch_flush_tlb_batched_pending)
		return RVTLB_ORIGIN_RECLAIM;
	if (syscall == __NR_mprotect || syscall == __NR_pkey_mprotect)
		return RVTLB_ORIGIN_PROTECT;
	if (syscall == __NR_mremap)
		return RVTLB_ORIGIN_REMAP;

	/* Migration and faults flush a VMA or a batch, and an mmu_gather never does. */
	callers = find_callers();
	if (req->subject && callers & BIT(MIGRATION))
		return RVTLB_ORIGIN_MIGRATION;
	/* Direct compaction has this flag too, and a fault may flush a batch of reclaim's. */
	if (current->flags & PF_MEMALLOC || req->kind == RVTLB_REQ_BATCH)
		return RVTLB_ORIGIN_RECLAIM;
	if (callers & BIT(WRITE_PROTECTION))
		return RVTLB_ORIGIN_PROTECT;
	if (req->subject && callers & BIT(FAULT))
		return callers & BIT(PAGE_REPLACEMENT) ? RVTLB_ORIGIN_COPY_ON_WRITE :
							 RVTLB_ORIGIN_WRITE_ENABLE;
	if (syscall == __NR_clone || syscall == __NR_clone3)
		return RVTLB_ORIGIN_FORK;
	if (syscall == __NR_munmap || advice == MADV_FREE || advice == MADV_DONTNEED ||
	    callers & BIT(MMU_GATHER))
		return RVTLB_ORIGIN_UNMAP;
	return RVTLB_ORIGIN_OTHER;
}

/* A module's init section and a BPF program are freed in a kworker. */
static enum rvtlb_detail kernel_detail(const struct rvtlb_request *req, int syscall)
{
	static const enum rvtlb_detail details[] = {
		[RVTLB_UNKNOWN_CALLER] = RVTLB_DETAIL_OTHER, [RVTLB_VFREE] = RVTLB_DETAIL_VFREE,
		[RVTLB_VMAP] = RVTLB_DETAIL_VMAP, [RVTLB_SET_MEMORY] = RVTLB_DETAIL_SET_MEMORY,
		[RVTLB_PERCPU] = RVTLB_DETAIL_PERCPU, [RVTLB_KFENCE] = RVTLB_DETAIL_KFENCE,
		[RVTLB_TEXT_PATCH] = RVTLB_DETAIL_TEXT_PATCH, [RVTLB_BPF_JIT] = RVTLB_DETAIL_BPF,
		[RVTLB_MODULE_LOADER] = RVTLB_DETAIL_MODULE,
		[RVTLB_NEW_USER_CODE] = RVTLB_DETAIL_OTHER,
	};
	enum rvtlb_caller caller = rvtlb_identify_caller((unsigned long)req->subject);
	unsigned long callers;

	if (syscall == __NR_init_module || syscall == __NR_finit_module ||
	    syscall == __NR_delete_module)
		return RVTLB_DETAIL_MODULE;
	if (syscall == __NR_bpf || syscall == __NR_seccomp)
		return RVTLB_DETAIL_BPF;

	callers = caller != RVTLB_UNKNOWN_CALLER ? find_callers() : 0;
	if (callers & BIT(BPF))
		return RVTLB_DETAIL_BPF;
	if (callers & BIT(LOADER))
		return RVTLB_DETAIL_MODULE;
	return details[caller == RVTLB_SET_MEMORY && callers & BIT(VFREE) ? RVTLB_VFREE : caller];
}

void rvtlb_key_by_origin(struct rvtlb_key *key, const struct rvtlb_request *req)
{
	int syscall = rvtlb_current_syscall();

	if (!req)
		key->origin = syscall == __NR_riscv_flush_icache || syscall == __NR_ptrace ?
			      RVTLB_ORIGIN_CODE_SYNC : RVTLB_ORIGIN_NEW_CODE;
	else if (req->kind == RVTLB_REQ_KERNEL)
		key->origin = RVTLB_ORIGIN_KERNEL;
	else
		key->origin = in_task() ? origin_in_task(req, syscall) : RVTLB_ORIGIN_OTHER;

	if (key->origin == RVTLB_ORIGIN_KERNEL)
		key->detail = kernel_detail(req, syscall);
	if (key->origin == RVTLB_ORIGIN_COPY_ON_WRITE)
		key->detail = rvtlb_noted_page(req->start);
}

void __init rvtlb_origins_init(void)
{
	unsigned int i;

	walk_stack = (void *)rvtlb_symbol("walk_stackframe");
	for (i = 0; i < ARRAY_SIZE(known_callers); i++)
		known_callers[i].code = rvtlb_function(known_callers[i].name);
}
