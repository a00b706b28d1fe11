# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# With CIP-1200 only "sfence.vma x0, x0" is safe. On the SG2044 it may name an ASID.

test_threshold_starts_at_zero_and_stays_there() {
	expect threshold "$(cat "$R/threshold")" 0
	expect_refusal "$R/threshold" 1 "not supported" "*erratum*"
	expect_refusal "$R/fence" sinval "not supported" "*erratum*"
}

test_no_flush_names_what_the_erratum_forbids() {
	local asid=-1

	[ "$MACHINE" != sg2044 ] || asid="[1-9]*"
	! kernel_has EVENT_TRACING || trace_flushes "start == 0x7000"
	for transport in $(explicit transport); do
		configure "transport=$transport"
		expect_counts 1 "flush_tlb_page 7000" whole=1 by_address=0 "$transport=1"
		kernel_has EVENT_TRACING || continue
		expect_like plan "$(last_traced)" "* asid=$asid plan=whole *"
	done
}
