// SPDX-License-Identifier: GPL-2.0-only
/*
 * A module that was built with the headers of another build may load, and then look for a
 * field in the wrong place. So the kernel's own code makes a thread, an mm and a mapping, and
 * each field has to hold what that code is known to put there. Nobody else changes those
 * fields meanwhile, so a right build always passes.
 *
 * An option that moves a field also moves those after it. So a field with no known value,
 * such as mmap_lock, is vouched for by the checks on either side of it.
 */

#include <linux/fs.h>
#include <linux/kthread.h>
#include <linux/magic.h>
#include <linux/mman.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <asm/csr.h>

#include "base/asid.h"
#include "base/compat.h"
#include "base/layout.h"
#include "base/machine.h"
#include "base/symbols.h"

#define SHARED_RW	(VM_READ | VM_WRITE | VM_SHARED | VM_MAYREAD | VM_MAYWRITE | VM_MAYSHARE)
#define SHMEM_MAGIC	(IS_ENABLED(CONFIG_SHMEM) ? TMPFS_MAGIC : RAMFS_MAGIC)
#define SHMEM_FLAGS	(BIT(PG_uptodate) | (IS_ENABLED(CONFIG_SHMEM) ? BIT(PG_swapbacked) : 0))

/* The first word of a field, or LIST_POISON1 if it cannot be read. */
static unsigned long __init peek(const void *field, size_t size)
{
	unsigned long value = 0;

	if (copy_from_kernel_nofault(&value, field, min(size, sizeof(value))))
		return (unsigned long)LIST_POISON1;
	return value;
}

#define PEEK(field)		peek((__force const void *)&(field), sizeof(field))
#define FOLLOW(field)		((typeof(field))PEEK(field))
#define HOLDS(field, value)	(PEEK(field) == (unsigned long)(value))

static int __init misplaced(struct rvtlb_error *why, const char *field)
{
	return rvtlb_refuse(why, -ENOEXEC, "%s is not where rvtlb's headers say: %s", field,
			    "build it with the headers of the running kernel");
}

/* It evaluates to 0 or to a refusal, so that "?:" stops at the first field that is wrong. */
#define CHECK(field, is_right)	((is_right) ? 0 : misplaced(why, field))

static bool __init is_on_stack(unsigned long address, struct task_struct *task)
{
	return address - PEEK(task->stack) < THREAD_SIZE;
}

static bool __init is_among_processes(struct task_struct *task)
{
	struct list_head *link = &init_task.tasks;
	int left = PID_MAX_LIMIT;

	rcu_read_lock();
	do
		link = FOLLOW(link->next);
	while (link != &task->tasks && link != &init_task.tasks && link != LIST_POISON1 && --left);
	rcu_read_unlock();
	return link == &task->tasks;
}

/* The kernel thread @parked is on no CPU and no run queue. It was made after @before. */
static int __init compare_tasks(struct task_struct *parked, u64 before, struct mm_struct *mm,
				struct rvtlb_error *why)
{
	pid_t pid = __task_pid_nr_ns(parked, PIDTYPE_PID, &init_pid_ns);

	return CHECK("task_struct.stack", is_on_stack(current_stack_pointer, current)) ?:
	       CHECK("pt_regs.cause", HOLDS(task_pt_regs(current)->cause, EXC_SYSCALL)) ?:
	       CHECK("task_struct.flags",
		     PEEK(parked->flags) & ~PEEK(current->flags) & PF_KTHREAD) ?:
	       CHECK("task_struct.on_cpu", HOLDS(current->on_cpu, 1) && HOLDS(parked->on_cpu, 0)) ?:
	       CHECK("task_struct.on_rq", HOLDS(current->on_rq, 1) && HOLDS(parked->on_rq, 0)) ?:
	       CHECK("task_struct.tasks", is_among_processes(parked)) ?:
	       CHECK("task_struct.mm", HOLDS(current->mm, mm) && HOLDS(parked->mm, NULL)) ?:
	       CHECK("task_struct.active_mm", HOLDS(current->active_mm, mm)) ?:
	       CHECK("task_struct.pid", HOLDS(parked->pid, pid) && HOLDS(parked->tgid, pid)) ?:
	       CHECK("task_struct.group_leader", HOLDS(parked->group_leader, parked)) ?:
	       CHECK("task_struct.start_time",
		     PEEK(parked->start_time) - before <= ktime_get_ns() - before) ?:
	       CHECK("task_struct.nvcsw", PEEK(parked->nvcsw)) ?:
	       CHECK("task_struct.signal or its thread_head",
		     HOLDS(FOLLOW(parked->signal)->thread_head.next, &parked->thread_node)) ?:
	       CHECK("task_struct.thread.sp",
		     is_on_stack(PEEK(parked->thread.sp), parked) &&
		     !is_on_stack(PEEK(parked->thread.ra), parked));
}

static bool __init has_this_hart(struct mm_struct *mm)
{
	unsigned int cpu = get_cpu();
	unsigned long harts = PEEK(cpumask_bits(mm_cpumask(mm))[BIT_WORD(cpu)]);

	put_cpu();
	return harts & BIT_MASK(cpu);
}

/* Returns whether running @mm, which may be NULL, has put this hart into its mask. */
static int __init visit(void *mm)
{
	bool joined;

	if (!mm || has_this_hart(mm))
		return false;
	kthread_use_mm(mm);
	joined = has_this_hart(mm);
	kthread_unuse_mm(mm);
	return joined;
}

/* The thread stays parked until kthread_stop(), which returns the result of its visit. */
static int __init start_visitor(struct task_struct **thread, struct mm_struct *mm,
				struct rvtlb_error *why)
{
	*thread = kthread_create(visit, mm, KBUILD_MODNAME);
	if (IS_ERR(*thread))
		return rvtlb_refuse(why, PTR_ERR(*thread), "cannot start a thread: %pe", *thread);
	kthread_park(*thread);
	return 0;
}

static int __init check_tasks(struct mm_struct *mm, struct rvtlb_error *why)
{
	u64 before = ktime_get_ns();
	struct task_struct *thread;
	int err = start_visitor(&thread, NULL, why);

	if (err)
		return err;
	err = compare_tasks(thread, before, mm, why);
	kthread_stop(thread);
	return err;
}

/* This hart is running @mm. Without ASIDs an mm has no id, not even a generation. */
static int __init check_loaded_mm(struct mm_struct *mm, struct rvtlb_error *why)
{
	unsigned int bits = rvtlb_machine.asid_bits;
	unsigned long satp, id, asid;

	preempt_disable();
	satp = csr_read(CSR_SATP);
	id = PEEK(mm->context.id);
	/* Once that is right, so must be what our fences will name. */
	asid = id & ASID_MASK(bits);
	if (asid == rvtlb_satp_asid(satp))
		asid = rvtlb_context_asid(mm, bits);
	preempt_enable();
	return CHECK("mm_struct.pgd", HOLDS(mm->pgd, __va(PFN_PHYS(satp & SATP_PPN)))) ?:
	       CHECK("mm_struct.context.id", bits ? asid == rvtlb_satp_asid(satp) : !id);
}

/* The kernel's flush marks every hart but the one that it runs on. */
static bool __init marks_stale_harts(struct mm_struct *mm)
{
	typeof(flush_icache_mm) *flush = (void *)rvtlb_symbol("flush_icache_mm");
	unsigned long possible = *cpumask_bits(cpu_possible_mask);

	if (!flush)
		return true;
	if (PEEK(mm->context.icache_stale_mask))
		return false;
	flush(mm, true);
	return hweight_long(possible & ~PEEK(mm->context.icache_stale_mask)) <= 1;
}

/* No hart has ever run a new mm. */
static int __init check_new_mm(struct rvtlb_error *why)
{
	typeof(mm_alloc) *alloc = (void *)rvtlb_symbol("mm_alloc");
	struct task_struct *thread;
	struct mm_struct *mm;
	bool had_notifiers;
	int err;

	if (!alloc)
		return rvtlb_refuse(why, -EOPNOTSUPP, "the kernel has no function mm_alloc()");
	mm = alloc();
	had_notifiers = mm && mm_has_notifiers(mm);
	if (!mm || mm_enable_notifiers(mm))
		err = rvtlb_refuse(why, -ENOMEM, "out of memory");
	else
		err = CHECK("mm_struct.context.icache_stale_mask", marks_stale_harts(mm)) ?:
		      CHECK("mm_struct.notifier_subscriptions",
			    !had_notifiers && !!mm_has_notifiers(mm) == HAS_SECONDARY_TLBS) ?:
		      start_visitor(&thread, mm, why) ?:
		      CHECK("mm_cpumask()", kthread_stop(thread) && has_this_hart(current->mm));
	if (mm)
		mmput(mm);
	return err;
}

/* @vma maps the first of the two pages of a new shmem file. @page is the second, and unmapped. */
static int __init compare_mapping(struct vm_area_struct *vma, unsigned long start,
				  struct page *page, struct rvtlb_error *why)
{
	struct folio *folio = page_folio(page);
	struct address_space *mapping = FOLLOW(folio->mapping);
	struct inode *inode = FOLLOW(mapping->host);

	return CHECK("vm_area_struct.vm_start",
		     HOLDS(vma->vm_start, start) && HOLDS(vma->vm_end, start + PAGE_SIZE)) ?:
	       CHECK("vm_area_struct.vm_mm", HOLDS(vma->vm_mm, current->mm)) ?:
	       CHECK("vm_area_struct.vm_flags", (PEEK(vma->vm_flags) & SHARED_RW) == SHARED_RW) ?:
	       CHECK("folio.flags", (PEEK(folio->flags) & SHMEM_FLAGS) == SHMEM_FLAGS) ?:
	       CHECK("folio.index", PEEK(folio->index) + (page - &folio->page) == 1) ?:
	       CHECK("page._mapcount", HOLDS(page->_mapcount, U32_MAX)) ?:
	       CHECK("folio.mapping, its host or inode.i_mapping",
		     HOLDS(inode->i_mapping, mapping)) ?:
	       CHECK("inode.i_mode", HOLDS(inode->i_mode, S_IFREG | 0777)) ?:
	       CHECK("inode.i_sb or its s_magic",
		     HOLDS(FOLLOW(inode->i_sb)->s_magic, SHMEM_MAGIC)) ?:
	       CHECK("inode.i_size", HOLDS(inode->i_size, 2 * PAGE_SIZE)) ?:
	       CHECK("inode.i_rwsem, i_writecount or i_data", mapping == &inode->i_data) ?:
	       CHECK("vm_area_struct.vm_file or its f_mapping",
		     HOLDS(FOLLOW(vma->vm_file)->f_mapping, mapping));
}

/* Shared anonymous memory is a shmem file that no security module has a say in. */
static int __init check_mapping(struct mm_struct *mm, struct rvtlb_error *why)
{
	unsigned long start = vm_mmap(NULL, 0, 2 * PAGE_SIZE, PROT_READ | PROT_WRITE,
				      MAP_SHARED | MAP_ANONYMOUS, 0);
	struct page *page = NULL;
	int err;

	if (IS_ERR_VALUE(start))
		return rvtlb_refuse(why, (int)start, "cannot map memory: %pe", ERR_PTR(start));

	if (get_user_pages_fast(start + PAGE_SIZE, 1, FOLL_WRITE, &page) != 1 ||
	    vm_munmap(start + PAGE_SIZE, PAGE_SIZE)) {
		err = rvtlb_refuse(why, -ENOMEM, "out of memory");
	} else {
		mmap_read_lock(mm);
		err = compare_mapping(find_vma(mm, start), start, page, why);
		mmap_read_unlock(mm);
	}
	/* Unlike put_page(), this is the kernel's own code. */
	if (page)
		release_pages(&page, 1);
	vm_munmap(start, PAGE_SIZE);
	return err;
}

int __init rvtlb_layout_check(struct rvtlb_error *why)
{
	struct mm_struct *mm = get_task_mm(current);
	const void *data = &rvtlb_machine;
	int err;

	err = check_tasks(mm, why) ?: check_loaded_mm(mm, why) ?: check_new_mm(why) ?:
	      CHECK("the end of struct page",
		    pfn_to_page(vmalloc_to_pfn(data)) == vmalloc_to_page(data)) ?:
	      check_mapping(mm, why);
	mmput(mm);
	return err;
}
