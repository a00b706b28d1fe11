# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# With no module loaded, doctor names what is in the way. See also agreement.sh.

before_test() {
	[ ! -d "$PARAMS" ] || rmmod rvtlb
	trap '[ ! -d "$PARAMS" ] || rmmod rvtlb' EXIT
}

HEADERS=/lib/modules/$(uname -r)/build

# The test may change the headers, and the built module, which is /tmp/rvtlb.ko.
as_after_make() {
	cd /tmp || exit
	cp -r "$HEADERS" headers
	cp /rvtlb.ko .
	trap 'rm -r "$HEADERS" rvtlb.ko; mv headers "$HEADERS"; [ ! -d "$PARAMS" ] || rmmod rvtlb' EXIT
}

# spoil_version SYMBOL: in __versions, its name follows the upper half of a long.
spoil_version() {
	local at

	at=$(strings -t d /rvtlb.ko | awk -v name="$1" '$2 == name && $1 % 8 == 0 { print $1 }')
	cp /rvtlb.ko .
	for each in $at; do
		[ "$(od -An -tx4 -j $((each - 4)) -N4 /rvtlb.ko)" != " 00000000" ] ||
			printf oops | dd of=rvtlb.ko bs=1 seek=$((each - 8)) conv=notrunc 2>/dev/null
	done
	! cmp -s /rvtlb.ko rvtlb.ko || fail "the module has no version for $1"
}

test_it_takes_another_release_only_if_the_kernel_does() {
	as_after_make
	expect_exit 0 "*insmod  *yes*setup *built  *yes*" rvtlbctl doctor
	sed "s/vermagic=[0-9]/vermagic=9/" /rvtlb.ko >rvtlb.ko
	if kernel_has MODVERSIONS; then
		insmod rvtlb.ko policy=stock
		rmmod rvtlb
		expect_exit 0 "*insmod  *yes*setup *built  *yes*" rvtlbctl doctor
	else
		! insmod rvtlb.ko || fail "it loads"
		expect_exit 1 "*insmod  *no: ./rvtlb.ko is for Linux 9.*, not $(uname -r): *make*" rvtlbctl doctor
	fi
}

test_it_names_a_symbol_of_another_version() {
	only_with MODVERSIONS
	as_after_make
	for symbol in module_layout sprint_symbol; do
		spoil_version $symbol
		! insmod rvtlb.ko || fail "it loads with a wrong $symbol"
		expect_exit 1 "*insmod  *no: ./rvtlb.ko has another version of $symbol than*" rvtlbctl doctor
	done
}

test_it_trusts_only_the_symbol_versions_of_the_running_build() {
	only_with MODVERSIONS
	as_after_make
	spoil_version module_layout
	sed -i 's/#[0-9]/#0/' "$HEADERS/include/generated/utsversion.h"
	expect_exit 0 "*insmod  *unknown: *install*headers*built  *unknown: *" rvtlbctl doctor
	cp /rvtlb.ko .
	cp -r headers/include "$HEADERS"
	head -c 100 headers/Module.symvers >"$HEADERS/Module.symvers"
	expect_exit 0 '*"insmod", "works": true, "reason": null, "unknown": "*Module.symvers*' \
		rvtlbctl doctor --json
}

test_it_names_a_file_that_is_cut_short_or_no_module() {
	as_after_make
	for size in 0 63 $(($(wc -c </rvtlb.ko) - 1)); do
		head -c $size /rvtlb.ko >rvtlb.ko
		expect_exit 1 "*insmod  *no: ./rvtlb.ko is cut short, or no *module*" rvtlbctl doctor
	done
}

test_it_names_a_module_that_was_built_for_another_kernel() {
	as_after_make
	sed '/vermagic=/{s/ preempt / xxxxxxx /; t; s/ mod_unload / preempt    /}' /rvtlb.ko >rvtlb.ko
	expect_exit 1 "*insmod  *no: ./rvtlb.ko is for a kernel with* CONFIG_PREEMPT, unlike*" rvtlbctl doctor
	! insmod rvtlb.ko || fail "it loads all the same"
}

test_it_refuses_a_kernel_that_defers_flushes_itself() {
	as_after_make
	mkdir -p "$HEADERS/arch/riscv/include/asm"
	echo "cpumask_t tlb_stale_mask;" >"$HEADERS/arch/riscv/include/asm/mmu.h"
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
