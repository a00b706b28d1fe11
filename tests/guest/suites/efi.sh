# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# An EFI call runs in a kernel thread, on page tables of its own, and so has to end a hart's parking.

test_variables_are_read_on_harts_that_park() {
	local before

	insmod /efivarfs.ko
	mount -t efivarfs none /sys/firmware/efi/efivars
	before=$(cat /sys/firmware/efi/efivars/Lang* /sys/firmware/efi/efivars/PlatformLang* | md5sum)
	[ "$before" != "$(md5sum </dev/null)" ] || fail "there are no variables"
	configure policy=lazy
	for hart in 0 1 2 3 0 1 2 3; do
		expect variables "$(taskset -c $hart cat /sys/firmware/efi/efivars/Lang* \
			/sys/firmware/efi/efivars/PlatformLang* | md5sum)" "$before"
		expect_counts 0 flush_tlb_mm local=1 harts_spared=3
	done
	stale 1 tables
}
