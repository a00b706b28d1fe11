# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Who is interrupted for fence.i. One operation of jit maps three pages, and then asks for a flush.

# On the oldest kernels a new page is flushed on every hart, by flush_icache_all().
before_test() {
	configure_defaults
	flushes=4
	grep -q '^6\.[1-9]\.' /proc/sys/kernel/osrelease && flushes=1
	configure policy=lazy icache=lazy
}

test_the_kernels_own_are_counted_and_are_no_requests() {
	for config in policy=observe "policy=eager icache=lazy" "policy=lazy icache=stock"; do
		configure "$config"
		expect_counts 0 @jit icache_remote="$flushes" icache_spared=0 requests=1
	done
	[ "$(info auto_transport)" = ipi ] || expect_counts 0 @jit firmware_fence_i=4
}

test_sleepers_are_spared() {
	expect_counts 0 @jit icache_remote=0 icache_spared=$((3 * flushes)) firmware_fence_i=$((4 - flushes))
}

test_exactly_the_busy_hart_is_interrupted() {
	for transport in $(explicit transport); do
		configure "transport=$transport"
		calls=$((4 - flushes))
		[ "$transport" = ipi ] || calls=4
		expect_counts 1 @jit icache_remote="$flushes" icache_spared=$((2 * flushes)) firmware_fence_i=$calls
	done
}

test_another_process_is_interrupted_only_for_pages_that_it_might_share() {
	only_with_asids
	taskset -c 2 sh -c ': >/tmp/spinning; while :; do :; done' &
	trap 'kill $!; rm /tmp/spinning' EXIT
	until [ -e /tmp/spinning ]; do usleep 10000; done
	expect_counts 0 @jit icache_remote=$((flushes - 1)) icache_spared=$((2 * flushes + 1))
}

test_the_knob_is_idle_under_other_policies() {
	expect_exit 2 "*icache=stock does nothing under policy=eager*add a policy that uses it" \
		rvtlbctl ab lazy eager,icache=stock --workload jit
}

test_only_icache_lazy_cannot_do_without_its_hook() {
	only_with KPROBES
	[ "$HOOKS" != kprobes ] || skip "kprobes can share the function"
	configure policy=stock
	rmmod rvtlb
	load policy=stock
	tell_helper "probe $(body_of flush_icache_mm)"
	trap 'tell_helper unprobe; rmmod rvtlb' EXIT
	configure policy=lazy
	expect hooks "$(info flush_tlb_page) $(info flush_icache_mm)" "hooked unhooked"
	expect_refusal "$R/icache" lazy busy "a kprobe is in flush_icache_mm*"
}
