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
	# Direct reclaim takes some of them.
	lose 5
	stop_hog
	rmmod rvtlb
	judge >/tmp/reports || :
	expect_exit 0 "*judge: hart $(hart_of 1): stale load*changed: *by hart $(hart_of 2) *" \
		without_refaults </tmp/reports
}

# fails_case VARIANT CASE
fails_case() {
	load_variant "$1"
	configure policy=batched
	expect_exit 1 "STALE $2 *" taskset -c 0-3 stale 16 "$2"
	rmmod rvtlb
	# The judge may have seen it too.
	judge || :
}

test_verify_catches_shmem_that_skips_the_batch() {
	fails_case shmem-skips-the-batch refault-shared
}

test_verify_catches_a_munmap_that_skips_the_batch() {
	mount_disk
	fails_case munmap-skips-both-hooks pressure
}

# With swap the page would first come back from there, and shmem's hook would flush.
test_verify_catches_a_new_page_that_skips_the_batch() {
	swapoff /dev/ram0
	fails_case new-page-skips-the-batch refault-private
	swapon /dev/ram0
}
