# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlb is built in, and the command line has asked for lazy with a fence that this CPU lacks.

before_test() { :; }

test_the_kernel_boots_under_stock_and_says_why() {
	expect_like log "$(dmesg)" "*rvtlb: starting under policy=stock: *lacks Svinval*"
	expect_like config "$(cat "$R/config")" "policy=stock *fence=auto *"
	expect_like last_error "$(info last_error)" "*lacks Svinval"
	expect hooks "$(grep ' hooked$' "$R/info" || :)" ""
}

test_a_policy_can_still_be_set() {
	rvtlbctl set lazy
	expect switch_mm "$(info switch_mm)" hooked
}
