// SPDX-License-Identifier: GPL-2.0-only
/* Changes to page tables, and accesses, that no system call makes on demand. */

#include <linux/mm.h>
#include <linux/smp.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "base/symbols.h"
#include "tables.h"

static int protect_pte(pte_t *pte, unsigned long addr, void *mm)
{
	ptep_set_wrprotect(mm, addr, pte);
	return 0;
}

/* With no flush. A fault makes the pages writable again. */
int write_protect(struct mm_struct *mm, unsigned long start, unsigned long size)
{
	return apply_to_page_range(mm, start, size, protect_pte, mm);
}

static void peek(void *page)
{
	char byte;

	copy_from_kernel_nofault(&byte, page, 1);
}

/* "map" a page, "free" it, whose flush the kernel puts off, or have each hart "peek" at it. */
int kernel_page(const char *action)
{
	static void *page;

	if (sysfs_streq(action, "map"))
		page = vzalloc(PAGE_SIZE);
	else if (sysfs_streq(action, "free"))
		vfree(page);
	else
		on_each_cpu(peek, page, true);
	return page ? 0 : -ENOMEM;
}

/* Returns how many of the ways in which a tracer reads user memory have worked. */
static long read_as_tracer(void *address)
{
	typeof(strncpy_from_user_nofault) *copy = (void *)rvtlb_symbol("strncpy_from_user_nofault");
	typeof(strnlen_user_nofault) *length = (void *)rvtlb_symbol("strnlen_user_nofault");
	const void __user *from = (const void __user *)address;
	char text[8];

	return !copy_from_user_nofault(text, from, 1) + (copy(text, from, sizeof(text)) > 0) +
	       (length(from, sizeof(text)) > 0);
}

/* Read the writer's name, from its own task or from a kernel thread that takes over its hart. */
int read_user(bool from_thread)
{
	void *name = (void *)current->mm->arg_start;
	long worked = from_thread ? work_on_cpu(raw_smp_processor_id(), read_as_tracer, name) :
				    read_as_tracer(name);

	return worked == 3 ? 0 : worked ? -EIO : -EFAULT;
}
