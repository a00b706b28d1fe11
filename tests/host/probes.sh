# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What compat.mk makes of headers that none of the harness's kernels has.

# sees FEATURE HEADER TEXT
sees() {
	tree=$(mktemp -d)
	mkdir -p "$tree/arch/riscv/include/asm"
	printf '%b\n' "$3" >"$tree/arch/riscv/include/asm/$2"
	# shellcheck disable=SC2016 # make expands it
	make -s -f module/compat.mk srctree="$tree" CC=true --eval 'show: ; @echo $(features)' show |
		grep -qw "DKERNEL_HAS_$1" && echo yes || echo no
}

test_a_kernel_that_defers_flushes_itself() {
	expect with "$(sees STALE_MASK mmu.h 'cpumask_t icache_stale_mask;\ncpumask_t tlb_stale_mask;')" yes
	expect without "$(sees STALE_MASK mmu.h 'cpumask_t icache_stale_mask;')" no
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
