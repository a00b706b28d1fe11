# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The ASIDs run out while harts have deferred flushes.

generation() {
	sed 's/.*generation=\([0-9]*\).*/\1/' "$HELPER"
}

test_nothing_is_stale_while_the_asids_roll_over() {
	only_with_asids
	configure policy=lazy
	reserve_huge_pages
	before=$(generation)
	taskset -c 3 sh -c "echo churn 66000 >$HELPER" &
	while kill -0 $! 2>/dev/null; do
		stale >/tmp/stale || fail "$(grep STALE /tmp/stale)"
	done
	wait $!
	[ "$(generation)" -gt "$before" ] || fail "the ASIDs did not roll over"
}
