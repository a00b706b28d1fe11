// SPDX-License-Identifier: GPL-2.0-only
/*
 * swapper_pg_dir has no name without CONFIG_KALLSYMS_ALL, so a module has a root table of
 * its own. Like each process's, it is a copy of the kernel's half, and gets later mappings
 * as they do: through the lower tables, which all share, or on older kernels by a
 * fault that mends whichever root is in satp.
 */

#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <asm/csr.h>

#include "base/compat.h"
#include "base/sections.h"
#include "lazy/tables.h"

#define SATP_MODE_BITS	GENMASK(63, 60)
#define HALF		(PTRS_PER_PGD / 2)

static pgd_t root[PTRS_PER_PGD] __aligned(PAGE_SIZE);

unsigned long rvtlb_kernel_satp __hot_data;

static pgd_t * __init kernel_root(void)
{
	return RVTLB_BUILT_IN ? swapper_pg_dir : root;
}

static void __init show_to_walker(void *unused)
{
	local_flush_tlb_all();
}

/* No fault can mend a missing stack. Only under Sv39 do stacks get past the first root entry. */
bool __init rvtlb_stacks_need_faults(void)
{
	unsigned long addr;

	if (!IS_ENABLED(CONFIG_VMAP_STACK) || PGDIR_SIZE > SZ_1G)
		return false;
	for (addr = VMALLOC_START; addr < VMALLOC_END; addr += PGDIR_SIZE)
		if (!pgd_val(kernel_root()[pgd_index(addr)]))
			return true;
	return false;
}

void __init rvtlb_tables_init(void)
{
	if (!RVTLB_BUILT_IN)
		memcpy(root + HALF, current->mm->pgd + HALF, HALF * sizeof(*root));
	rvtlb_kernel_satp = (csr_read(CSR_SATP) & SATP_MODE_BITS) |
			    rvtlb_image_pfn((unsigned long)kernel_root());
	on_each_cpu(show_to_walker, NULL, true);
}
