# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Under isolcpus, rvtlbctl starts on the first hart alone.

test_the_workloads_and_verify_use_the_isolated_harts() {
	expect "our own" "$(nproc)" 1
	rvtlbctl ab eager lazy --workload mprotect --rounds 1 --time 300 --json >/tmp/json
	expect "harts interrupted" "$(rounded harts_interrupted_per_op)" "6 0"
	rvtlbctl verify eager --rounds 1 --json >/tmp/json
	! grep 'remote flushes' /tmp/json || fail "verify had one hart"
}

test_a_command_and_a_choice_of_harts_are_left_as_they_are() {
	rvtlbctl run --rounds 1 --metric . --json -- nproc >/tmp/json
	expect "the command's" "$(results mean)" 1
	expect_exit 1 "*needs 3 harts and may use 2*" taskset -c 1,2 rvtlbctl run --workload mprotect:threads=3
}
