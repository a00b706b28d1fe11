// SPDX-License-Identifier: GPL-2.0-only
/*
 * What rvtlb changes in the kernel, and no other file shows. In /proc:
 *
 *   rvtlb_state	a sum of the kernel's text
 *   rvtlb_jumps	the entry points that start with a jump out of the kernel
 *   rvtlb_functions	the name, address and bytes of each entry point's body
 */

#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "base/compat.h"
#include "base/entry_points.h"
#include "base/symbols.h"
#include "state.h"
#include "text/decode.h"

#define ENTRY_NAME(name, present)	#name,
static const char * const entries[] = {
	RVTLB_ENTRIES(ENTRY_NAME) "switch_mm", "__switch_to", "flush_icache_mm",
	"flush_icache_pte", "flush_icache_all", "patch_text_nosync", "patch_text_set_nosync",
#if HAS_BATCH
	"page_vma_mapped_walk",
#else
	"ptep_clear_flush", "free_unref_page_list", "tlb_finish_mmu", "vm_stat_account",
#endif
	ADD_NEW_ANON_RMAP, "page_add_anon_rmap", "folio_add_anon_rmap_ptes",
	"shmem_add_to_page_cache", "file_ra_state_init", "notify_change", "guard_install_set_pte",
	"userfaultfd_ioctl", "copy_from_user_nofault", "strncpy_from_user_nofault",
	"strnlen_user_nofault", "ct_kernel_enter_state", "arch_ftrace_update_code",
	NULL
};

/* Modules and veneers lie below the kernel's text. */
static int jumps_show(struct seq_file *out, void *unused)
{
	const char * const *name;

	for (name = entries; *name; name++) {
		struct rvtlb_extent body = rvtlb_function_body(rvtlb_function(*name));
		struct rvtlb_insn first, second;
		unsigned long target;

		if (!body.size)
			continue;
		first = rvtlb_decode((void *)body.start, 4);
		second = rvtlb_decode((void *)body.start + 4, 4);
		if (first.op == RVTLB_OP_AUIPC && second.op == RVTLB_OP_JR)
			rvtlb_find_target(&second, &first, body.start + 4, &target);
		else if (!rvtlb_find_target(&first, &first, body.start, &target))
			continue;
		if (target < rvtlb_symbol("_stext"))
			seq_printf(out, "%s patched\n", *name);
	}
	return 0;
}

static int functions_show(struct seq_file *out, void *unused)
{
	const char * const *name;
	unsigned long i;

	for (name = entries; *name; name++) {
		struct rvtlb_extent body = rvtlb_function_body(rvtlb_function(*name));

		if (!body.size)
			continue;
		seq_printf(out, "%s %lx ", *name, body.start);
		for (i = 0; i < body.size; i++)
			seq_printf(out, "%02x", ((u8 *)body.start)[i]);
		seq_putc(out, '\n');
	}
	return 0;
}

static __no_sanitize_address int state_show(struct seq_file *out, void *unused)
{
	const u64 *at = (void *)rvtlb_symbol("_stext"), *end = (void *)rvtlb_symbol("_etext");
	u64 sum = 0;

	if (!at || !end)
		return -ENOENT;
	/* With the padding before it. */
	for (at = PTR_ALIGN(at, sizeof(*at)) - PAGE_SIZE / sizeof(*at); at < end; at++)
		sum = sum * 31 + *at;

	seq_printf(out, "text: %llx\n", sum);
	return 0;
}

void state_create_files(void)
{
	proc_create_single("rvtlb_state", 0400, NULL, state_show);
	proc_create_single("rvtlb_jumps", 0400, NULL, jumps_show);
	proc_create_single("rvtlb_functions", 0400, NULL, functions_show);
}
