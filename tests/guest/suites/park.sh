# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Idle harts leave their page tables, so even flushes that change those tables are deferred.

before_test() {
	configure_defaults
	configure policy=lazy
}

test_changes_to_tables_are_deferred_on_sleepers() {
	only_with_asids
	for transport in $(explicit transport); do
		configure "transport=$transport"
		expect_counts 0 flush_tlb_mm local=1 harts_spared=3
		expect_counts 1 "flush_tlb_range 200000 200000" harts_interrupted=1 harts_spared=2
	done
	expect_counts 0 flush_tlb_all harts_interrupted=3
}

test_without_asids_the_first_such_flush_parks_them() {
	! uses_asids || skip "this kernel uses ASIDs"
	expect_counts 0 "flush_tlb_page 7000" parks=0 harts_spared=3
	expect_counts 0 "flush_tlb_mm often" remote=1 ipi=1 parks=3 harts_spared=597
	expect_counts 1 "flush_tlb_mm often" remote=200 ipi=1 parks=2 harts_interrupted=202
	expect_counts 0 "flush_tlb_mm irqs_off" sbi=1 parks=0
	use_sbi
	expect_counts 0 flush_tlb_mm sbi=1 parks=0
}

test_unmap_spawn_and_a_long_dontneed_make_no_remote_call() {
	only_with_asids
	for workload in unmap spawn dontneed:pages=1024; do
		configure park=off
		expect_counts 0 "@$workload"
		[ "$(total harts_interrupted)" -ge 3 ] || fail "$workload changes no table"
		for park in on auto; do
			configure park=$park
			expect_counts 0 "@$workload" remote=0
		done
	done
}

# It prints the parks in 200 returns, and the harts that two changes of tables then interrupt.
test_under_auto_a_hart_that_keeps_returning_stops_parking_until_that_costs_an_interrupt() {
	only_with_asids
	configure park=on
	expect_like park=on "$(taskset 3 returns 200)" "[12][09][0-9] 0 0"
	configure park=auto
	expect_like park=auto "$(taskset 3 returns 200)" "1[0-9] 1 0"
	expect_like "after few returns" "$(taskset 3 returns 6)" "[5-9] 0 0"
	# No SBI call can have the hart park again.
	use_sbi
	expect_like transport=sbi "$(taskset 3 returns 200)" "[12][09][0-9] 0 0"
}

test_the_knob_moves_harts_that_are_asleep_already() {
	only_with_asids
	make_visits
	echo off >"$R/park"
	echo 1 >"$R/reset"
	tell_helper flush_tlb_mm
	[ "$(total harts_interrupted)" -ge 3 ] || fail "they stayed parked"
	expect "parks while it is off" "$(total parks)" 0
	echo on >"$R/park"
	[ "$(total parks)" -ge 3 ] || fail "they did not park again"
}

test_the_profile_counts_those_that_would_have_parked() {
	configure policy=observe profile=on
	expect_counts 1 flush_tlb_mm harts_interrupted=3 harts_sparable=2 parks=0
}

test_the_profile_says_why_each_hart_was_interrupted() {
	for policy in observe lazy; do
		configure policy=$policy profile=on park=off
		expect_counts 1 flush_tlb_mm harts_running=1 harts_holding=2 harts_kernel=0 harts_sparable=0
		expect_counts 1 flush_tlb_all harts_running=0 harts_holding=0 harts_kernel=3
		expect_counts 2 "flush_tlb_page 7000" harts_running=2 harts_holding=0 harts_kernel=0
		! present batch || expect_counts 2 "batch 7000 1000" harts_running=2 harts_kernel=0
	done
	configure profile=off
	expect_counts 1 flush_tlb_mm harts_interrupted=3 harts_running=0 harts_holding=0
}

test_a_config_line_of_the_first_release_loads_whole() {
	local saved="policy=lazy threshold=16 balance_shift=2 tlb_entries=40 itlb_entries=32 \
fault_threshold=off batch=whole fence=sfence transport=ipi profile=on"

	configure "$saved"
	expect config "$(cat "$R/config")" "$saved park=auto icache=lazy kernel_flushes=lazy"
}

test_so_does_one_of_the_second_also_as_options() {
	local saved="policy=lazy threshold=64 balance_shift=3 tlb_entries=512 itlb_entries=same \
fault_threshold=off batch=whole fence=auto transport=auto profile=off park=off icache=stock"

	configure "$saved"
	expect config "$(cat "$R/config")" "$saved kernel_flushes=lazy"
	rmmod rvtlb
	# shellcheck disable=SC2086 # words
	load $saved
	expect "config after insmod" "$(cat "$R/config")" "$saved kernel_flushes=lazy"
}
