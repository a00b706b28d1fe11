# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# No hart uses an old mapping of the kernel's, whether it has slept, polled or been in user mode.

# shellcheck source=tests/guest/churn.sh
. /tests/churn.sh

# remap_page [COMMAND...]: the command comes while the flush is deferred.
remap_page() {
	pin_shell 1
	echo 1 >"$R/reset"
	for _ in 1 2 3 4 5; do
		for action in map peek free purge; do
			tell_helper kernel_page $action
		done
		[ "$(total harts_spared)" = 0 ] || break
	done
	[ "$(total harts_spared)" -gt 0 ] || fail "no flush was deferred"
	"$@"
	tell_helper kernel_page peek
}

test_after_idle() {
	configure policy=lazy
	remap_page
	sh -c "$CYCLE_MODULES"
}

test_beside_a_task_in_user_mode() {
	configure policy=lazy
	spin_on 1
	remap_page
	sh -c "$CYCLE_MODULES"
}

test_across_a_change_of_the_knob_and_an_unload() {
	configure policy=lazy
	remap_page configure kernel_flushes=stock
	configure kernel_flushes=lazy
	remap_page rmmod rvtlb
}

go_offline_and_back() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	bring_online 1
}

test_across_hotplug() {
	only_with HOTPLUG_CPU
	[ "$MACHINE" != judge-polling ] || skip "its isolated CPU cannot go offline"
	configure policy=lazy
	remap_page go_offline_and_back
}
