# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A real-time task on an isolated hart lets no kernel thread run there. Nothing may wait for one.

before_test() {
	# Without that option isolcpus does nothing, and rvtlb takes ftrace, which does wait.
	[ "$BACK_END" = patch ] || only_with CPU_ISOLATION
	[ ! -d "$R" ] || rmmod rvtlb
}

# Since 6.12, each CPU also has a server that runs its ordinary tasks.
start_spinner() {
	local server=/sys/kernel/debug/sched/fair_server/cpu3/runtime

	[ -e $server ] || ! grep -q ' dl_server_start$' /proc/kallsyms ||
		skip "this kernel always lets ordinary tasks run"
	echo -1 >/proc/sys/kernel/sched_rt_runtime_us
	kernel_is_quiet
	[ ! -e $server ] || echo 0 >$server
	# Linux 6.12 warns if the server was active.
	dmesg -c >/dev/null
	# Before 6.5, a ksoftirqd that waits for its CPU stops RCU for the whole machine.
	case $(uname -r) in
	6.[1-4].*) set -- "$(grep -lx ksoftirqd/3 /proc/[0-9]*/comm | cut -d/ -f3)" ;;
	esac
	taskset -c 3 spinner /tmp/spinning "$@" &
	spinner=$!
	trap 'kill $spinner; rm /tmp/spinning' EXIT
	await test -e /tmp/spinning

	# This one stays runnable for good, as a kworker would.
	rm -f /tmp/starved
	taskset -c 3 touch /tmp/starved &
	await grep -q '^Cpus_allowed_list:.3$' /proc/$!/status
}

# finishes COMMAND...: "await" gives up on one that hangs.
finishes() {
	rm -f /tmp/finished
	("$@" && touch /tmp/finished) &
	await test -e /tmp/finished
}

test_lazy_comes_and_goes_beside_a_task_that_never_yields() {
	load
	start_spinner
	finishes rvtlbctl set lazy
	expect policy "$(cat "$PARAMS/policy")" lazy
	finishes rvtlbctl set stock
	finishes rvtlbctl set lazy
	finishes rmmod rvtlb
	[ ! -e /tmp/starved ] || fail "an ordinary task has run on the hart"
}
