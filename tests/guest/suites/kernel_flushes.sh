# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Under lazy, idle harts are left out of most flushes of the kernel's own addresses and code.

# shellcheck source=tests/guest/churn.sh
. /tests/churn.sh
# shellcheck source=tests/guest/explaining.sh
. /tests/explaining.sh

# Each filter's pack of code, of 2 MiB or more, is freed before the next filter could share it.
# shellcheck disable=SC2016 # the script's own shell expands it
ONE_BY_ONE='used() { while read -r name size _; do [ $name != VmallocUsed: ] || kib=$size; done </proc/meminfo; }
	used; limit=$((kib + 1024))
	for _ in 1 2 3 4; do
		filters 1 || exit
		while used && [ $kib -gt $limit ]; do usleep 20000; done
	done'

# received_under CONFIG SCRIPT: how many fences the other harts get.
received_under() {
	configure "$1"
	tell_helper settle
	received_by 1 $((HARTS - 1)) "$2"
	results all
}

# expect_a_tenth SCRIPT
expect_a_tenth() {
	local lazy all config

	# This also maps the programs' code, which takes a fence.i the first time.
	received_by 0 0 "$1"
	lazy=$(received_under policy=lazy "$1")
	for config in kernel_flushes=stock policy=stock; do
		all=$(received_under $config "$1")
		[ "$all" -ge $((20 * (HARTS - 1))) ] || fail "only $all fences under $config"
		[ $((10 * lazy)) -le "$all" ] || fail "$lazy fences under lazy, and $all under $config"
		expect "its hook" "$(info ct_kernel_enter_state)" unhooked
	done
}

test_modules_come_and_go_with_a_tenth_of_the_fences() {
	expect_a_tenth "$CYCLE_MODULES"
}

test_so_do_seccomp_filters() {
	turn_jit_on
	expect_a_tenth "$ONE_BY_ONE"
}

test_a_hart_that_is_busy_is_interrupted() {
	configure policy=lazy
	spin_on 1
	received_by 1 1 "$CYCLE_MODULES"
	[ "$(results flushes)" -ge 20 ] || fail "$(cat /tmp/json)"
	[ "$(results fence_i)" -ge 5 ] || fail "$(cat /tmp/json)"
}

test_every_hart_hears_of_a_freed_table() {
	only_with HAVE_ARCH_HUGE_VMAP
	configure policy=lazy
	tell_helper kernel_page map
	expect_counts 0 "kernel_page unlink" req_kernel=1 harts_interrupted=$((HARTS - 1)) harts_spared=0
	tell_helper kernel_page free
}

test_and_of_a_patch_of_live_text() {
	only_with JUMP_LABEL
	for policy in observe lazy; do
		configure policy=$policy
		expect_counts 0 patch_text icache_remote=2 icache_spared=0
	done
}

# expect_detail DETAIL KEY: some row of the origin "kernel" has that detail, and that count above 0.
expect_detail() {
	grep -qE "\"origin\": \"kernel\", \"detail\": \"$1\"[^}]*\"$2\": [1-9]" /tmp/json ||
		fail "no $2 of $1 in $(cat /tmp/json)"
}

test_explain_names_the_kernels_caller() {
	configure policy=observe
	rvtlbctl explain --cpu 2 --json -- taskset -c 0 sh -c "$CYCLE_MODULES
		for action in map free purge; do echo kernel_page \$action >$HELPER; done
		echo patch_text >$HELPER" >/tmp/json
	expect_detail module harts_interrupted
	expect_detail module icache_remote
	expect_detail module harts_sparable
	expect_detail vfree harts_interrupted
	! kernel_has JUMP_LABEL || expect_detail text-patch icache_remote
	[ "$(row name rmmod harts_interrupted)" -gt 0 ] || fail "rmmod is no sender"
}

test_also_when_a_kworker_frees_a_filter() {
	turn_jit_on
	configure policy=observe
	rvtlbctl explain --cpu 2 --json -- taskset -c 0 sh -c "$ONE_BY_ONE" >/tmp/json
	expect_like senders "$(results name)" "*kworker*"
	expect_like details "$(results detail)" "BPF*"
	expect_detail BPF icache_remote
}

test_explain_says_when_others_have_interrupted_a_process() {
	configure policy=observe
	spin_on 1
	taskset -c 2 rvtlbctl explain --pid $! --time 5min --json >/tmp/json &
	await is_counting $!
	taskset -c 0 sh -c "for _ in \$(seq 100); do echo flush_tlb_all >$HELPER; done"
	kill -INT $!
	wait $!
	# Some may find a kernel thread on its hart, as after each tick with PREEMPT_RT.
	[ "$(row name sh harts_interrupted)" -ge 50 ] || fail "$(cat /tmp/json)"
	expect_like conclusion "$(cat /tmp/json)" "*It made no flush. Other processes interrupted its harts*"
}

test_top_shows_what_each_hart_has_received() {
	configure policy=eager
	taskset -c 0 sh -c "while :; do echo flush_tlb_all >$HELPER; done" &
	rvtlbctl top --json --count 1 --interval 0.5 >/tmp/json
	# shellcheck disable=SC2046 # words
	set -- $(rounded received)
	for other in "$2" "$3" "$4"; do
		[ $((10 * $1)) -lt "$other" ] || fail "received: $*"
	done
}

test_explain_refuses_a_cpu_that_is_not_there() {
	expect_exit 1 "*--cpu $HARTS: the CPUs are 0 to $((HARTS - 1))" rvtlbctl explain --cpu "$HARTS"
	expect_exit 2 "*either --pid or --cpu*" rvtlbctl explain --cpu 1 --pid 1
	expect_exit 2 "*--cpu takes one CPU*" rvtlbctl explain --cpu 1 --cpu 2
	expect_exit 2 '*--cpu*"1-3"*' rvtlbctl explain --cpu 1-3
}

test_a_filter_on_the_tracepoints_harts_works_or_is_refused() {
	local filter

	only_with EVENT_TRACING
	for filter in 'harts & 8' 'harts & CPUS{0-3}'; do
		! echo "$filter" >"$TRACING/events/rvtlb/flush/filter" || fail "$filter was taken"
	done
	configure policy=lazy
	trace_flushes 'harts ~ "*2"'
	provoke 1 "flush_tlb_page 7000" >/dev/null
	expect_like events "$(cat "$TRACING/trace")" "*start=0x7000 *harts=00000000,00000002*"
	! grep flush: "$TRACING/trace" | grep -v '2$' || fail "it matches other masks"
}

test_a_tracer_starts_through_the_hook_that_flushes_for_it() {
	only_with FUNCTION_TRACER
	configure policy=lazy
	expect hook "$(info arch_ftrace_update_code)" hooked
	echo kernel_clone >"$TRACING/set_ftrace_filter"
	trap 'echo nop >"$TRACING/current_tracer"; : >"$TRACING/set_ftrace_filter"' EXIT
	echo function >"$TRACING/current_tracer"
	sh -c "$CYCLE_MODULES"
	expect_like trace "$(cat "$TRACING/trace")" "*kernel_clone*"
}
