# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Under lazy, no hart runs code from before a riscv_flush_icache(). See lazy/rewrite.c.

before_test() {
	configure_defaults
	configure policy=lazy
}

# Without ASIDs the stock kernel does not reach the other process's hart either.
test_another_process_runs_code_that_was_changed_in_place() {
	only_with_asids
	for policy in stock lazy; do
		configure policy=$policy
		rewrite shared-spinning 5
		rewrite shared-asleep 5
		expect_exit 0 "accesses=*" judge
	done
}

test_a_local_flush_follows_its_thread() {
	rewrite local 5
	expect_exit 0 "accesses=*" judge
}

test_even_while_another_thread_calls_the_prctl() {
	grep -q ' riscv_set_icache_flush_ctx$' /proc/kallsyms || skip "this kernel has no icache prctl"
	rewrite prctl 150
	expect_exit 0 "accesses=*" judge
}
