# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The module as it is built for some vendors' kernels: see vendor-quirks in tests/wrong/variants.

test_a_range_that_may_have_freed_tables_gets_a_full_flush_on_every_holder() {
	configure policy=lazy park=off
	expect_counts 0 "flush_tlb_mm_range 7000 1000" whole=1 by_address=0 harts_interrupted=3
	expect_counts 0 "flush_tlb_range 7000 1000" by_address=1 harts_interrupted=0
}

test_with_kfence_and_preemption_a_reaped_task_meets_no_patch() {
	for name in flush_tlb_kernel_range local_flush_tlb_kernel_range flush_tlb_all; do
		expect $name "$(info $name)" unhooked
		! grep -w "^$name" /proc/rvtlb_jumps || fail "$name is patched"
	done
	expect_counts 0 flush_tlb_all requests=0 firmware=1
	expect_counts 0 "flush_tlb_page 7000" requests=1 by_address=1
}
