# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# As wrong.sh, for variants that need kprobes, data symbols or a fault path that can be patched.

# shellcheck source=tests/guest/variants.sh
. /tests/variants.sh

test_catches_released_before_satp() {
	caught released-before-satp "1: stale table at 0x40000000" "policy=lazy park=off" 1 1 1 \
		hold munmap let_go
}

# The kernel flushes a hart at its next switch to another address space, and this is none.
test_catches_deferred_not_run_across_a_rollover() {
	caught deferred-not-run-in-same-mm "1: stale store at 0x4000" "policy=lazy park=off" 1 1 1 mprotect roll_over
}

# expect_refaults THRESHOLD: the module leaves none. A variant leaves all 16, unless
# some other flush comes between a fault and its retry.
expect_refaults() {
	configure policy=batched "fault_threshold=$1"
	tell_helper settle
	if [ -n "${CONTROL:-}" ]; then
		expect refaults "$(refaults)" 0
	else
		expect_like refaults "$(refaults)" "1[0-6]"
	fi
}

test_catches_fault_one_page_short() {
	load_variant fault-one-page-short
	expect_refaults 64
}

test_catches_fault_in_the_wrong_asid() {
	load_variant fault-in-the-wrong-asid
	expect_refaults 8
}

test_catches_fault_without_a_fence() {
	load_variant fault-without-a-fence
	expect_refaults 1
}

test_the_module_gives_no_report_for_the_same_steps() {
	control wrong_probed
}
