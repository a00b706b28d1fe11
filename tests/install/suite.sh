# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Both ways of installing, in a Debian riscv64 guest that has no checkout.

after_test() {
	! dmesg -c | grep -E 'WARNING|BUG|Oops'
}

expect_not_loaded() {
	[ ! -e /sys/module/rvtlb ] || fail "the module is loaded"
}

# expect_ab RVTLBCTL
expect_ab() {
	expect_exit 0 "*lazy: policy=lazy*stock *baseline*lazy *" \
		"$1" ab stock lazy --workload mprotect --rounds 4
}

expect_gone() {
	expect "files left" "$(find /usr /var/lib/dkms -name '*rvtlb*')" ""
	! modprobe rvtlb || fail "modprobe still finds it"
}

# expect_options_to_load LINE
expect_options_to_load() {
	echo "options rvtlb $1" >/etc/modprobe.d/rvtlb.conf
	modprobe rvtlb
	expect_like "the settings" "$(cat /sys/kernel/debug/rvtlb/config)" "$1*"
	expect "the loaded version" "$(cat /sys/module/rvtlb/version)" "$version"
	rmmod rvtlb
}

test_the_packages_as_an_upgrade_of_the_last_release() {
	version=$(dpkg-deb --field /given/rvtlb-dkms_*.deb Version)
	mkdir -p /etc/modprobe.d
	dpkg -i /given/last-release/*.deb
	modprobe rvtlb policy=lazy threshold=8 park=off
	saved=$(cat /sys/kernel/debug/rvtlb/config)
	rmmod rvtlb

	dpkg -i /given/*.deb
	expect_not_loaded
	expect_like "what DKMS has" "$(dkms status)" "rvtlb/$version, *: installed"
	expect "the old sources" "$(echo /usr/src/rvtlb-*)" "/usr/src/rvtlb-$version"
	expect_exit 0 "rvtlbctl $version" rvtlbctl --version
	expect_exit 0 "*insmod *yes*headers *yes*" rvtlbctl doctor
	# Format 2, and format 1, which ended before park.
	expect_options_to_load "$saved"
	expect_options_to_load "${saved% park=*}"

	cp /usr/share/doc/rvtlbctl/examples/rvtlb.conf /etc/modprobe.d
	modprobe rvtlb
	expect "the example's policies" "$(cat /sys/kernel/debug/rvtlb/policy)" "stock [observe]"
	rmmod rvtlb
	sed -i '/^options/d; s/^#options/options/' /etc/modprobe.d/rvtlb.conf
	modprobe rvtlb
	expect "its other line's" "$(cat /sys/module/rvtlb/parameters/policy)" lazy
	expect_ab rvtlbctl
	rmmod rvtlb
	rm /etc/modprobe.d/rvtlb.conf

	dpkg --purge rvtlb-dkms rvtlbctl
	expect_gone
}

test_a_clone_with_plain_make() {
	git clone /given/rvtlb.bundle /root/checkout
	cd /root/checkout || exit
	MAKEFLAGS=-j2 make
	insmod rvtlb.ko
	expect_ab ./rvtlbctl
	rmmod rvtlb

	make install install-dkms
	expect_not_loaded
	modprobe rvtlb
	expect_ab /usr/local/sbin/rvtlbctl
	rmmod rvtlb

	dkms add /usr/src/rvtlb-*
	expect_exit 2 "*dkms remove rvtlb/*" make uninstall
	dkms remove "$(dkms status | cut -d: -f1)" --all
	make uninstall
	expect_gone
}
