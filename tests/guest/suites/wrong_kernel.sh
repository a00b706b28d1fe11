# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The judge catches each wrong way to defer a flush of kernel addresses.

# shellcheck source=tests/guest/variants.sh
. /tests/variants.sh

# caught_after VARIANT REPORT ACTION...: those of the helper's kernel_page, once the others are idle.
caught_after() {
	local report=$2 action

	load_variant "$1"
	configure policy=lazy
	shift 2
	for action; do
		usleep 200000
		tell_helper kernel_page "$action"
	done
	if [ -n "${CONTROL:-}" ]; then
		expect_exit 0 "accesses=*" judge
	else
		rmmod rvtlb
		expect_exit 1 "*judge: hart ?: $report*" judge
	fi
}

test_catches_no_fence_on_waking() {
	caught_after no-fence-on-waking "stale load at 0xff" map peek free purge peek
}

test_catches_a_missed_interrupt_of_polling_idle() {
	[ "$MACHINE" = judge-polling ] || skip "its harts do not poll"
	caught_after polling-taken-for-sleep "stale load at 0xff" map peek free purge peek
}

test_catches_a_flush_deferred_for_a_freed_table() {
	[ "$MACHINE" = judge ] || skip "its harts never sleep"
	caught_after kernel-table-deferred "stale table at 0xff" map peek unlink peek free
}

test_the_module_gives_no_report_for_the_same_steps() {
	load policy=lazy
	CONTROL=yes caught_after "" "" map peek free purge peek map peek unlink peek free
}
