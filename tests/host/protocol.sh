# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The lazy protocol's model holds in an exhaustive search, and each fault
# planted in it is found.

before_test() {
	model=$PWD/tests/protocol/lazy.pml
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	cd "$work" || exit
}

# search SCENARIO WRONG CFLAG: leaves the verifier's words in $report.
search() {
	spin -DSCENARIO="$1" -DWRONG="$2" -a "$model"
	gcc "$3" -w -DSAFETY -DNOREDUCE -o pan pan.c
	report=$(./pan -n -m100000 -w23)

	# pan exits with 0, and may count no errors, after giving up.
	expect_like "the kind of search" "$report" "*Full statespace search*"
	case $report in
	*"depth too small"* | *"out of memory"*) fail "the search was cut short: $report" ;;
	esac
}

# holds SCENARIO
holds() {
	search "$1" NONE -O1
	expect_like "$1" "$report" "*, errors: 0[!0-9]*"
	case $report in
	*"not completed"*) fail "the search was cut short: $report" ;;
	esac
}

# finds WRONG SCENARIO ERROR. It stops at the first error, so compiling is
# most of the cost.
finds() {
	search "$2" "$1" -O0
	expect_like "$1" "$report" "*pan:1: $3 (at depth*"
}

# breaks WRONG SCENARIO ASSERTION
breaks() {
	finds "$1" "$2" "assertion violated*!($3)"
}

test_it_holds_for_one_sender() { holds ONE_SENDER; }
test_it_holds_for_two_senders() { holds TWO_SENDERS; }
test_it_holds_for_two_switching_harts() { holds TWO_SWITCHERS; }
test_it_holds_across_policy_changes() { holds POLICY; }
test_it_holds_across_hotplug() { holds HOTPLUG; }
test_it_holds_when_senders_interrupt_each_other() { holds CROSSFIRE; }
test_it_holds_when_a_hart_parks() { holds PARKING; }
test_it_holds_for_code() { holds CODE; }
test_it_holds_when_two_address_spaces_share_a_bucket() { holds COLLISION; }
test_it_holds_when_asids_roll_over_and_are_used_again() { holds ROLLOVER; }

test_not_running_deferred_flushes_is_caught() { breaks DEFERRED_NOT_RUN ONE_SENDER stale_leaf; }
test_not_running_them_in_the_same_address_space_is_caught() {
	breaks NOT_RUN_IF_SAME_MM ONE_SENDER stale_leaf
}
test_no_barrier_a_is_caught() { breaks NO_BARRIER_A ONE_SENDER stale_leaf; }
test_no_barrier_b_is_caught() { breaks NO_BARRIER_B TWO_SENDERS stale_leaf; }
test_no_barrier_c_is_caught() { breaks NO_BARRIER_C ONE_SENDER stale_leaf; }
test_no_barrier_d_is_caught() { breaks NO_BARRIER_D ONE_SENDER freed_table; }
test_no_barrier_in_stop_is_caught() { breaks NO_BARRIER_STOP HOTPLUG stale_leaf; }
test_deferring_on_a_holder_of_freed_tables_is_caught() {
	breaks DEFERRED_ON_HOLDER ONE_SENDER freed_table
}
test_releasing_before_satp_changes_is_caught() { breaks RELEASED_EARLY ONE_SENDER freed_table; }
test_running_deferred_flushes_after_satp_changes_is_caught() {
	breaks DEFERRED_RUN_LATE ONE_SENDER freed_table
}
test_a_deferred_flush_dropped_on_leaving_lazy_is_caught() {
	breaks DEFERRED_DROPPED POLICY stale_leaf
}
test_a_deferred_flush_lost_at_hotplug_is_caught() { breaks LOST_AT_HOTPLUG HOTPLUG stale_leaf; }
test_not_joining_the_holders_is_caught() { breaks HOLDERS_NOT_JOINED ONE_SENDER stale_leaf; }
test_leaving_a_shared_bucket_is_caught() { breaks SHARED_BUCKET_LEFT COLLISION stale_leaf; }
test_taking_a_deferred_flush_for_sleep_is_caught() {
	breaks DEFERRED_MEANS_ASLEEP ONE_SENDER stale_leaf
}
test_forgetting_deferred_flushes_at_a_rollover_is_caught() {
	breaks FORGOTTEN_AT_ROLLOVER ROLLOVER stale_leaf
}
test_reading_the_asid_before_barrier_a_is_caught() { breaks ASID_READ_EARLY ROLLOVER stale_leaf; }
test_a_kernel_that_reuses_an_asid_unflushed_is_caught() {
	breaks NO_FLUSH_AT_ROLLOVER ROLLOVER wrong_tables
}
test_restoring_the_tables_that_it_leaves_is_caught() {
	breaks OLD_TABLES_RESTORED PARKING freed_table
}
test_saying_parked_before_satp_is_written_is_caught() { breaks PARKED_EARLY PARKING freed_table; }
test_not_restoring_satp_is_caught() { breaks NOT_RESTORED PARKING wrong_tables; }
test_restoring_satp_before_the_deferred_flushes_is_caught() {
	breaks RESTORED_EARLY PARKING freed_table
}
test_a_hart_left_parked_on_leaving_lazy_is_caught() { breaks LEFT_PARKED PARKING wrong_tables; }
test_no_fence_i_on_the_return_from_idle_is_caught() { breaks NOT_RUN_IF_SAME_MM CODE stale_leaf; }

# breaks_eqs WRONG: the model of kernel addresses has one scenario.
breaks_eqs() {
	model=${model%/*}/eqs.pml
	finds "$1" "" "assertion violated*"
}

test_it_holds_for_kernel_addresses() {
	model=${model%/*}/eqs.pml
	holds ""
}
test_no_barrier_a_before_a_note_is_caught() { breaks_eqs NO_BARRIER_A; }
test_no_barrier_b_after_a_note_is_caught() { breaks_eqs NO_BARRIER_B; }
test_no_second_look_at_the_eqs_is_caught() { breaks_eqs NO_SECOND_LOOK; }
test_no_fence_on_waking_is_caught() { breaks_eqs NO_FENCE_ON_WAKING; }
test_looking_for_notes_before_leaving_the_eqs_is_caught() { breaks_eqs LOOKS_BEFORE_LEAVING; }
test_an_unseen_interrupt_of_polling_idle_is_caught() { breaks_eqs INTERRUPT_UNSEEN; }
test_deferring_for_a_freed_table_of_the_kernels_is_caught() { breaks_eqs TABLE_DEFERRED; }
test_a_note_lost_with_the_hook_is_caught() { breaks_eqs LOST_AT_UNHOOKING; }

# Shows that the search can see a deadlock at all.
test_waiting_with_interrupts_off_is_caught() { finds WAITS_MASKED CROSSFIRE "invalid end state"; }
