# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The module was loaded under lazy as the first act of init, before anything was mounted.

before_test() { :; }

test_it_has_its_files_and_has_deferred_flushes_since_boot() {
	expect policy "$(cat "$R/policy")" "stock observe eager batched [lazy]"
	[ "$(total parks)" -gt 0 ] || fail "no hart has parked"
	expect_counts 0 "flush_tlb_page 7000" harts_spared=3
	stale 1 mprotect
}
