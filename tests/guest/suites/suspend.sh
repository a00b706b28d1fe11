# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Harts park and have flushes deferred across a suspend to RAM. The kernel takes every step but
# the firmware call itself, from which QEMU's OpenSBI does not return, with or without rvtlb.

# shellcheck source=tests/guest/churn.sh
. /tests/churn.sh

test_the_machine_suspends_with_flushes_deferred() {
	configure policy=lazy
	echo deep >/sys/power/mem_sleep
	echo core >/sys/power/pm_test
	echo 1 >/sys/module/suspend/parameters/pm_test_delay
	defer_on_the_others
	sh -c "$CYCLE_MODULES"
	echo mem >/sys/power/state
	expect suspends "$(cat /sys/power/suspend_stats/success)" 1
	pin_shell f
	expect_counts 0 flush_tlb_mm local=1 harts_spared=3
	stale 1 mprotect
	stale 1 tables
}
