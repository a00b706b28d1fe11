# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The recogniser, on the copies of update_mmu_cache_range() that compilers really make.

before_test() {
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
}

pgtable_h() {
	find "/cache/$1/" -path '*/riscv/include/asm/pgtable.h' -exec cat {} +
}

# Since 7.3 the function looks for the ASID.
signature() {
	if pgtable_h "$1" | sed -n '/void update_mmu_cache_range/,/^}/p' | grep -q asid; then
		echo "(mm, address, nr)"
	else
		echo "(address, nr)"
	fi
}

# "NAME OFFSET SIZE" in the kernel's Image. Only a running kernel tells its symbols, and
# _start not without CONFIG_KALLSYMS_ALL: the Image begins at the 2 MiB boundary before _stext.
find_copies() {
	tests/harness/boot "$1" one-hart 300 "grep -A1 -e ' _stext$' -e ' update_mmu_cache_range' /proc/kallsyms" \
		</dev/null | tr -d '\r' | grep '^ffffffff' | while read -r address _ name; do
		address=$((0x${address#ffffffff}))
		[ "$name" != _stext ] || base=$((address & ~0x1fffff))
		case ${last:-} in
		update_mmu_cache_range*) echo "$last $((start - base)) $((address - start))" ;;
		esac
		last=$name start=$address
	done
}

test_the_copies_in_each_kernels_image() {
	taken=0
	for kernel in $KERNELS; do
		find_copies "$kernel" >"$work/copies"
		while read -r name offset size; do
			dd if="/cache/$kernel/Image" of="$work/code" bs=1 skip="$offset" count="$size" status=none
			expected=$(signature "$kernel")
			case $kernel/$name in
			*constprop*) expected="it *" ;;
			linux-debug/*) expected="it *" ;; # KASAN checks its loads
			*) taken=$((taken + 1)) ;;
			esac
			expect_like "$kernel's $name" "$(build/host/recognise "$work/code")" "$expected"
		done <"$work/copies"
	done
	[ $taken -ge 2 ] || fail "only $taken copies were found"
}

test_each_kernels_source_at_two_levels_of_optimisation() {
	for kernel in $KERNELS; do
		pgtable_h "$kernel" | grep -q update_mmu_cache_range || continue
		uses_mm=$(signature "$kernel" | sed -n 's/(mm.*/-DUSES_MM/p')
		for level in 2 s; do
			rm -rf "${work:?}"/*
			cp tests/host/copy/* "$work"
			make -s -C "/cache/$kernel/headers" M="$work" ARCH=riscv \
				CROSS_COMPILE=riscv64-linux-gnu- KCFLAGS="-O$level $uses_mm" copy.o
			riscv64-linux-gnu-objcopy -O binary -j .text "$work/copy.o" "$work/code"
			expect "$kernel at -O$level" "$(build/host/recognise "$work/code")" \
				"$(signature "$kernel")"
		done
	done
}
