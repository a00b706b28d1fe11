# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# For the suites in which the judge is to have nothing to report.

# Where rvtlb leaves new code to the kernel, 6.12 fails the case "shared-code": see judged.sh.
# Where rvtlb leaves it the batch too, it fails the cases "refault".
accesses() {
	local excused='stale instruction at 0x[0-9a-f]*7c0\b'

	[ ! -d "$R" ] || ! grep -q 'policy=lazy.*icache=lazy' "$R/config" || excused='^$'
	judge >/tmp/reports || :
	if has_refault_bug; then
		without_refaults </tmp/reports >/tmp/others
		mv /tmp/others /tmp/reports
	fi
	! grep ^judge: /tmp/reports | grep -qv "$excused" || fail "under $1: $(cat /tmp/reports)"
	sed -n 's/^accesses=\([0-9]*\).*/\1/p' /tmp/reports
}

# expect_no_report NAME COMMAND...: of that search for stale translations, nor of the stress.
expect_no_report() {
	local name=$1 before after
	shift

	before=$(accesses "what came before $name")
	"$@" >/tmp/search 2>&1 || fail "under $name: $(cat /tmp/search)"
	tangle
	after=$(accesses "$name")
	# To ask the judge takes under 10 million.
	[ $((after - before)) -gt 30000000 ] || fail "only $((after - before)) accesses under $name"
}

# verify_passes CONFIG: the one in effect.
verify_passes() {
	rvtlbctl verify "$1" --rounds 1 >/tmp/verify 2>&1 && return
	cat /tmp/verify
	has_refault_bug && only_refaults_are_stale /tmp/verify
}

expect_no_report_under() {
	configure "$*"
	expect_no_report "$*" verify_passes "$(echo "$*" | tr " " ,)"
}
