// SPDX-License-Identifier: GPL-2.0-only
/*
 * A task that is preempted at a chosen instruction of a flush, and stays so.
 *
 * No interrupt can be aimed that well, and QEMU takes none in the middle of a
 * run of instructions. So the task does by hand what comes before that
 * instruction, and goes there by sret with an interrupt pending. A real-time
 * thread then has its hart until a test has seen that, and for STALL_MS more.
 */

#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <asm/csr.h>

#include "base/compat.h"
#include "base/symbols.h"
#include "stall.h"
#include "text/decode.h"

#define STALL_MS	800

/* What the instructions before @pc would have done. */
struct resumption {
	unsigned long pc, t1, a5;
	long frame;
};

static bool hogging, seen;

static int hog(void *unused)
{
	unsigned long end;

	WRITE_ONCE(seen, false);
	/* Pairs with stall_goes_on(), whose store must not be lost. */
	smp_store_release(&hogging, true);
	while (!READ_ONCE(seen))
		cpu_relax();

	end = jiffies + msecs_to_jiffies(STALL_MS);
	while (time_before(jiffies, end))
		cpu_relax();
	WRITE_ONCE(hogging, false);
	return 0;
}

bool stall_goes_on(void)
{
	/* Pairs with hog(). */
	if (!smp_load_acquire(&hogging))
		return false;
	WRITE_ONCE(seen, true);
	return true;
}

static noinline void resume(const struct resumption *at, void *subject)
{
	register void *a0 asm("a0") = subject;
	register unsigned long a1 asm("a1") = 0, a2 asm("a2") = PAGE_SIZE, a3 asm("a3") = PAGE_SIZE;
	register unsigned long t1 asm("t1") = at->t1, a5 asm("a5") = at->a5;

	asm volatile("add sp, sp, %[frame]; lla ra, 1f\n"
		     "csrw sepc, %[pc]; csrs sstatus, %[status]; sret\n"
		     "1:"
		     : "+r" (a0), "+r" (a1), "+r" (a2), "+r" (a3), "+r" (t1), "+r" (a5)
		     : [frame] "r" (at->frame), [pc] "r" (at->pc), [status] "r" (SR_SPP | SR_SPIE)
		     : "ra", "t0", "t2", "t3", "t4", "t5", "t6", "a4", "a6", "a7", "memory");
}

/* In the first of rvtlb's entry points, whose displaced instructions also come first. */
static int find_place(const char *where, struct resumption *at)
{
	const char *name = HAS_FLUSH_MM_RANGE ? "flush_tlb_mm_range" : "flush_tlb_page";
	unsigned long body = rvtlb_function_body(rvtlb_function(name)).start;
	struct rvtlb_insn first = rvtlb_decode((void *)body, 4);

	*at = (struct resumption) { .pc = body + first.length };
	if (sysfs_streq(where, "prologue")) {
		/* It makes its frame or, with KASAN, first loads a constant. */
		if (first.op != RVTLB_OP_ADD)
			return -ENOEXEC;
		if (first.rd == RVTLB_SP)
			at->frame = first.imm;
		else if (first.rd == RVTLB_A0 + 5 && !first.rs1 && !first.rs2)
			at->a5 = first.imm;
		else
			return -ENOEXEC;
		return 0;
	}

	if (first.op != RVTLB_OP_AUIPC)
		return -ENOEXEC;
	at->t1 = body + first.imm;
	if (sysfs_streq(where, "replacement"))
		at->pc = at->t1 + rvtlb_decode((void *)at->pc, 4).imm;
	else if (sysfs_streq(where, "displaced"))
		at->pc = rvtlb_symbol("rvtlb_displaced_insns");
	else if (!sysfs_streq(where, "jump"))
		return -EINVAL;
	return 0;
}

/* The caller is pinned to its hart. */
int stall(const char *where)
{
	struct vm_area_struct vma = { .vm_mm = current->mm };
	struct task_struct *thread;
	struct resumption at;
	int err = find_place(where, &at);

	if (err)
		return err;

	thread = kthread_create(hog, NULL, "hog");
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	kthread_bind(thread, raw_smp_processor_id());
	sched_set_fifo(thread);
	/* The scheduler would give an ordinary task a turn within a second. */
	sched_set_fifo_low(current);

	preempt_disable();
	wake_up_process(thread);
	/* lockdep is not told, since it will not hear of the sret either. */
	raw_local_irq_disable();
	preempt_enable();
	while (!(csr_read(CSR_IP) & csr_read(CSR_IE)))
		cpu_relax();
	resume(&at, HAS_FLUSH_MM_RANGE ? (void *)current->mm : &vma);
	sched_set_normal(current, 0);
	return 0;
}
