# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The judge catches each wrong variant.

# shellcheck source=tests/guest/variants.sh
. /tests/variants.sh

STORE="stale store at 0x4000"
TABLE="stale table at 0x40000000"
FIRST="batch_add 40000000 1000 for_real"
SECOND="batch_add 40001000 1000 for_real"
TRACKED="policy=batched batch=tracked"

test_catches_no_remote_flush() {
	caught no-remote-flush "1: $STORE" policy=batched 1 1 1 mprotect
}

# Another process has run on the hart, which in QEMU is as good as a flush.
test_catches_deferred_not_run() {
	caught deferred-not-run "1: $STORE" policy=lazy 1 2 1 mprotect
}

test_catches_deferred_not_run_in_same_mm() {
	caught deferred-not-run-in-same-mm "1: $STORE" "policy=lazy park=off" 1 1 1 mprotect
}

# To remove a hook flushes everything, so neither change of policy may remove one.
test_catches_deferred_lost_at_unload() {
	caught deferred-lost-at-unload "1: $STORE" "profile=on park=off kernel_flushes=stock" 1 1 1 \
		=policy=lazy mprotect =policy=batched
}

test_catches_full_flush_forgotten() {
	caught full-flush-forgotten "1: $STORE" "policy=lazy threshold=0" 1 4 1 mprotect
}

test_catches_fifth_range_forgotten() {
	caught fifth-range-forgotten "1: $STORE" policy=lazy 1 1 1 mprotect \
		"flush_tlb_page 1000" "flush_tlb_page 2000" "flush_tlb_page 3000" "flush_tlb_page 4000"
}

test_catches_deferred_one_page_short() {
	caught deferred-one-page-short "1: ${STORE}7000" policy=lazy 1 1 8 mprotect
}

test_catches_deferred_when_tables_are_freed() {
	caught deferred-when-tables-are-freed "1: $TABLE" "policy=lazy park=off" 1 1 1 munmap
}

test_catches_deferred_when_tables_move() {
	caught deferred-when-tables-move "1: $TABLE" "policy=lazy park=off" 1 1 512 mremap
}

test_catches_threshold_512() {
	caught threshold-512 "1: $TABLE" "policy=lazy park=off threshold=511" 1 1 512 mremap
}

test_catches_parked_without_leaving() {
	caught parked-without-leaving "1: $TABLE" policy=lazy 1 1 1 munmap
}

test_catches_no_fence_i_after_idle() {
	caught no-fence-i-after-idle "1: stale instruction at 0x40000040" "policy=lazy icache=lazy" \
		1 1 1:code rewrite
}

test_catches_kernel_range_deferred() {
	caught kernel-range-deferred "?: stale load at 0xff" policy=lazy 0 1 1 \
		"kernel_page map" "kernel_page peek" "kernel_page free" flush_tlb_all "kernel_page peek"
}

test_catches_kernel_range_with_asid() {
	caught kernel-range-with-asid "?: stale load at 0xff" policy=batched 0 1 1 \
		"kernel_page map" "kernel_page peek" "kernel_page free" flush_tlb_all "kernel_page peek"
}

test_catches_wrong_asid() {
	caught wrong-asid "?: stale" policy=batched 0 1 1 mprotect
}

test_catches_one_page_short() {
	caught one-page-short "0: stale store at 0x40007000" policy=batched 0 1 8 mprotect
}

test_catches_napot_stride() {
	reserve_huge_pages
	caught napot-stride "0: ${STORE}f000" policy=batched 0 1 16:napot \
		"flush_tlb_range 40000000 10000 for_real"
}

test_catches_no_opening_bracket() {
	caught no-opening-bracket "0: $STORE" policy=batched 0 1 8 mprotect
}

test_catches_no_closing_bracket() {
	caught no-closing-bracket "0: $STORE" policy=batched 0 1 8 mprotect
}

test_catches_batch_forgets_its_start() {
	caught batch-forgets-its-start "0: ${STORE}0000" "$TRACKED" 0 1 2 "$FIRST" "$SECOND" batch_end
}

test_catches_batch_recorded_from_the_middle() {
	caught batch-recorded-from-the-middle "0: ${STORE}0000" policy=batched 0 1 2 \
		=batch=whole "$FIRST" =batch=tracked "$SECOND" batch_end
}

test_catches_batch_overflow_forgotten() {
	caught batch-overflow-forgotten "0: $STORE" "$TRACKED" 0 5 1 "$FIRST" -- batch_end
}

test_catches_batch_of_two_in_one_sbi_call() {
	caught batch-of-two-in-one-sbi-call "1: $STORE" "$TRACKED transport=sbi" 1 2 1 "$FIRST" -- batch_end
}

test_the_manuals_policy_passes_and_its_mistake_does_not() {
	load_variant example
	reuse_under "policy=brisk transport=ipi" 1 1 32 mprotect
	expect_exit 0 "accesses=*" judge
	rmmod rvtlb
	caught example-mistake "?: ${STORE}8000" "policy=brisk transport=ipi" 1 1 32 mprotect
}

# It holds its ASID against the one in satp.
test_the_generation_in_the_asid_keeps_the_module_from_loading() {
	! load_variant generation-in-asid || fail "it loaded"
	expect_like log "$(dmesg)" "*not loaded: mm_struct.context.id*"
}

test_the_module_gives_no_report_for_the_same_steps() {
	control wrong
}
