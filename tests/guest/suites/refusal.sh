# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A variant of the module that sees a kernel which it has to refuse.

before_test() { :; }

test_the_cause_is_named() {
	case $VARIANT in
	missing-function) expect_no_load "the kernel has no function flush_tlb_range()" ;;
	label-in-the-way)
		expect_no_load "cannot move the start of *(): a jump label is in the way, at +0x*" \
			hooks=patch policy=lazy
		;;
	*) fail "nothing is known of $VARIANT" ;;
	esac
}
