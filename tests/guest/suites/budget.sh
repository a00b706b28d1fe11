# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A whole rvtlbctl report.

before_test() {
	[ ! -d "$PARAMS" ] || rmmod rvtlb
	cd / || exit
}

test_it_has_all_its_parts_and_verifies_the_line_that_it_recommends() {
	local line

	hostname a-secret-host
	timeless report /tmp/report >/dev/null || fail "$(cat /tmp/report)"
	sed 's/^/# /' /tmp/report >/dev/console
	expect parts "$(sed -n 's/^== \(.*\) ==$/\1/p' /tmp/report | xargs)" \
		"doctor verify costs tune suite verify_deploy verify_rest"
	expect_like "the top" "$(squeeze </tmp/report)" \
		"*Under 2 settings*NOT TESTED, for lack of time: [1-9] of [1-9] settings (*gain lazy interrupts*calls for one operation: *"
	expect "tables of the suite" "$(grep -c 'speedup.*verdict' /tmp/report)" 1
	line=$(sed -n 's/^deploy *options rvtlb //p' /tmp/report)
	expect_like "the line" "$line" "policy=lazy*"
	expect_like verified "$(sed -n '/^== verify_deploy/,$p' /tmp/report | squeeze)" "*$line: ok: *"
	expect "what is unfit for a mailing list" "$(awk 'length > 78 || /secret/' /tmp/report)" ""
	[ ! -d "$PARAMS" ] || fail "the module that it loaded is still there"
}

# Under "unlazy" every policy on offer fails the case shared-code, and stock may fail refaults.
test_it_goes_on_after_the_kernels_own_faults_when_batched_is_the_best_policy() {
	unlazy report --budget 1h /tmp/unlazy >/dev/null 2>&1 &
	await_line $! /tmp/unlazy 'this step: suite|^run +(Finished|Stopped)'
	kill -INT $! || :
	wait $! || :
	expect_like report "$(squeeze </tmp/unlazy)" \
		"*safe As far as tested*stale code, which no policy that is on offer here cures*suite did not finish*batched: STALE*"
	! grep -q 'STALE refault' /tmp/unlazy ||
		expect_like report "$(squeeze </tmp/unlazy)" "*stale data, which eager, batched and lazy each cure*"
}
