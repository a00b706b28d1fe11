# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# With no module loaded, doctor names what is in the way. See also agreement.sh.

before_test() {
	[ ! -d "$PARAMS" ] || rmmod rvtlb
	trap '[ ! -d "$PARAMS" ] || rmmod rvtlb' EXIT
}

test_it_names_a_module_that_was_built_for_another_kernel() {
	cd / || exit
	expect_exit 0 "*setup *built  *yes*" rvtlbctl doctor
	cd /tmp || exit
	sed "s/vermagic=[0-9]/vermagic=9/" /rvtlb.ko >rvtlb.ko
	trap 'rm /tmp/rvtlb.ko' EXIT
	expect_exit 1 "*insmod  *no: ./rvtlb.ko is for Linux 9.*, not $(uname -r): *make*" rvtlbctl doctor
	sed '/vermagic=/{s/ preempt / xxxxxxx /; t; s/ mod_unload / preempt    /}' /rvtlb.ko >rvtlb.ko
	expect_exit 1 "*insmod  *no: ./rvtlb.ko is for a kernel with* CONFIG_PREEMPT, unlike*" rvtlbctl doctor
	! insmod rvtlb.ko || fail "it loads all the same"
}

test_it_refuses_a_kernel_that_defers_flushes_itself() {
	local headers

	headers=/lib/modules/$(uname -r)/build/arch/riscv/include/asm
	mkdir -p "$headers"
	trap 'rm -r /lib/modules' EXIT
	echo "cpumask_t tlb_stale_mask;" >"$headers/mmu.h"
	expect_exit 1 "*insmod  *no: this kernel defers flushes itself*" rvtlbctl doctor
}

# With no module to ask, the boot log tells which firmware this is.
test_under_kvm_the_firmware_has_no_counts() {
	only_with RISCV_PMU_SBI
	expect_exit 0 "*counters  *yes*" rvtlbctl doctor
	expect_exit 0 "*sbi_calls*" rvtlbctl stats
	kernel_is_quiet
	echo "SBI implementation ID=0x3 Version=0x60c00" >/dev/kmsg
	expect_exit 0 "*counters  *no: KVM does not count*" rvtlbctl doctor
	expect_exit 0 '*"sbi_calls_per_op": null*' \
		taskset 1 rvtlbctl run --rounds 1 --time 1 --json --workload mprotect:siblings=none
}
