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
		[ "$(total batched_unmaps)" -gt 0 ] || fail "nothing was batched under $config"
	done
	stop_hog
}

test_while_policies_flip_and_the_module_comes_and_goes() {
	start_hog
	for _ in 1 2; do
		for policy in lazy observe batched eager lazy stock batched; do
			await_kswapd 256
			configure policy=$policy
		done
		await_kswapd 256
		rmmod rvtlb
		load policy=lazy
	done
	lose 1
	stop_hog
	# Some of those policies have left the batch to the kernel.
	! kernel_batches || expect reports "$(judge | without_refault_bug | grep -v ^accesses= || :)" ""
}
