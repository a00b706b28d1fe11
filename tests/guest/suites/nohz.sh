# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# CPU 3 is in nohz_full and isolcpus. While it runs one task in user mode, others leave it alone.

# shellcheck source=tests/guest/churn.sh
. /tests/churn.sh

# Start programs, load modules, attach filters and reclaim memory, on all the other harts.
# The two counts end at different moments, so the kworkers have to be done by then.
cat >/tmp/work <<-END
	$CYCLE_MODULES
	$CHURN_FILTERS
	stress-ng --quiet --temp-path /tmp --pageswap 2 --pageswap-ops 500
	. /tests/lib.sh
	until [ "\$(total req_kernel)" = "\${last:-}" ]; do
		last=\$(total req_kernel)
		usleep 500000
	done
END

interrupts_of_3() {
	awk '/timer|IPI/ { sum += $5 } END { print sum }' /proc/interrupts
}

# For longer than that server's period.
is_left_alone() {
	set -- "$(interrupts_of_3)"
	usleep 1200000
	[ "$(interrupts_of_3)" = "$1" ]
}

# explain_work: the firmware's counts go to /tmp/firmware, and the module's to /tmp/json.
explain_work() {
	local swapped

	turn_jit_on
	# For an ordinary task, the fair server of 6.12 takes the hart into the kernel once a second.
	rm -f /tmp/spinning
	taskset -c 3 spinner /tmp/spinning &
	await test -e /tmp/spinning
	await is_left_alone
	swapped=$(grep pswpout /proc/vmstat)
	rvtlbctl explain --cpu 3 --json -- \
		sh -c "received 3 3 taskset -c 0-2 sh -e /tmp/work >/tmp/firmware" >/tmp/json
	[ "$(grep pswpout /proc/vmstat)" != "$swapped" ] || fail "nothing was reclaimed"
}

firmware() {
	sed "s/.*\"$1\": \([0-9]*\).*/\1/" /tmp/firmware
}

explained() {
	sed -n "s/.*\"total\": {[^}]*\"$1\": \([0-9]*\).*/\1/p" /tmp/json
}

# Within 2%, or two fences: explain starts to count a moment before the firmware does.
expect_all_explained() {
	local wanted got

	wanted=$(firmware all)
	got=$(($(explained harts_interrupted) + $(explained icache_remote)))
	[ $((50 * (got > wanted ? got - wanted : wanted - got))) -le $((wanted > 100 ? wanted : 100)) ] ||
		fail "the firmware has $(cat /tmp/firmware), and explain $(cat /tmp/json)"
	echo "# firmware: $(cat /tmp/firmware); explain: $got" >/dev/console
}

test_under_lazy_it_receives_no_flush() {
	configure policy=lazy
	explain_work
	expect flushes "$(firmware flushes)" 0
	[ "$(explained harts_spared)" -ge 100 ] || fail "only $(explained harts_spared) were deferred"
	expect_all_explained
}

test_under_observe_explain_accounts_for_what_it_receives() {
	configure policy=observe
	explain_work
	[ "$(firmware flushes)" -ge 100 ] || fail "$(cat /tmp/firmware)"
	expect_all_explained
	expect_like conclusion "$(cat /tmp/json)" "*CPU 3 received*top origin is kernel (*policy=lazy would have spared it*"
}

# interrupted_by_batch CPU: a page went into the batch there, and another process has run since.
interrupted_by_batch() {
	taskset -c "$1" sh -c "echo batch_add 7000 1000 >$HELPER"
	spin_on "$1"
	echo 1 >"$R/reset"
	tell_helper batch_end
	total harts_interrupted
	kill $!
}

test_the_end_of_a_batch_leaves_it_alone_once_it_runs_another_process() {
	only_with_kernels_batch
	configure policy=lazy
	pin_shell 1
	expect "a hart that is not isolated" "$(interrupted_by_batch 2)" 1
	expect "the isolated hart" "$(interrupted_by_batch 3)" 0
}
