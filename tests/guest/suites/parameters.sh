# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Without debugfs, rvtlbctl has the module parameters and procfs.

before_test() {
	[ ! -e /sys/kernel/debug ] || fail "this guest has debugfs"
	load
	trap 'rmmod rvtlb' EXIT
}

test_it_sets_all_or_none_and_tells_why() {
	expect_exit 0 "policy=eager threshold=8 *" rvtlbctl set eager threshold=8
	expect_exit 2 "*no such fence*" rvtlbctl set threshold=9 fence=picket
	expect_exit 0 "policy *eager*threshold *8*hooks *$BACK_END*" rvtlbctl status
	expect_exit 0 "counter *total*requests *[1-9]*" rvtlbctl stats
	expect_exit 0 "policy=eager *" rvtlbctl top --count 1 --interval 0.1
}

test_it_compares_and_puts_the_settings_back() {
	rvtlbctl ab eager lazy --workload mprotect --rounds 1 --time 300 --json >/tmp/json
	expect "harts interrupted" "$(rounded harts_interrupted_per_op | cut -d' ' -f1)" 6
	expect policies "$(results policy)" "eager lazy"
	expect policy "$(cat "$PARAMS/policy")" observe
}

test_it_verifies() {
	expect_exit 0 "*eager: ok: *lazy: ok: *" rvtlbctl verify eager lazy --rounds 1
}
