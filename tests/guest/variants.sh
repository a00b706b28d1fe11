# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# For the suites that give the judge the wrong variants of tests/wrong/variants. The
# harness builds those that tests/runs/needs lists for the suite.

# A variant flushes only while its test runs, and nothing else changes hart meanwhile.
before_test() {
	pin_shell 1
	[ ! -d "$R" ] || rmmod rvtlb
	trap '[ ! -d "$R" ] || rmmod rvtlb' EXIT
}

load_variant() {
	[ -n "${CONTROL:-}" ] || insmod "/variants/$1.ko" "hooks=$HOOKS" policy=observe
}

# reuse_under CONFIG ARGUMENT...: see reuse.c.
reuse_under() {
	configure "$1"
	shift
	taskset -c "0-$((HARTS - 1))" reuse "$@"
}

# caught VARIANT "CPU: REPORT" CONFIG ARGUMENT...: a CPU of "?" is any.
caught() {
	local report=$2

	[ "${report%%:*}" = "?" ] || report="$(hart_of "${report%%:*}"):${report#*:}"
	load_variant "$1"
	shift 2
	reuse_under "$@"
	if [ -n "${CONTROL:-}" ]; then
		expect_exit 0 "accesses=*" judge
	else
		rmmod rvtlb
		expect_exit 1 "*judge: hart $report*" judge
	fi
}

# control SUITE: with the module itself, the steps of each test_catches_* give no report.
control() {
	local tests test defaults

	load
	defaults=$(cat "$R/config")
	tests=$(grep -o '^test_catches_[a-z0-9_]*' "$1.sh")
	for test in $tests; do
		echo "$test"
		configure "$defaults"
		CONTROL=yes "$test"
	done
}
