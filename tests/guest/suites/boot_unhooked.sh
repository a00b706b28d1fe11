# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlb is built in, and the command line has asked for hooks that this kernel lacks.

before_test() { :; }

test_the_kernel_boots_without_it_and_each_command_says_so() {
	expect_like log "$(dmesg)" "*rvtlb: not started: hooks=kprobes: turn on CONFIG_KPROBES*"
	[ ! -e "$R" ] || fail "it has its files"
	for command in doctor status "set lazy" "report -"; do
		# shellcheck disable=SC2086 # words
		expect_exit 1 "*built in, and has refused to*start*" rvtlbctl $command
	done
	expect_exit 0 "rvtlb has refused to start: the firmware's*" rvtlbctl stats
}
