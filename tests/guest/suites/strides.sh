# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Huge pages of each kind, as the kernel really changes them.

test_huge_pages_are_flushed_at_their_own_stride() {
	only_with_entry flush_tlb_mm_range
	reserve_huge_pages
	mount_disk
	trace_flushes "size == 0x200000 || size == 0x10000"
	stale >/tmp/stale || fail "$(grep STALE /tmp/stale)"
	sed 's/.* flush: entry=//; s/ start=[^ ]*//; s/ asid=.* count/ count/; s/ via.*//' \
		"$TRACING/trace" | sort -u >/tmp/seen
	cat /tmp/seen
	grep -x 'flush_tlb_mm_range size=0x200000 stride=0x200000 count=1' /tmp/seen
	grep -x 'flush_pmd_tlb_range size=0x200000 stride=0x200000 count=1' /tmp/seen
	# mremap moved a table.
	grep -x 'flush_tlb_range size=0x200000 stride=0x1000 count=0' /tmp/seen

	trace_flushes "start == 0x80000000"
	expect_plan "flush_tlb_range 80000000 400000" "*stride=0x200000 * count=2 *"
}

# It reads what the first has seen.
test_napot_pages_are_flushed_entry_by_entry() {
	grep -q _svnapot /proc/cpuinfo || skip "this CPU lacks Svnapot"
	trace_flushes "start == 0x90000000"
	expect "cases not tried" "$(grep -v ^ok /tmp/stale || :)" ""
	grep -x 'flush_tlb_mm_range size=0x10000 stride=0x1000 count=16' /tmp/seen
	expect_plan "flush_tlb_range 90000000 20000" "*stride=0x1000 * count=32 *"
}
