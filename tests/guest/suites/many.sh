# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# More harts than one word of a mask holds.

test_every_hart_is_interrupted_or_has_its_flush_deferred() {
	for transport in $(explicit transport); do
		configure "policy=eager transport=$transport fence=sfence"
		expect_counts 0 "flush_tlb_page 7000" "harts_interrupted=$((HARTS - 1))"
	done
	expect_counts 0 "flush_tlb_page 7000" cpu63_sfence=1 cpu64_sfence=1 cpu65_sfence=1

	configure policy=lazy
	expect_counts 0 "flush_tlb_page 7000" "harts_spared=$((HARTS - 1))" local=1
}

test_nothing_is_stale_between_the_words() {
	reserve_huge_pages
	for config in "eager transport=sbi" "lazy transport=sbi" "lazy transport=ipi"; do
		configure "policy=$config"
		taskset -c 0,64,65 stale >/tmp/stale || fail "under $config: $(grep STALE /tmp/stale)"
	done
}
