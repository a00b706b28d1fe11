# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The main job, on a kernel with as little as boards ship.

test_it_has_nothing_to_hook_with() {
	for option in FTRACE KPROBES TRACEPOINTS KALLSYMS_ALL TASKS_RCU; do
		! kernel_has $option || fail "this kernel has CONFIG_$option"
	done
}

test_a_plain_insmod_patches_and_lazy_saves_the_calls() {
	rmmod rvtlb
	insmod /rvtlb.ko
	expect hooks "$(info hooks)" patch
	present flush_tlb_mm_range || skip "on this kernel mprotect flushes as if it had freed tables"
	rvtlbctl ab observe lazy --workload mprotect --rounds 2 --json >/tmp/json
	expect calls "$(rounded remote_calls_per_op)" "2 0"
}

test_missing_hooks_advise_only_what_would_help() {
	rmmod rvtlb
	expect_no_load "hooks=kprobes: turn on CONFIG_KPROBES" hooks=kprobes
	! kernel_has PREEMPT || expect_no_load "hooks=callback: *full preemption rules out*" hooks=callback
}
