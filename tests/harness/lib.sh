# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What every harness script shares: where things are, and how to speak.

set -euo pipefail
export LC_ALL=C

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export HARNESS=$TOP/tests/harness
export BUILD=$TOP/build
export CACHE=${RVTLB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rvtlb}
# Not every shell expands the tilde in "make KERNEL=~/linux".
[[ ${RVTLB_KERNEL:-} != \~/* ]] || RVTLB_KERNEL=$HOME${RVTLB_KERNEL#\~}
[[ ${RVTLB_SHARE:-} != \~/* ]] || RVTLB_SHARE=$HOME${RVTLB_SHARE#\~}

say() {
	printf '==> %s\n' "$*" >&2
}

die() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 1
}

# quietly LOG COMMAND...: keep the output in LOG, and show its end on failure.
quietly() {
	local log=$1
	shift
	"$@" >"$log" 2>&1 && return
	tail -n 30 "$log" >&2
	die "$1 failed; the whole output is in $log"
}

# kernel_files KERNEL: the folder with its Image, headers and release. "own" is the user's tree.
kernel_files() {
	[ "$1" = own ] && echo /own || echo "$CACHE/$1"
}

# kernel_has KERNEL OPTION
kernel_has() {
	grep -qx "CONFIG_$2=y" "$(kernel_files "$1")/headers/.config"
}

# kbuild KERNEL DIR [ARGUMENT...]: build the module in DIR. A vendor's headers may have warnings.
kbuild() {
	local strict=-Werror llvm=

	[ "$1" != own ] || strict=
	! kernel_has "$1" CC_IS_CLANG || llvm=1
	quietly "$2.log" make -j"$(nproc)" -C "$(kernel_files "$1")/headers" M="$2" ARCH=riscv \
		CROSS_COMPILE=riscv64-linux-gnu- LLVM=$llvm KCFLAGS="-g0 $strict" "${@:3}" modules
}

# rows FILE: a table without its comments and blank lines.
rows() {
	grep -Ev '^(#|$)' "$1"
}
