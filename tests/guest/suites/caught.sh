# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The guest notices the wrong variant of the module that it was booted with.

# The variant flushes only while the test runs, and nothing else changes hart meanwhile.
before_test() {
	pin_shell 1
	load policy=observe
}

# expect_stale POLICY CASES COUNT: rvtlbctl verify fails that many that match the pattern CASES.
expect_stale() {
	expect_exit 1 "*$1: STALE*" taskset -c "0-$((HARTS - 1))" rvtlbctl verify "$1" --rounds 8
	# shellcheck disable=SC2154 # expect_exit sets it
	expect "cases that failed in $got_text" "$(echo "$got_text" | grep -cE "^  STALE $2")" "$3"
}

expect_report_to_stop() {
	expect_exit 1 "*" taskset -c "0-$((HARTS - 1))" rvtlbctl report --json /tmp/json
	expect_like report "$(cat /tmp/json)" '*"safe": "NO. A hart used a stale translation under lazy*"deploy": null*"costs": null, "tune": null, "suite": null*'
}

# All the cases that QEMU can show. Each has rounds enough for one in which nothing else flushes.
test_the_variant_is_caught() {
	case $VARIANT in
	no-remote-flush)
		# A process of a refault case may crash first, so wrong_reclaim.sh has those.
		expect_stale batched "[a-z]* [a-z]* (spinning|asleep)" 44
		expect_report_to_stop
		;;
	deferred-not-run-in-same-mm) expect_stale lazy,park=off "(mprotect|dontneed) (small|thp) asleep" 4 ;;
	wrong-asid)
		spy_on_fences
		configure policy=batched
		expect_like fences "$(provoke 0 "flush_tlb_page 7000")" "*fences0=sfence:7000,[0-9a-f]*"
		;;
	*) fail "nothing is known of $VARIANT" ;;
	esac
}
