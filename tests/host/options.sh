# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Each option that docs/kernels.md names is built with and without, or is refused by the build.
# The harness's own kernels have been built for, and cover most.

REFUSED="CONFIG_CFI=y CONFIG_LTO=y CONFIG_KALLSYMS=n"
# Only a patched kernel has the first: see probes.sh. The second is linux-built-in's own.
ELSEWHERE="CONFIG_RISCV_LAZY_TLB_FLUSH CONFIG_RVTLB"

# missing: each OPTION=y or OPTION=n that no kernel of the harness has.
missing() {
	grep -o 'CONFIG_[A-Z0-9_]*[A-Z0-9]' docs/kernels.md | sort -u | while read -r option; do
		case " $ELSEWHERE " in *" $option "*) continue ;; esac
		for kernel in $KERNELS; do
			grep -sx "$option=y" "/cache/$kernel/headers/.config" || echo "$option=n"
		done | sort -u >"$work/have"
		printf '%s\n' "$option=n" "$option=y" | grep -vxFf "$work/have" || :
	done
}

# wishes SETTING: what the configuration of linux-clang needs for that.
wishes() {
	case $1 in
	CONFIG_CFI=y) echo CONFIG_CFI_CLANG=y ;;
	CONFIG_LTO=y) printf '%s\n' CONFIG_LTO_NONE=n CONFIG_LTO_CLANG_THIN=y ;;
	CONFIG_KALLSYMS=n) printf 'CONFIG_%s\n' EXPERT=y KPROBES=n FTRACE=n KALLSYMS=n ;;
	*) printf '%s\n' CONFIG_EXPERT=y "$1" ;;
	esac
}

# prepare SETTING: the headers, in $work/built.
prepare() {
	# lld drops no dead code on riscv, and only clang has the other two.
	case $1 in
	CONFIG_CFI=y | CONFIG_LTO=y) export LLVM=1 ;;
	*) unset LLVM ;;
	esac
	export CROSS_COMPILE=riscv64-linux-gnu-
	rm -rf "$work/built"
	mkdir "$work/built"
	{ cat /cache/linux-clang/headers/.config && wishes "$1"; } >"$work/built/.config"
	make -s -j2 -C "$work/source" O="$work/built" ARCH=riscv olddefconfig modules_prepare >"$work/log" 2>&1 ||
		fail "$(cat "$work/log")"
	expect "${1%=*}" "$(grep -cE "^${1%=*}(_CLANG)?=y" "$work/built/.config" | sed 's/^0/n/; s/^[12]/y/')" "${1#*=}"
}

test_what_no_kernel_of_the_harness_has() {
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	cp -rs /cache/linux-built-in/headers "$work/source"
	find "$work/source" \( -name '*.[oa]' -o -name '.*.cmd' \) -delete
	make -s -C "$work/source" ARCH=riscv mrproper
	tests/wrong/copy "$work/rvtlb" ""
	cp -r Makefile packaging "$work/rvtlb"
	install -D -t "$work/rvtlb/debugfs-ui/rvtlbctl" debugfs-ui/rvtlbctl/flags.mk
	install -D -t "$work/rvtlb/tests/kernels" tests/kernels/list

	settings=$(missing)
	for setting in $REFUSED; do
		expect_like "what is left to try" " $(echo "$settings" | xargs) " "* $setting *"
	done
	for setting in $settings; do
		prepare "$setting"
		set -- make -s -j2 ARCH=riscv KCFLAGS=-Werror KBUILD_MODPOST_WARN=1 O="$work/built"
		case " $REFUSED " in
		*" $setting "*)
			expect_exit 2 "*rvtlb needs a kernel with*${setting%=*}*" "$@" -C "$work/rvtlb" KDIR="$work/source" modules
			expect_exit 2 "*rvtlb needs a kernel with*${setting%=*}*" "$@" -C "$work/source" M="$work/rvtlb" modules
			;;
		*) "$@" -C "$work/rvtlb" KDIR="$work/source" modules >"$work/log" 2>&1 || fail "$setting: $(cat "$work/log")" ;;
		esac
	done
}
