# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The judge has nothing to report while kswapd frees pages that another hart is reading.

# shellcheck source=tests/guest/pressure.sh
. /tests/pressure.sh

test_under_each_kind_of_batch() {
	start_hog
	for config in policy=batched policy=lazy "policy=lazy batch=tracked transport=ipi"; do
		configure "$config"
		echo 1 >"$R/reset"
		lose 1
		[ "$(total batched_unmaps)" -gt 64 ] || fail "nothing was batched under $config"
	done
	stop_hog
}

flip_and_reload() {
	until [ -e /tmp/enough ]; do
		for policy in lazy observe batched eager lazy stock batched; do
			configure policy=$policy
			usleep 100000
		done
		rmmod rvtlb
		load policy=lazy
	done
}

test_while_policies_flip_and_the_module_comes_and_goes() {
	rm -f /tmp/enough
	start_hog
	lose 1
	flip_and_reload &
	flipper=$!
	lose 2
	expect_exit 0 "ok pressure *" stale 1 pressure
	touch /tmp/enough
	wait $flipper
	stop_hog
}
