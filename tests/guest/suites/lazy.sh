# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Which harts lazy interrupts. provoke's siblings sleep, but for the first few.

before_test() {
	configure_defaults
	configure policy=lazy
}

# Other processes keep these harts busy until the test ends.
occupy() {
	spinners=
	for hart; do
		taskset -c "$hart" sh -c 'while :; do :; done' &
		spinners="$spinners $!"
	done
	trap 'kill $spinners; ! kernel_has EVENT_TRACING || echo 0 >"$TRACING/events/rvtlb/flush/enable"' EXIT
}

test_sleepers_are_spared() {
	expect_counts 0 "flush_tlb_page 7000" local=1 harts_spared=3 sbi_harts=0
	expect_counts 0 "flush_tlb_range 0 1ff000" local=1 harts_spared=3
	expect_counts 0 "flush_tlb_page 7000 often" sbi_harts=0 ipi_harts=0
	present batch || return 0
	expect_counts 0 "batch 7000 1000" req_batch=1 local=1 harts_spared=3 sbi_harts=0
	expect_counts 0 "batch 7000 1000 often" sbi_harts=0 ipi_harts=0
}

test_exactly_the_busy_hart_is_interrupted() {
	for transport in $(explicit transport); do
		configure "transport=$transport"
		if [ "$transport" = sbi ]; then
			set -- sbi_harts=2 ipi_harts=0
		else
			set -- sbi_harts=0 ipi_harts=2
		fi
		for call in "flush_tlb_page 7000" "batch 7000 1000"; do
			present "$call" || continue
			expect_counts 1 "$call" harts_interrupted=1 harts_spared=2
			expect_counts 1 "$call often" "$@"
		done
	done
}

test_kernel_ranges_and_changed_tables_do_not_wait() {
	for call in "flush_tlb_kernel_range ffffffc800000000 1000" flush_tlb_all flush_tlb_mm \
		"flush_tlb_range 200000 200000"; do
		present "$call" || continue
		expect_counts 0 "$call" harts_interrupted=3 harts_spared=0
	done
}

test_a_hart_that_runs_another_process_is_spared_even_those() {
	occupy 2
	# Without ASIDs the kernel has forgotten that hart by itself.
	expect_counts 0 flush_tlb_mm harts_interrupted=2 "harts_spared=$(($(info asid_bits) > 0))"
}

test_an_exit_interrupts_no_hart_that_has_moved_on() {
	only_with_asids
	trace_flushes 'comm == "provoke" && size == 0xffffffffffffffff && asid > 0'
	occupy 0 1 2 3
	configure policy=eager
	provoke 0 "flush_tlb_page 7000" >/dev/null
	expect_like "under eager" "$(last_traced)" "entry=flush_tlb_mm *via=[si][bp]i *"

	# A hart in the middle of a switch is not spared, so give it a few tries.
	configure policy=lazy
	for _ in 1 2 3 4 5; do
		provoke 0 "flush_tlb_page 7000" >/dev/null
		! last_traced | grep -q "entry=flush_tlb_mm .*via=local" || return 0
	done
	fail "under lazy: $(last_traced)"
}

test_leaving_lazy_leaves_no_flush_pending() {
	for next in policy=eager "policy=observe profile=on" policy=stock; do
		configure policy=lazy profile=off
		spare_the_others
		configure "$next"
		expect "harts with a flush pending after $next" "$(info harts_in_debt)" 0
		[ "$(total catchups)" -ge 3 ] || fail "only $(total catchups) catch-ups after $next"
	done
}

test_a_hart_catches_up_before_it_goes_offline() {
	only_with HOTPLUG_CPU
	spare_the_others
	echo 0 >/sys/devices/system/cpu/cpu3/online
	catchups=$(rvtlbctl stats | awk '$1 == "catchups" { print $NF }')
	echo 1 >/sys/devices/system/cpu/cpu3/online
	[ "$catchups" -ge 1 ] || fail "it did not catch up"
}

test_ftrace_cannot_be_switched_off_while_flushes_are_pending() {
	only_with_ftrace
	spare_the_others
	expect_ftrace_to_be_kept_on
}

test_other_policies_leave_the_context_switch_alone() {
	only_with HOTPLUG_CPU
	expect switch_mm "$(info switch_mm)" hooked
	grep -q rvtlb:tracking /sys/devices/system/cpu/hotplug/states
	configure policy=eager
	expect switch_mm "$(info switch_mm)" unhooked
	! hooks_in_place | grep switch_mm || fail "the hook is left"
	! grep rvtlb:tracking /sys/devices/system/cpu/hotplug/states || fail "harts are still followed"
}

test_the_profile_tells_what_lazy_would_spare() {
	configure policy=observe
	expect_counts 1 "flush_tlb_page 7000" harts_sparable=0 wait_ns=0
	for policy in observe eager; do
		configure policy=$policy profile=on
		for call in "flush_tlb_page 7000" "batch 7000 1000"; do
			present "$call" || continue
			expect_counts 1 "$call" harts_interrupted=3 harts_sparable=2 harts_spared=0
		done
		expect_counts 1 flush_tlb_mm harts_sparable=0
		[ "$(total wait_ns)" -gt 0 ] || fail "no time was counted under $policy"
	done
}

# By the firmware's count over SBI, and the kernel's over IPI. A sibling that has
# woken is rightly interrupted, and a busy host can keep it awake for long.
expect_a_hundredth() {
	only_with RISCV_PMU_SBI
	for milliseconds in 500 1000 2000 4000 8000; do
		! is_a_hundredth "$1" $milliseconds || return 0
	done
	return 1
}

# The same work with no siblings shows the interrupts that are no flushes.
is_a_hundredth() {
	local key=sbi_calls_per_op alone=

	[ "$(info auto_transport)" = sbi ] || key=ipis_per_op alone=--workload=$1:siblings=none
	rvtlbctl ab stock lazy --rounds 1 --time "$2" --workload "$1" ${alone:+"$alone"} --json >/tmp/json
	results $key | awk '{ print; exit !($1 >= 1 && $2 - $4 <= $1 / 100) }'
}

test_mprotect_and_dontneed_make_a_hundredth_of_the_remote_calls() {
	present flush_tlb_mm_range || skip "on this kernel they flush as if they had freed tables"
	expect_a_hundredth mprotect
	expect_a_hundredth dontneed
}

test_so_does_dirty_reclaim() {
	only_with SWAP
	expect_a_hundredth reclaim-dirty
}
