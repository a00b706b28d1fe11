// SPDX-License-Identifier: GPL-2.0-only
/* Changes to page tables, for flushes that no system call makes on demand. */

#include <linux/mm.h>
#include <linux/smp.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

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
