# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Lockdown cannot be left, so this suite comes last in its guest.

test_under_lockdown_only_a_signed_module_loads_and_all_policies_work() {
	rmmod rvtlb
	mount -t securityfs none /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	! insmod /rvtlb.ko || fail "an unsigned module loads"
	insmod /signed.ko policy=lazy
	expect "the hook" "$(info switch_mm)" hooked
	rvtlbctl ab stock eager lazy --workload mprotect --rounds 1 --time 1 --json >/tmp/json
	expect policies "$(results policy)" "stock eager lazy"
	rmmod rvtlb
}
