# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The judge sees no old data while kswapd frees pages that another hart is reading.

# shellcheck source=tests/guest/pressure.sh
. /tests/pressure.sh

# A page of the hog's file may be read in again, and mapped, before its batch is flushed. Nobody
# can write to that file, so both frames hold the same data until kswapd frees the old one.
range_of_the_file() {
	awk '$NF == "/disk/holes" { print $1; found = 1 } END { exit !found }' "/proc/$hog/maps"
}

# expect_only_refaults RANGE: an empty one means anywhere.
expect_only_refaults() {
	expect reports "$(judge | without_refaults "$1" | grep -v ^accesses= || :)" ""
}

test_under_each_kind_of_batch() {
	start_hog
	for config in policy=batched policy=lazy "policy=lazy batch=tracked transport=ipi"; do
		configure "$config"
		echo 1 >"$R/reset"
		lose 1
		[ "$(total batched_unmaps)" -gt 0 ] || fail "nothing was batched under $config"
	done
	range=$(range_of_the_file)
	stop_hog
	expect_only_refaults "$range"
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
	range=$(range_of_the_file)
	stop_hog
	# Some of those policies have left the batch to the kernel.
	! kernel_batches || range=
	expect_only_refaults "$range"
}
