# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A guest catches the module's batch when it ends too late. tests/host/wrong.sh has every point.

# shellcheck source=tests/guest/variants.sh
. /tests/variants.sh
# shellcheck source=tests/guest/pressure.sh
. /tests/pressure.sh

test_the_judge_catches_kswapd_freeing_pages_before_their_flush() {
	load_variant freed-before-the-flush
	start_hog
	configure policy=batched
	lose 2
	stop_hog
	rmmod rvtlb
	expect_exit 1 "*judge: hart $(hart_of 1): stale load*changed: *by hart $(hart_of 2) *" judge
}

# misses_refault VARIANT CASE
misses_refault() {
	load_variant "$1"
	configure policy=batched
	expect_exit 1 "*STALE refault-$2 *" taskset -c 0-3 stale 4 refault
	rmmod rvtlb
	expect_exit 1 "*replaced: *" judge
}

test_both_catch_a_new_page_that_skips_the_batch() {
	misses_refault new-page-skips-the-batch private
}

test_both_catch_shmem_that_skips_the_batch() {
	misses_refault shmem-skips-the-batch shared
}

test_verify_catches_a_munmap_that_skips_the_batch() {
	load_variant munmap-skips-the-batch
	configure policy=batched
	expect_exit 1 "STALE pressure *" taskset -c 0-3 stale 16 pressure
	rmmod rvtlb
	# The judge may have seen it too.
	judge || :
}
