# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# No program can see that a flush was put off. soak.sh has a long run.

# shellcheck source=tests/guest/checking.sh
. /tests/checking.sh

# The module is loaded afresh, so that nothing which an earlier run did keeps it from batching.
check_data_under() {
	only_with SWAP
	unload
	load "policy=$1"
	check_data 12
	echo "# batched_unmaps=$(total batched_unmaps)" >/dev/console
	kernel_has PREEMPT_RT || [ "$(total batched_unmaps)" -gt 0 ] || fail "no page was batched"
}

test_memory_holds_what_was_written_under_batched() {
	check_data_under batched
}

test_memory_holds_what_was_written_under_lazy() {
	export RVTLB_SEED=$((${RVTLB_SEED:-1} + 1))
	check_data_under lazy
}
