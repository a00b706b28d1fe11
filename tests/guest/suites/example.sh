# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The policy of docs/own-policy.md, built as that page says.

test_it_can_be_selected_and_does_what_it_says() {
	expect policies "$(choices policy)" "stock observe eager batched lazy brisk"
	configure policy=brisk transport=ipi
	expect traits "$(info policy_traits)" "hooks flushes batches spares"
	expect_counts 1 "flush_tlb_range 40000000 8000" by_address=1 harts_interrupted=1
	expect_counts 1 "flush_tlb_range 40000000 9000" whole=1 harts_interrupted=1 harts_spared=2
	expect_exit 0 "*brisk: policy=brisk*" rvtlbctl ab lazy brisk --rounds 2 --time 10 \
		--workload mprotect:pages=32,siblings=busy,threads=2
	expect_exit 0 "*brisk: ok*" rvtlbctl verify brisk --rounds 1
}

test_rvtlbctl_knows_what_it_counts() {
	configure policy=brisk
	rvtlbctl top --count 1 --interval 0.1 --json >/tmp/json
	expect_like "harts spared" "$(results harts_spared)" "[0-9]*"
	configure policy=eager
	rvtlbctl top --count 1 --interval 0.1 --json >/tmp/json
	expect_like "harts spared under eager" "$(results harts_spared)" "null*"
}
