# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Which harts lazy interrupts. provoke's siblings sleep, but for the first few. For parking, see park.sh.

before_test() {
	configure_defaults
	configure policy=lazy park=off
}

test_flushes_of_sleepers_are_deferred() {
	expect_counts 0 "flush_tlb_page 7000" local=1 harts_spared=3 sbi_harts=0
	expect_counts 0 "flush_tlb_range 0 1ff000" local=1 harts_spared=3
	expect_counts 0 "flush_tlb_page 7000 often" sbi_harts=0 ipi_harts=0
}

test_so_they_are_in_a_batch() {
	only_with_kernels_batch
	expect_counts 0 "batch 7000 1000" req_batch=1 local=1 harts_spared=3 sbi_harts=0
	expect_counts 0 "batch 7000 1000 often" sbi_harts=0 ipi_harts=0
}

test_exactly_the_busy_hart_is_interrupted() {
	for transport in $(explicit transport); do
		configure "transport=$transport"
		if [ "$transport" = sbi ]; then
			set -- sbi_harts=2 cpu1_sfence=0
		else
			set -- sbi_harts=0 cpu1_sfence=1
		fi
		for call in "flush_tlb_page 7000" "batch 7000 1000"; do
			present "$call" || continue
			expect_counts 1 "$call" harts_interrupted=1 harts_spared=2 cpu2_sfence=0 cpu3_sfence=0 "$@"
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

test_even_those_are_deferred_on_a_hart_that_runs_another_process() {
	taskset -c 2 sh -c ': >/tmp/spinning; while :; do :; done' &
	trap 'kill $!; rm /tmp/spinning' EXIT
	until [ -e /tmp/spinning ]; do usleep 10000; done
	# Without ASIDs the kernel has forgotten that hart by itself.
	expect_counts 0 flush_tlb_mm harts_interrupted=2 "harts_spared=$(($(info asid_bits) > 0))"
}

# expect_exit_flush POLICY PATTERN: a process visits every hart, has another run after it, and exits.
expect_exit_flush() {
	configure "policy=$1"
	sh -c "echo visit >$HELPER; for hart in 1 2 3; do taskset -c \$hart true; done"
	expect_like "under $1" "$(last_traced)" "entry=flush_tlb_mm *$2"
}

test_an_exit_interrupts_no_hart_that_has_moved_on() {
	only_with_asids
	pin_shell 1
	trace_flushes 'comm == "sh" && size == 0xffffffffffffffff && asid > 0'
	expect_exit_flush eager "via=[si][bp]i harts=*e"
	expect_exit_flush lazy "via=local *"
}

test_leaving_lazy_leaves_no_deferred_flush() {
	for next in policy=eager "policy=observe profile=on" policy=stock; do
		configure policy=lazy profile=off
		defer_on_the_others
		configure "$next"
		[ "$(total catchups)" -ge 3 ] || fail "only $(total catchups) catch-ups after $next"
	done
}

test_a_hart_runs_its_deferred_flushes_before_it_goes_offline() {
	only_with HOTPLUG_CPU
	defer_on_the_others
	echo 0 >/sys/devices/system/cpu/cpu3/online
	catchups=$(rvtlbctl stats | awk '$1 == "catchups" { print $NF }')
	bring_online 3
	[ "$catchups" -ge 1 ] || fail "it did not catch up"
}

test_ftrace_cannot_be_switched_off_while_flushes_are_deferred() {
	only_with_ftrace
	defer_on_the_others
	expect_ftrace_to_be_kept_on
}

test_a_tracer_reads_no_user_memory_from_a_kernel_thread() {
	only_with EVENT_TRACING
	pin_shell 2
	configure park=off
	tell_helper read_user
	expect_exit 1 "*Bad address" tell_helper read_user from_thread
	configure policy=eager
	tell_helper read_user from_thread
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

test_the_profile_tells_what_lazy_would_defer() {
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

# expect_remote CALLS WORKLOAD: under lazy, where the kernel's code interrupts every hart each time.
expect_remote() {
	configure policy=observe
	expect_counts 0 "@$2" local=0
	[ "$(total harts_interrupted)" -ge 3 ] || fail "$2 flushes nothing"
	configure policy=lazy
	expect_counts 0 "@$2" "remote=$1" "harts_interrupted=$((3 * $1))" "firmware=$1"
}

test_mprotect_and_dontneed_make_no_remote_call() {
	present flush_tlb_mm_range || skip "on this kernel they flush as if they had freed tables"
	expect_remote 0 mprotect
	expect_remote 0 dontneed
}

# On the oldest kernels madvise() ends with one flush as if it had freed tables.
test_nor_does_reclaim() {
	local calls=0

	only_with SWAP
	present flush_tlb_mm_range || calls=1
	expect_remote $calls reclaim-dirty
	# Until 6.9 it ends with a range, but one of 512 entries.
	case $(uname -r) in 6.[1-8].*) calls=1 ;; esac
	expect_remote $calls reclaim
}
