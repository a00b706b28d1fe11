// SPDX-License-Identifier: GPL-2.0-only
/*
 * Use up ASIDs.
 *
 *   churn COUNT	Make, enter and drop that many address spaces.
 *   roll_over		Mark every ASID as taken, and ask for one more. It needs KALLSYMS_ALL.
 */

#include <linux/bitmap.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/workqueue.h>

#include "asids.h"
#include "base/symbols.h"

/* In a kernel thread. Each takes an ASID, at a fraction of the cost of a fork. */
static long enter_new_spaces(void *count)
{
	typeof(mm_alloc) *allocate = (void *)rvtlb_symbol("mm_alloc");
	long left;

	for (left = (long)count; left; left--) {
		struct mm_struct *mm = allocate();

		if (!mm)
			return -ENOMEM;
		kthread_use_mm(mm);
		kthread_unuse_mm(mm);
		mmput(mm);
		cond_resched();
	}
	return 0;
}

int churn(long count)
{
	return work_on_cpu(raw_smp_processor_id(), enter_new_spaces, (void *)count);
}

int roll_over(void)
{
	unsigned long **map = (void *)rvtlb_symbol("context_asid_map");
	unsigned long *count = (void *)rvtlb_symbol("num_asids");

	if (!map || !count)
		return -ENOENT;
	bitmap_fill(*map, *count);
	return churn(1) ?: bitmap_full(*map, *count) ? -EAGAIN : 0;
}
