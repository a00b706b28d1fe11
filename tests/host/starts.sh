# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The mover, on the start of each function that rvtlb hooks, as it is in a running kernel.

test_each_moves_from_under_a_jump_and_a_kprobe() {
	functions=$(mktemp)
	for kernel in $KERNELS; do
		config=/cache/$kernel/headers/.config
		[ "$kernel" != own ] || config=/own/headers/.config
		grep -qx CONFIG_MODULES=y "$config" || continue
		tests/harness/boot "$kernel" one-hart 300 "insmod /helper.ko; cat /proc/rvtlb_functions" </dev/null |
			tr -d '\r' | grep -E '^[a-z_]+ ffffffff[0-9a-f]+ [0-9a-f]+$' >"$functions"
		[ "$(wc -l <"$functions")" -ge 6 ] || fail "$kernel has only: $(cat "$functions")"

		while read -r name address bytes; do
			# rvtlb can do without these. With no frame pointers, they may start with a call.
			case $name in patch_text_*) grep -qx CONFIG_FRAME_POINTER=y "$config" || continue ;; esac
			for cover in $((${#bytes} < 16 ? 4 : 8)) 1; do
				expect_like "$kernel's $name" "$(build/host/mover $cover "$address" "$bytes")" "moved *"
			done
		done <"$functions"
	done
}
