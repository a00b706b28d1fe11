# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What compat.mk makes of headers that none of the harness's kernels has.

# features HEADER TEXT
features() {
	tree=$(mktemp -d)
	mkdir -p "$tree/arch/riscv/include/asm"
	printf '%b\n' "$2" >"$tree/arch/riscv/include/asm/$1"
	# shellcheck disable=SC2016 # make expands it
	make -s -f module/base/compat.mk srctree="$tree" CC=true --eval 'show: ; @echo $(features)' show
}

# sees FEATURE HEADER TEXT
sees() {
	features "$2" "$3" | grep -qw "DKERNEL_HAS_$1" && echo yes || echo no
}

test_a_kernel_that_defers_flushes_itself_is_refused() {
	expect_exit 2 "*defers flushes itself (tlb_stale_mask)*" features mmu.h 'cpumask_t tlb_stale_mask;'
	features mmu.h 'cpumask_t icache_stale_mask;'
	export CONFIG_RISCV_LAZY_TLB_FLUSH=y
	expect_exit 2 "*defers flushes itself*CONFIG_RISCV_LAZY_TLB_FLUSH*" features mmu.h ''
}

test_a_vmap_that_flushes_its_range() {
	early='#define flush_cache_vmap_early(a, b) local_flush_tlb_kernel_range(a, b)'

	expect macro "$(sees VMAP_FLUSH cacheflush.h \
		"#define flush_cache_vmap(a, b)\t\tflush_tlb_kernel_range(a, b)\n$early")" yes
	expect function "$(sees VMAP_FLUSH cacheflush.h \
		"void flush_cache_vmap(long a, long b)\n{\n\tint i;\n\tflush_tlb_kernel_range(a, b);\n}\n$early")" yes
	expect "one that only takes note" "$(sees VMAP_FLUSH cacheflush.h \
		"void flush_cache_vmap(long a, long b)\n{\n\tnote(a);\n}\n$early")" no
}

test_an_unmap_that_tells_of_freed_tables() {
	expect mainline "$(sees FREED_TABLES tlb.h \
		'if (tlb->fullmm || tlb->need_flush_all ||\n\t    tlb->freed_tables)\n\t\tflush_tlb_mm(tlb->mm);')" yes
	expect 6.7.0 "$(sees FREED_TABLES tlb.h \
		'if (tlb->fullmm || tlb->need_flush_all)\n\t\tflush_tlb_mm(tlb->mm);\n/* tlb->freed_tables */')" no
}

test_a_kfence_that_cannot_be_preempted_in_its_flush() {
	expect 6.12 "$(sees ATOMIC_KFENCE kfence.h 'preempt_disable();\n\tlocal_flush_tlb_kernel_range(a, b);')" yes
	expect 6.6.63 "$(sees ATOMIC_KFENCE kfence.h 'flush_tlb_kernel_range(a, b);')" no
}

test_where_a_page_is_marked_as_clean_code() {
	expect folio "$(sees DCACHE_FOLIO cacheflush.h 'void flush_dcache_folio(struct folio *folio)')" yes
	expect page "$(sees DCACHE_FOLIO cacheflush.h 'void flush_dcache_page(struct page *page)')" no
	expect "head of hugetlb" "$(sees DCACHE_HUGE cacheflush.h 'if (PageHuge(page))')" yes
}
