# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Modules that were built with the headers of another build: see tests/wrong/shifts.

before_test() { :; }

test_each_is_refused_by_the_name_of_the_field_that_has_moved() {
	for module in /variants/shifted-*.ko; do
		field=$(basename "$module" .ko)
		kernel_is_quiet
		! insmod "$module" || fail "$module loads"
		expect_like "$module" "$(dmesg | sed -n 's/.*rvtlb: not loaded: //p' | uniq)" \
			"*${field#shifted-}* is not where rvtlb's headers say: *"
	done
	load
	rmmod rvtlb
}
