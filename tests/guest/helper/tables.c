// SPDX-License-Identifier: GPL-2.0-only
/* Changes to page tables, and accesses, that no system call makes on demand. */

#include <linux/jump_label.h>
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

/* The kernel's functions for this are not all exported. */
static pmd_t *find_pmd(unsigned long addr)
{
	unsigned long *table = (unsigned long *)current->mm->pgd;
	unsigned int shift;

	for (shift = PGDIR_SHIFT; shift > PMD_SHIFT; shift -= ilog2(PTRS_PER_PTE))
		table = pfn_to_virt(__page_val_to_pfn(table[(addr >> shift) % PTRS_PER_PTE]));
	return (pmd_t *)table + pmd_index(addr);
}

static int free_table(unsigned long addr)
{
	int (*free_pte_page)(pmd_t *pmd, unsigned long addr);

	free_pte_page = (void *)rvtlb_symbol("pmd_free_pte_page");
	if (!free_pte_page)
		return -ENOENT;
	return free_pte_page(find_pmd(addr), addr) ? 0 : -EIO;
}

/*
 * "map" a page; "free" it, whose flush the kernel puts off; "purge", which makes that
 * flush; or have each hart "peek" at it. The page has a table to itself, which "unlink"
 * frees as the kernel would to make way for a huge page.
 */
int kernel_page(const char *action)
{
	static void *area, *page;

	if (sysfs_streq(action, "unlink"))
		return free_table((unsigned long)page);

	if (sysfs_streq(action, "map")) {
		area = vzalloc(2 * PMD_SIZE);
		page = PTR_ALIGN(area, PMD_SIZE);
	} else if (sysfs_streq(action, "free")) {
		vfree(area);
	} else if (sysfs_streq(action, "purge")) {
		vm_unmap_aliases();
	} else {
		on_each_cpu(peek, page, true);
	}
	return page ? 0 : -ENOMEM;
}

/* Patch an instruction of this module, and put it back. */
int patch_live_text(void)
{
	static DEFINE_STATIC_KEY_FALSE(key);
	bool was_on;

	static_branch_enable(&key);
	was_on = static_branch_unlikely(&key);
	static_branch_disable(&key);
	return was_on ? 0 : -EIO;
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
