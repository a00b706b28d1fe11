# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Who is interrupted for fence.i. One operation of jit maps three pages, and then asks for a flush.

before_test() {
	configure_defaults
	configure policy=lazy
}

test_the_kernels_own_are_counted_and_are_no_requests() {
	for config in policy=observe policy=eager "policy=lazy icache=stock"; do
		configure "$config"
		expect_counts 0 @jit icache_remote=4 icache_spared=0 requests=1
	done
	[ "$(info auto_transport)" = ipi ] || expect_counts 0 @jit firmware_fence_i=4
}

test_flushes_of_sleepers_are_deferred() {
	expect_counts 0 @jit icache_remote=0 icache_spared=12 firmware_fence_i=0
}

test_exactly_the_busy_hart_is_interrupted() {
	for transport in $(explicit transport); do
		configure "transport=$transport"
		expect_counts 1 @jit icache_remote=4 icache_spared=8 \
			"firmware_fence_i=$([ "$transport" = ipi ] && echo 0 || echo 4)"
	done
}

# That process may share the code, so the flush reaches it if the stock kernel's would.
test_new_pages_are_deferred_on_a_hart_that_runs_another_process() {
	only_with MEMCG
	calls=$(uses_asids && echo 1 || echo 0)
	taskset -c 2 sh -c ': >/tmp/spinning; while :; do :; done' &
	trap 'kill $!; rm /tmp/spinning' EXIT
	until [ -e /tmp/spinning ]; do usleep 10000; done
	expect_counts 0 @jit "icache_remote=$calls" "firmware_fence_i=$(kernel_uses_sbi && echo "$calls" || echo 0)"
}

# copy_calls CONFIG: for running a fresh copy of a program, on which module and firmware agree.
copy_calls() {
	local counts

	configure "$1"
	cp /usr/bin/busybox /tmp/true
	counts=$(provoke 0 '!/tmp/true' | tr ' ' '\n')
	rm /tmp/true
	expect "the firmware's count under $1" "$(echo "$counts" | sed -n 's/^firmware_fence_i=//p')" \
		"$(echo "$counts" | sed -n 's/^icache_remote=//p')"
	echo "$counts" | sed -n 's/^icache_remote=//p'
}

test_a_program_that_was_just_copied_interrupts_nobody() {
	only_with RISCV_PMU_SBI
	kernel_uses_sbi || skip "the firmware sees no IPIs"
	case $(uname -r) in
	6.[1-9].*) [ "$(copy_calls policy=observe)" -ge 20 ] || fail "few calls were counted" ;;
	esac
	expect "calls under lazy" "$(copy_calls policy=lazy)" 0
}

test_the_knob_is_idle_under_other_policies() {
	expect_exit 2 "*icache=stock does nothing under policy=eager*add a policy that uses it" \
		rvtlbctl ab lazy eager,icache=stock --workload jit
}

test_only_icache_lazy_cannot_do_without_its_hooks() {
	only_with KPROBES
	configure policy=stock
	rmmod rvtlb
	load policy=stock
	tell_helper "probe $(body_of flush_icache_mm)"
	trap 'tell_helper unprobe; rmmod rvtlb' EXIT
	configure policy=lazy icache=stock
	expect hooks "$(info flush_tlb_page) $(info flush_icache_mm)" "hooked unhooked"
	expect_refusal "$R/icache" lazy busy "a kprobe is in flush_icache_mm*"
}
