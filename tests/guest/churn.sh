# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Work that changes the kernel's own mappings and code. Each is a script for "sh -c".

export CYCLE_MODULES='for _ in 1 2 3 4 5; do insmod /empty.ko && rmmod empty || exit; done'

# A kworker frees each filter, the last of them after the script has ended.
export CHURN_FILTERS='filters 5'

turn_jit_on() {
	only_with SECCOMP_FILTER
	only_with BPF_JIT
	echo 1 >/proc/sys/net/core/bpf_jit_enable
}

# received_by FIRST LAST SCRIPT: into /tmp/json. The script runs on the first hart.
received_by() {
	only_with RISCV_PMU_SBI
	kernel_uses_sbi || skip "the firmware sees no IPIs"
	taskset -c 0 received "$1" "$2" sh -c "$3" >/tmp/json
}

# spin_on CPU: in user mode, with no system call, until the test ends.
spin_on() {
	rm -f /tmp/spinning
	taskset -c "$1" sh -c ': >/tmp/spinning; while :; do :; done' &
	await test -e /tmp/spinning
}
