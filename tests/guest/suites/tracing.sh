# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The function tracers share the hooked functions.

# Before 6.10 the graph tracer runs after our callback, and takes the replacement for the function.
TRACERS="function function_graph"
[ "$BACK_END" != callback ] || kernel_has DYNAMIC_FTRACE_WITH_ARGS || TRACERS="function"

# Both the tracer and the module see a flush.
expect_both_work() {
	: >"$TRACING/trace"
	expect_counts 3 "flush_tlb_range 7000 3000" req_range=1 firmware_minus_sbi=0
	grep -q flush_tlb_range "$TRACING/trace" || fail "the $1 tracer saw nothing"
}

start_tracer() {
	only_with FUNCTION_GRAPH_TRACER
	echo 'flush_tlb_* switch_mm' >"$TRACING/set_ftrace_filter"
	! present batch || echo 'arch_tlbbatch_*' >>"$TRACING/set_ftrace_filter"
	echo "$1" >"$TRACING/current_tracer"
	trap 'echo nop >"$TRACING/current_tracer"' EXIT
}

test_a_tracer_can_start_after_the_module() {
	for tracer in $TRACERS; do
		start_tracer "$tracer"
		expect_both_work "$tracer"
		configure policy=observe
		expect_counts 3 "flush_tlb_range 7000 3000" requests=1 "$(kernel_flush_count)"
		configure policy=batched
		echo nop >"$TRACING/current_tracer"
		expect_counts 3 "flush_tlb_range 7000 3000" by_address=1
	done
}

test_a_tracer_can_start_before_it_and_outlive_it() {
	for tracer in $TRACERS; do
		rmmod rvtlb
		start_tracer "$tracer"
		load policy=batched
		expect_both_work "$tracer"
		stale >/dev/null
	done
	rmmod rvtlb
	: >"$TRACING/trace"
	echo "flush_tlb_range 7000 3000" >"$HELPER"
	grep -q flush_tlb_range "$TRACING/trace" || fail "the tracer went with the module"
}

# Before 6.10, our callback is for a moment handed the tracer's frame in place of the registers.
test_hooks_come_and_go_under_a_tracer_while_flushes_run() {
	start_tracer function
	taskset -c 1 sh -c "while echo flush_tlb_page 7000 often >$HELPER; do :; done" &
	trap 'kill $!; echo nop >"$TRACING/current_tracer"' EXIT
	for _ in 1 2 3 4 5; do
		configure policy=stock
		configure policy=eager
	done
	kill -0 $! || fail "the flushes have ended"
	expect_both_work function
}

test_a_kprobe_on_ftraces_call_cannot_take_the_tracking_with_it() {
	rmmod rvtlb
	HOOKS=$BACK_END load
	trap 'rmmod rvtlb' EXIT
	probe_ftrace_site switch_mm
	configure policy=lazy
	defer_on_the_others
	echo unprobe >"$HELPER"
	make_visits
	[ "$(total catchups)" -ge 3 ] || fail "only $(total catchups) deferred flushes were run"
	pin_shell f
	expect_counts 0 "flush_tlb_page 7000" harts_interrupted=0 harts_spared=3
}
