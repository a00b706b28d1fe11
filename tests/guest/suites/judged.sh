# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The judge has nothing to report of the kernel, nor of the policy that leaves out most.

# shellcheck source=tests/guest/judging.sh
. /tests/judging.sh

test_the_kernel_with_no_module() {
	rmmod rvtlb
	reserve_huge_pages
	expect_no_report "no module" stale
}

test_lazy_with_tracked_batches() {
	local batch=

	[ "$DEFAULT" != batched ] || batch=" batch=tracked"
	expect_no_report_under "policy=lazy icache=lazy transport=ipi$batch"
}
