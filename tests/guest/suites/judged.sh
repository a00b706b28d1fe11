# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The judge has nothing to report of the kernel, nor of the policy that leaves out most.

# shellcheck source=tests/guest/judging.sh
. /tests/judging.sh

test_the_kernel_with_no_module() {
	unload
	reserve_huge_pages
	# shellcheck disable=SC2046 # a word or none
	expect_no_report "no module" stale $(refault_excuse)
}

test_lazy_with_tracked_batches() {
	expect_no_report_under policy=lazy transport=ipi batch=tracked
}

# with_flushes_deferred STEP...: four processes first defer a range or a full flush on hart 1.
with_flushes_deferred() {
	only_with MODULES
	for config in park=on,threshold=64 park=off,threshold=0; do
		configure policy=lazy $config
		reuse 1 4 1 mprotect -- "$@"
		expect_exit 0 "accesses=*" judge
	done
}

# Each round's processes get the ASIDs of the round before.
test_asids_roll_over_and_are_used_again_with_flushes_deferred() {
	only_with_asids
	only_with KALLSYMS_ALL
	with_flushes_deferred roll_over
}

test_a_hart_goes_and_comes_with_flushes_deferred() {
	only_with HOTPLUG_CPU
	# Under stock too: cpuhp/N is left runnable while its hart sleeps, until anything interrupts that.
	case $(uname -r) in
	6.[6-8].*) skip "this kernel can hang as a hart comes online" ;;
	esac
	with_flushes_deferred replug
}

test_the_hooks_go_and_come_with_flushes_deferred() {
	with_flushes_deferred "=policy=stock" "=policy=lazy"
}

test_each_policy_that_flushes_cures_the_kernels_fault_with_refaults() {
	only_with_kernels_batch
	only_with SWAP
	configure policy=stock
	stale -k 1 refault
	expect_exit 1 "*stale load*replaced: *" judge
	for policy in $(flushing_policies); do
		configure "policy=$policy"
		stale 1 refault
		expect_exit 0 "accesses=*" judge
	done
}

# Once for a witness that sleeps, and once for one that spins.
test_lazy_cures_the_kernels_fault_with_shared_code() {
	case $(uname -r) in
	6.[1-9].*) skip "this kernel interrupts every hart for a new page of code" ;;
	esac
	for config in policy=stock "policy=lazy icache=stock"; do
		configure "$config"
		for witness in asleep spinning; do
			stale 1 "shared-code small $witness"
			expect_exit 1 "*stale instruction at 0x*7c0*" judge
		done
	done
	configure icache=lazy
	stale 4 shared-code
	expect_exit 0 "accesses=*" judge
}
