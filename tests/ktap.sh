# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Shell tests that speak KTAP. A suite is a file of functions named test_*.
# Each runs in a subshell under "set -e"; its output is shown if it fails.

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	echo "$*"
	exit 77
}

# expect WHAT ACTUAL EXPECTED
expect() {
	[ "$2" = "$3" ] || fail "$1: got \"$2\", expected \"$3\""
}

# expect_like WHAT ACTUAL PATTERN
expect_like() {
	# shellcheck disable=SC2254 # it is a pattern
	case $2 in
	$3) ;;
	*) fail "$1: got \"$2\", expected something like \"$3\"" ;;
	esac
}

# expect_exit STATUS PATTERN COMMAND...: it exits so, and prints something like that.
expect_exit() {
	wanted_status=$1 wanted_text=$2 got_status=0
	shift 2
	got_text=$("$@" 2>&1) || got_status=$?
	expect_like "$*" "$got_status: $got_text" "$wanted_status: $wanted_text"
}

# A runner may define these again. A failure of either fails the test.
before_test() { :; }
after_test() { :; }

# And this, which comes after the result of a test that has failed.
after_failure() { :; }

# The first KTAP_DONE tests are left out: another run has given their results.
ktap_run() {
	ktap_output=$(mktemp) ktap_number=0
	echo "KTAP version 1"
	echo "1..$(cat "$@" | grep -c '^test_')"

	for ktap_suite; do
		ktap_tests=$(sed -n 's/^test_\([a-z0-9_]*\).*/\1/p' "$ktap_suite")
		for ktap_test in $ktap_tests; do
			ktap_number=$((ktap_number + 1))
			[ $ktap_number -gt "${KTAP_DONE:-0}" ] || continue
			ktap_start=$(date +%s)
			(
				set -e
				# shellcheck disable=SC1090
				. "$ktap_suite"
				before_test
				"test_$ktap_test"
			) >"$ktap_output" 2>&1
			ktap_status=$?
			after_test >>"$ktap_output" 2>&1 || ktap_status=1

			ktap_name=${ktap_suite##*/}
			ktap_name="$ktap_number ${ktap_name%.sh}: $ktap_test"
			case $ktap_status in
			0) echo "ok $ktap_name # $(($(date +%s) - ktap_start)) s" ;;
			77) echo "ok $ktap_name # SKIP $(tail -n 1 "$ktap_output")" ;;
			*)
				sed 's/^/# /' "$ktap_output"
				echo "not ok $ktap_name"
				after_failure
				;;
			esac
		done
	done
	echo "# end of tests"
}
