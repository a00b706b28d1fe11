# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What "make in-tree" does to a kernel's source. The kernel linux-built-in has the real thing.

# Its Makefile lacks the last newline, as a vendor's may.
before_test() {
	tree="$(mktemp -d)/a kernel"
	mkdir -p "$tree/drivers/misc" "$tree/arch/riscv/mm" "$tree/arch/riscv/include/asm"
	printf 'VERSION = 6\nPATCHLEVEL = 6\n' >"$tree/Makefile"
	printf 'obj-y += other/' >"$tree/drivers/misc/Makefile"
	echo endmenu >"$tree/drivers/misc/Kconfig"
	: >"$tree/arch/riscv/mm/tlbflush.c"
}

state() {
	find "$tree" -type f -exec stat -c '%n %s %y' {} + | sort
}

test_it_adds_a_copy_and_two_lines() {
	make -s in-tree KDIR="$tree"
	# shellcheck disable=SC2016 # make's variable
	expect Makefile "$(cat "$tree/drivers/misc/Makefile")" "$(printf '%s\n' 'obj-y += other/' 'obj-$(CONFIG_RVTLB) += rvtlb/')"
	expect Kconfig "$(cat "$tree/drivers/misc/Kconfig")" "$(printf '%s\n' endmenu 'source "drivers/misc/rvtlb/Kconfig"')"
	expect "other files" "$(state | grep -vc drivers/misc/rvtlb/)" 4
	for file in Kconfig $(packaging/sources); do
		cmp "$file" "$tree/drivers/misc/rvtlb/$file"
	done
}

test_a_second_run_changes_only_what_is_out_of_date() {
	make -s in-tree KDIR="$tree"
	before=$(state | grep -v main.c)
	echo old | tee "$tree/drivers/misc/rvtlb/module/main.c" >"$tree/drivers/misc/rvtlb/module/gone.c"
	make -s in-tree KDIR="$tree"
	expect files "$(state | grep -v main.c)" "$before"
	cmp module/main.c "$tree/drivers/misc/rvtlb/module/main.c"
}

# refuses PATTERN ARGUMENT...
refuses() {
	before=$(state)
	reason=$1
	shift
	expect_exit 2 "$reason" make -s in-tree "$@"
	expect files "$(state)" "$before"
}

test_a_wrong_tree_is_refused_and_left_alone() {
	refuses "Name the kernel's source*"
	refuses "KDIR=/no/such is no directory*" KDIR=/no/such
	refuses "*has no drivers/misc/Kconfig: give the kernel's source*" KDIR=/cache/stable/headers
	echo "cpumask_t tlb_stale_mask;" >"$tree/arch/riscv/include/asm/mmu.h"
	refuses "*tlb_stale_mask*" KDIR="$tree"
	printf 'VERSION = 5\nPATCHLEVEL = 15\n' >"$tree/Makefile"
	refuses "*6.1 or later, and this is 5.15*" KDIR="$tree"
}
