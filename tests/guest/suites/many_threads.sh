# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Threads come and go on 32 harts, and so does a module. After each test the runner looks
# for RCU stalls. The rounds are only logged, since they depend on the host.

before_test() {
	configure_defaults
	[ ! -d /sys/module/brd ] || { swapoff /dev/ram0 && rmmod brd; }
}

# come_and_go POLICY ARGUMENT...: see tool/threads.c.
come_and_go() {
	local policy=$1 loads=0
	shift

	configure "policy=$policy"
	echo 1 >"$R/reset"
	threads "$@" >/tmp/rounds &
	while kill -0 $! 2>/dev/null; do
		insmod /brd.ko rd_nr=0
		rmmod brd
		loads=$((loads + 1))
	done
	wait $!
	echo "# $policy, threads $*: $(cat /tmp/rounds) rounds, $loads loads," \
		"$(total harts_interrupted) harts interrupted" >/dev/console
	[ "$(cat /tmp/rounds)" -gt 0 ] && [ $loads -gt 0 ]
}

test_nothing_stalls_under_stock_or_lazy() {
	for policy in stock lazy lazy stock; do
		come_and_go $policy $((2 * SOAK_SECONDS))
	done
}

test_nor_when_the_threads_keep_one_pace() {
	for policy in stock lazy lazy stock; do
		come_and_go $policy $((2 * SOAK_SECONDS)) 1
	done
}
