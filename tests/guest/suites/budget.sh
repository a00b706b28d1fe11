# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A whole rvtlbctl report.

before_test() {
	[ ! -d "$PARAMS" ] || rmmod rvtlb
	cd / || exit
}

# A part that is still running when the budget ends is stopped, and then it is missing.
test_it_has_all_five_parts_and_verifies_the_line_that_it_recommends() {
	local line

	hostname a-secret-host
	rvtlbctl report --budget 4min /tmp/report >/dev/null || fail "$(cat /tmp/report)"
	sed 's/^/# /' /tmp/report >/dev/console
	expect parts "$(sed -n 's/^== \(.*\) ==$/\1/p' /tmp/report | xargs)" "doctor verify costs suite tune verify_deploy"
	line=$(sed -n 's/^deploy *options rvtlb //p' /tmp/report)
	expect_like "the line" "$line" "policy=lazy*"
	expect_like verified "$(sed -n '/^== verify_deploy/,$p' /tmp/report | squeeze)" "*$line: ok: *"
	expect "what is unfit for a mailing list" "$(awk 'length > 78 || /secret/' /tmp/report)" ""
	[ ! -d "$PARAMS" ] || fail "the module that it loaded is still there"
}
