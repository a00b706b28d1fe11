# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Flushes are deferred on harts in a cpuidle state from which the firmware starts them anew.

# shellcheck source=tests/guest/churn.sh
. /tests/churn.sh

entries() {
	cat /sys/devices/system/cpu/cpu1/cpuidle/state1/usage
}

test_harts_that_lose_their_state_miss_nothing() {
	local before

	expect state "$(cat /sys/devices/system/cpu/cpu1/cpuidle/state1/name)" off
	configure policy=lazy
	before=$(entries)
	echo 1 >"$R/reset"
	taskset -c 0 sh -c "$CYCLE_MODULES"
	[ "$(total harts_spared)" -ge 100 ] || fail "only $(total harts_spared) flushes were deferred"
	taskset -c 1 sh -c "$CYCLE_MODULES"
	stale 1 mprotect
	stale 1 tables
	[ "$(entries)" -gt $((before + 10)) ] || fail "the state was entered $(($(entries) - before)) times"
	expect "failed entries" "$(cat /sys/devices/system/cpu/cpu1/cpuidle/state1/rejected)" 0
}
