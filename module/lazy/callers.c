// SPDX-License-Identifier: GPL-2.0-only

#include <linux/hash.h>
#include <linux/string.h>
#include <asm/page.h>

#include "base/symbols.h"
#include "lazy/callers.h"

#define CACHE_BITS	6
#define CALLER_BITS	8

/*
 * How the names start, of the functions that flush and of those into which a compiler may inline
 * them. pmd_free_pte_page(), pud_free_pmd_page() and memory hot-remove do free tables. None of
 * these can inline one of those, which are in other files, or be returned to by its flush.
 */
static const struct {
	const char *prefix;
	enum rvtlb_caller caller;
} known[] = {
	{ "__purge_vmap_area_lazy", RVTLB_VFREE },
	{ "_vm_unmap_aliases", RVTLB_VFREE },
	{ "vunmap_range", RVTLB_VFREE },
	{ "vmap", RVTLB_VMAP },
	{ "__vmalloc_", RVTLB_VMAP },
	{ "vm_map_ram", RVTLB_VMAP },
	{ "ioremap_page_range", RVTLB_VMAP },
	{ "__set_memory", RVTLB_SET_MEMORY },
	{ "set_memory_", RVTLB_SET_MEMORY },
	{ "pcpu_", RVTLB_PERCPU },
	{ "kfence_", RVTLB_KFENCE },
	{ "flush_module_icache", RVTLB_MODULE_LOADER },
	{ "load_module", RVTLB_MODULE_LOADER },
	{ "bpf_int_jit_compile", RVTLB_BPF_JIT },
	{ "patch_text", RVTLB_TEXT_PATCH },
	{ "arch_jump_label_", RVTLB_TEXT_PATCH },
	{ "flush_icache_pte", RVTLB_NEW_USER_CODE },
};

/* Each word has an address, whose top bits are all ones, shifted above what is known of it. */
static unsigned long cache[1 << CACHE_BITS];

static noinline enum rvtlb_caller look_up(unsigned long address)
{
	char name[KSYM_SYMBOL_LEN];
	unsigned int i;

	rvtlb_symbol_at(address, name);
	for (i = 0; i < ARRAY_SIZE(known); i++)
		if (str_has_prefix(name, known[i].prefix))
			return known[i].caller;
	return RVTLB_UNKNOWN_CALLER;
}

enum rvtlb_caller rvtlb_identify_caller(unsigned long address)
{
	unsigned long *slot = &cache[hash_long(address, CACHE_BITS)], word = READ_ONCE(*slot);

	/* A module may give its functions any names. */
	if (!is_kernel_mapping(address))
		return RVTLB_UNKNOWN_CALLER;
	if ((word ^ address << CALLER_BITS) >> CALLER_BITS) {
		word = address << CALLER_BITS | look_up(address);
		WRITE_ONCE(*slot, word);
	}
	return word & (BIT(CALLER_BITS) - 1);
}
