# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The strict model catches each wrong variant of the module's own code.

# caught VARIANT [VERDICT]
caught() {
	tests/wrong/copy build/host/wrong "$1"
	make -s -f tests/programs.mk build/host/wrong/strict
	expect_exit 1 "*# ${2:-stale translation}*" build/host/wrong/strict
}

test_sender_left_out() { caught sender-left-out; }
test_deferred_not_run() { caught deferred-not-run stale; }
test_deferred_not_run_in_same_mm() { caught deferred-not-run-in-same-mm stale; }
test_no_barrier_a() { caught no-barrier-a; }
test_no_barrier_a_in_batch() { caught no-barrier-a-in-batch; }
test_no_barrier_b() { caught no-barrier-b stale; }
test_no_second_look() { caught no-second-look stale; }
test_no_barrier_c() { caught no-barrier-c stale; }
test_no_barrier_d() { caught no-barrier-d; }
test_deferred_when_tables_are_freed() { caught deferred-when-tables-are-freed; }
test_deferred_when_tables_move() { caught deferred-when-tables-move; }
test_released_before_satp() { caught released-before-satp; }
test_holders_not_joined() { caught holders-not-joined stale; }
test_shared_bucket_left() { caught shared-bucket-left stale; }
test_deferred_taken_for_asleep() { caught deferred-taken-for-asleep stale; }
test_deferred_on_untracked_hart() { caught deferred-on-untracked-hart stale; }
test_target_in_the_wrong_group() { caught target-in-the-wrong-group stale; }
test_deferred_in_the_wrong_group() { caught deferred-in-the-wrong-group stale; }
test_parked_before_satp() { caught parked-before-satp; }
test_parked_without_leaving() { caught parked-without-leaving; }
test_old_tables_restored() { caught old-tables-restored; }
test_satp_not_restored() { caught satp-not-restored "wrong tables"; }
test_restored_before_flushing() { caught restored-before-flushing; }
test_unparked_in_exec() { caught unparked-in-exec; }
test_left_parked_at_unload() { caught left-parked-at-unload "wrong tables: * is left parked"; }
test_no_fence_i_after_idle() { caught no-fence-i-after-idle "stale instruction"; }
test_shared_code_taken_for_private() { caught shared-code-taken-for-private "stale instruction"; }
test_clean_code_taken_for_fetched() { caught clean-code-taken-for-fetched "stale instruction"; }
test_new_code_missed_at_the_switch() { caught new-code-missed-at-the-switch "stale instruction"; }
test_code_settled_too_soon() { caught code-settled-too-soon "stale instruction"; }
test_ptrace_taken_for_a_fault() { caught ptrace-taken-for-a-fault "stale instruction"; }
test_migration_taken_for_a_fault() { caught migration-taken-for-a-fault "stale instruction"; }
test_code_seen_before_the_fence() { caught code-seen-before-the-fence "stale instruction"; }
test_other_process_not_interrupted() { caught other-process-not-interrupted "stale instruction"; }
test_shared_code_missed_at_the_switch() { caught shared-code-missed-at-the-switch "stale instruction"; }
test_local_flush_left_to_the_kernel() { caught local-flush-left-to-the-kernel "stale instruction"; }
test_device_taken_for_memory() { caught device-taken-for-memory "no struct page"; }
test_no_flush_before_a_rollover() { caught no-flush-before-a-rollover "stale table"; }
test_rollover_on_another_hart_missed() { caught rollover-on-another-hart-missed "stale table"; }
test_tracking_started_in_exec() { caught tracking-started-in-exec stale; }
test_kernel_range_deferred() { caught kernel-range-deferred; }
test_no_fence_on_waking() { caught no-fence-on-waking stale; }
test_kernel_table_deferred() { caught kernel-table-deferred; }
test_no_barrier_b_for_eqs() { caught no-barrier-b-for-eqs stale; }
test_no_second_look_at_eqs() { caught no-second-look-at-eqs stale; }
test_noted_fences_lost_at_unload() { caught noted-fences-lost-at-unload stale; }
test_no_fence_i_on_waking() { caught no-fence-i-on-waking "stale instruction"; }
test_live_text_deferred() { caught live-text-deferred "stale instruction"; }
test_marked_hart_dropped() { caught marked-hart-dropped stale; }
test_mark_taken_without_a_flush() { caught mark-taken-without-a-flush stale; }
test_preempted_exec_not_flushed() { caught preempted-exec-not-flushed; }
test_preempted_exec_trusted() { caught preempted-exec-trusted "[sw]"; }
test_kernel_range_with_asid() { caught kernel-range-with-asid; }
test_wrong_asid() { caught wrong-asid; }
test_generation_in_asid() { caught generation-in-asid "a fence with reserved bits"; }
test_one_page_short() { caught one-page-short; }
test_napot_stride() { caught napot-stride; }
# The fault path has the same brackets, so a spurious fault may come before a stale translation.
test_no_opening_bracket() { caught no-opening-bracket "*: hart "; }
test_no_closing_bracket() { caught no-closing-bracket "*: hart "; }
# So many addresses also get sinval.vma, which the CPU may lack.
test_threshold_512() { caught threshold-512 "[as]*, with policy"; }
test_full_flush_forgotten() { caught full-flush-forgotten; }
test_colliding_range_forgotten() { caught colliding-range-forgotten; }
test_range_of_another_asid() { caught range-of-another-asid; }
test_fifth_range_forgotten() { caught fifth-range-forgotten stale; }
test_deferred_one_page_short() { caught deferred-one-page-short; }
test_deferred_lost_at_unload() { caught deferred-lost-at-unload stale; }
test_deferred_lost_at_hotplug() { caught deferred-lost-at-hotplug stale; }
test_batch_forgets_its_start() { caught batch-forgets-its-start; }
test_batch_recorded_from_the_middle() { caught batch-recorded-from-the-middle; }
test_batch_overflow_forgotten() { caught batch-overflow-forgotten; }
test_batch_of_two_in_one_sbi_call() { caught batch-of-two-in-one-sbi-call; }
test_dirty_page_deferred() { caught dirty-page-deferred stale; }
test_large_folio_deferred() { caught large-folio-deferred; }
test_khugepaged_deferred() { caught khugepaged-deferred; }
test_compaction_deferred() { caught compaction-deferred; }
test_freed_before_the_flush() { caught freed-before-the-flush stale; }
test_munmap_skips_the_batch() { caught munmap-skips-the-batch stale; }
test_mremap_skips_the_batch() { caught mremap-skips-the-batch stale; }
test_batch_ended_before_its_flush() { caught batch-ended-before-its-flush stale; }
test_batch_lost_at_unload() { caught batch-lost-at-unload stale; }
test_pages_forgotten_before_their_flush() { caught pages-forgotten-before-their-flush stale; }
test_kernels_batch_ended_before_its_flush() { caught kernels-batch-ended-before-its-flush stale; }
test_new_page_skips_the_batch() { caught new-page-skips-the-batch "stale data"; }
test_old_swap_in_skips_the_batch() { caught old-swap-in-skips-the-batch "stale data"; }
test_swap_in_skips_the_batch() { caught swap-in-skips-the-batch "stale data"; }
test_shmem_skips_the_batch() { caught shmem-skips-the-batch "stale data"; }
test_open_skips_the_batch() { caught open-skips-the-batch "stale data"; }
test_truncate_skips_the_batch() { caught truncate-skips-the-batch "stale data"; }
test_guard_skips_the_batch() { caught guard-skips-the-batch "stale data"; }
test_userfaultfd_skips_the_batch() { caught userfaultfd-skips-the-batch "stale data"; }
test_armed_vma_batched() { caught armed-vma-batched "stale data"; }
test_freed_page_batched() { caught freed-page-batched "stale data"; }
test_batched_during_a_move() { caught batched-during-a-move "stale data"; }
test_batched_during_an_earlier_move() { caught batched-during-an-earlier-move "stale data"; }
test_clean_shmem_batched() { caught clean-shmem-batched "stale data"; }
test_batched_during_a_hole_punch() { caught batched-during-a-hole-punch "stale data"; }
test_dirty_file_batched() { caught dirty-file-batched "stale data"; }
test_remote_file_batched() { caught remote-file-batched "stale data"; }
test_written_file_batched() { caught written-file-batched "stale data"; }
test_khugepaged_in_the_kernels_batch() { caught khugepaged-in-the-kernels-batch; }
test_walk_before_the_hook_trusted() { caught walk-before-the-hook-trusted "in history * (status 0x*b)"; }
test_earlier_batch_left_open() { caught earlier-batch-left-open "stale data"; }
test_no_second_look_at_the_file() { caught no-second-look-at-the-file "stale data"; }
test_asid_named_without_asids() { caught asid-named-without-asids "a fence that is not known"; }
test_fault_one_page_short() { caught fault-one-page-short "spurious fault"; }
test_fault_in_the_wrong_asid() { caught fault-in-the-wrong-asid "spurious fault"; }

test_the_manuals_policy_passes_and_its_mistake_does_not() {
	caught example-mistake "stale translation*policy=brisk"
	tests/wrong/copy build/host/wrong example
	make -s -f tests/programs.mk build/host/wrong/strict
	build/host/wrong/strict
}
