# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The knobs that flush no more than is needed. fault.sh has fault_threshold at work.

# expect_limit CALL PAGES: the most that it flushes by address.
expect_limit() {
	[ "$2" = 0 ] || expect_counts 0 "$1 $(printf %x $(($2 * 4096)))" by_address=1 whole=0
	expect_counts 0 "$1 $(printf %x $((($2 + 1) * 4096)))" by_address=0 whole=1
}

# provoke has its code at 0x10000, and nothing at 0x40000000.
test_the_balance_point_follows_the_tlbs_size() {
	configure threshold=balance
	expect_limit "flush_tlb_range 40000000" 64
	expect_limit "flush_tlb_range 10000" 64
	configure tlb_entries=103 itlb_entries=24 balance_shift=2
	expect_limit "flush_tlb_range 40000000" 25
	expect_limit "flush_tlb_range 10000" 6
	configure tlb_entries=3
	expect_limit "flush_tlb_range 40000000" 0
}

test_a_range_without_a_vma_goes_by_the_data_tlb() {
	only_with_entry flush_tlb_mm_range
	configure threshold=balance tlb_entries=103 itlb_entries=24 balance_shift=2
	expect_limit "flush_tlb_mm_range 10000" 25
}

test_it_follows_the_size_of_the_process_up_to_511() {
	local mapped

	mapped=$(provoke 0 flush_tlb_mm | sed 's/.*total_vm=\([0-9]*\).*/\1/')
	configure threshold=balance tlb_entries=65536 balance_shift=6
	expect_limit "flush_tlb_range 40000000" $((mapped >> 6))
	configure balance_shift=0
	expect_limit "flush_tlb_range 40000000" 511
}

test_the_firmware_is_told_the_plans_decision() {
	only_with KPROBES
	use_sbi
	configure threshold=8
	expect_counts 1 "flush_tlb_range 40000000 8000 sbi_watch" sbi_range=40000000+8000
	expect_counts 1 "flush_tlb_range 40000000 9000 sbi_watch" sbi_range=0+ffffffffffffffff
}

test_svvptc_leaves_the_fault_threshold_nothing_to_do() {
	grep -q _svvptc /proc/cpuinfo || skip "this kernel sees no Svvptc"
	expect_refusal "$R/fault_threshold" 64 "not supported" "*has Svvptc*"
	expect anon "$(info fault_anon)" uncovered
}

# What the tracepoint says of each plan of the batches since the last call.
batch_plans() {
	sed -n 's/.*entry=arch_tlbbatch_flush .*asid=\(-\?\)[0-9]* plan=\([a-z]*\) count=\([0-9]*\).*/\1\2:\3/p' \
		"$TRACING/trace" | sed 's/-whole:0/everything/' | xargs
	: >"$TRACING/trace"
}

# Each from a process of its own, which has run on two harts and is gone when the batch ends.
add_to_batch() {
	for address; do
		taskset -c 1 sh -c "taskset -p 4 \$\$ >/dev/null; echo batch_add $address 1000 >$HELPER"
	done
}

expect_batch() {
	echo batch_end >"$HELPER"
	expect plans "$(batch_plans)" "$1"
}

track_batches() {
	only_with_kernels_batch
	pin_shell 1
	configure batch=tracked fence=sfence
	trace_flushes 'entry == "arch_tlbbatch_flush"'
}

test_a_tracked_batch_flushes_what_it_touched_in_one_call() {
	not_with_kprobes
	track_batches
	configure transport=ipi
	for address in 9000 7000; do
		echo "batch_add $address 1000" >"$HELPER"
	done
	add_to_batch 5000
	echo 1 >"$R/reset"
	expect_batch "sfence:3 sfence:1"
	expect batches "$(total req_batch)" 1

	echo "batch_add 0 1000" >"$HELPER"
	echo "batch_add 40000 1000" >"$HELPER"
	expect_batch whole:0
}

# This needs no tracepoint to see.
test_a_tracked_batch_goes_by_address() {
	not_with_kprobes
	only_with_kernels_batch
	configure batch=tracked
	expect_counts 1 "batch 7000 1000" req_batch=1 by_address=1 whole=0
	configure batch=whole
	expect_counts 1 "batch 7000 1000" req_batch=1 by_address=0 whole=1
}

test_a_kernel_range_gets_a_full_flush_where_vmap_may_have_made_a_table() {
	local call="flush_tlb_kernel_range ffffffc800000000 2000"

	present "$call" || skip "this kernel flushes everything for one"
	case $(uname -r) in
	6.[68].*) set -- whole by_address ;;
	*) set -- by_address whole ;;
	esac
	expect info "$(info kernel_ranges)" "$1"
	expect_counts 0 "$call" "$1=1" "$2=0"
}

test_it_flushes_everything_when_it_does_not_know() {
	track_batches
	configure transport=ipi
	add_to_batch 1000 2000 3000 4000 5000
	expect_batch everything

	configure batch=whole
	echo "batch_add 7000 1000" >"$HELPER"
	configure batch=tracked
	echo "batch_add 8000 1000" >"$HELPER"
	expect_batch everything
}

test_and_when_one_sbi_call_would_have_to_name_two_asids() {
	use_sbi
	track_batches
	add_to_batch 1000 2000
	expect_batch everything
}

test_a_page_added_while_kprobes_were_off_is_not_missed() {
	[ "$BACK_END" = kprobes ] || skip "it is about kprobes"
	track_batches
	echo "batch_add 7000 1000" >"$HELPER"
	echo 0 >/sys/kernel/debug/kprobes/enabled
	echo "batch_add 9000 1000" >"$HELPER"
	echo 1 >/sys/kernel/debug/kprobes/enabled
	expect_batch everything
}

test_nor_is_one_added_after_a_kprobe_took_the_hook_with_it() {
	probe_ftrace_site arch_tlbbatch_add_pending
	configure policy=batched
	track_batches
	echo "batch_add 7000 1000" >"$HELPER"
	echo unprobe >"$HELPER"
	echo "batch_add 9000 1000" >"$HELPER"
	expect_batch everything
	configure policy=stock
}

test_reclaim_of_one_process_never_flushes_all_address_spaces() {
	not_with_kprobes
	configure batch=tracked
	trace_flushes 'entry == "arch_tlbbatch_flush" && asid == -1'
	rvtlbctl run --workload reclaim --rounds 17 --time 1 --json >/tmp/json
	expect "flushes of everything" "$(batch_plans)" ""
	[ "$(total req_batch)" -gt 16 ] || fail "only $(total req_batch) batches"

	configure batch=whole
	rvtlbctl run --workload reclaim --rounds 1 --time 1 >/dev/null
	expect_like "with batch=whole" "$(batch_plans)" "everything*"
}
