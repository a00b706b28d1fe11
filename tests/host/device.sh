# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# An executable mapping of a device oopses Linux 6.12. That takes a guest of its own.

test_the_oops_is_in_the_kernels_own_code_under_lazy() {
	console=$(tests/harness/boot stable one-hart 300 "insmod /rvtlb.ko policy=lazy && device_code" </dev/null)
	expect_like "the fault" "$(echo "$console" | grep -m 1 ' epc : ')" "* epc : flush_icache_pte+*"
}
