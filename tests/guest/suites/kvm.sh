# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A hart parks between the runs of a KVM guest. See tool/vm.c.

test_a_guest_sees_each_new_page() {
	insmod /kvm.ko
	configure policy=lazy
	echo 1 >"$R/reset"
	vm 50
	[ "$(total parks)" -ge 50 ] || fail "harts parked only $(total parks) times"
	rmmod kvm
}
