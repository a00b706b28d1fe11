# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A hart parks between the runs of a KVM guest, while modules come and go. See tool/vm.c.

# shellcheck source=tests/guest/churn.sh
. /tests/churn.sh

test_a_guest_sees_each_new_page() {
	insmod /kvm.ko
	configure policy=lazy
	echo 1 >"$R/reset"
	taskset -c 2 sh -c "while [ -d /sys/module/kvm ]; do $CYCLE_MODULES; done" &
	vm 50
	[ "$(total parks)" -ge 50 ] || fail "harts parked only $(total parks) times"
	rmmod kvm
	wait $!
}
