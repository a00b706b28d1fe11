# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The harness takes nothing but an explicit success for one.

# verdict LINE...: "passed failed skipped"
verdict() {
	printf '%s\r\n' "KTAP version 1" "$@" | tests/harness/verdict | tail -n 1
}

test_a_whole_run_is_counted() {
	expect verdict "$(verdict 1..3 "ok 1 a" "not ok 2 b" "ok 3 c # SKIP why" "# end of tests")" "1 1 1"
}

# Some are built only by "make test-kernels".
test_each_wrong_variant_still_fits_the_source() {
	sed -n 's/^\[\([^]]*\)\].*/\1/p' tests/wrong/variants | sort -u | while read -r variant; do
		tests/wrong/copy "" "$variant"
	done
}

test_a_missing_end_marker_or_result_fails() {
	expect hang "$(verdict 1..1 "ok 1 a")" "1 1 0"
	expect short "$(verdict 1..2 "ok 1 a" "# end of tests")" "1 1 0"
	expect empty "$(verdict "# end of tests")" "0 1 0"
}

test_only_an_expected_skip_is_a_skip() {
	set -- 1..2 "ok 1 a # SKIP there is no other hart" "ok 2 b # SKIP it felt like it" "# end of tests"
	expect "on one hart" "$(printf '%s\n' "$@" | tests/harness/verdict -v run=stable/one-hart | tail -n 1)" "0 1 1"
	expect "on four" "$(printf '%s\n' "$@" | tests/harness/verdict -v run=stable/sbi | tail -n 1)" "0 2 0"
}

# own_verdict CONFIG-LINE REASON
own_verdict() {
	config=$(mktemp)
	printf '%s\n' "$1" CONFIG_RISCV=y >"$config"
	printf '%s\n' 1..1 "ok 1 a # SKIP $2" "# end of tests" |
		tests/harness/verdict -v run=own/sbi -v config="$config" | tail -n 1
}

test_a_users_kernel_may_skip_only_what_its_configuration_explains() {
	expect "without it" "$(own_verdict CONFIG_SMP=y "this kernel lacks CONFIG_SWAP")" "0 0 1"
	expect "with it" "$(own_verdict CONFIG_SWAP=y "this kernel lacks CONFIG_SWAP")" "0 1 0"
	expect "on 6.6" "$(own_verdict "# Linux/riscv 6.6.63 Kernel" "this kernel has no icache prctl")" "0 0 1"
	expect "on 6.12" "$(own_verdict "# Linux/riscv 6.12.1 Kernel" "this kernel has no icache prctl")" "0 1 0"
	expect "for no known reason" "$(own_verdict CONFIG_SMP=y "it felt like it")" "0 1 0"
}

test_each_test_is_in_some_table_and_each_variant_in_some_test() {
	for file in tests/guest/suites/*.sh tests/host/*.sh; do
		name=$(basename "$file" .sh)
		grep -rv --exclude=needs --exclude=skips --exclude=own '^#' tests/runs |
			grep -qE "[[:space:]]$name( |\$)" || fail "no table has $file"
	done
	sed -n 's/^\[\(.*\)\] .*/\1/p' tests/wrong/variants | while read -r name; do
		grep -qE "(\+|caught )$name([[:space:];]|\$)" tests/runs/* tests/host/wrong.sh || fail "nothing uses $name"
	done
}

test_a_kernel_warning_fails() {
	expect verdict "$(verdict 1..1 "[  3.14] WARNING: CPU: 1" "ok 1 a" "# end of tests")" "1 1 0"
}

test_a_failing_command_in_mid_test_fails_it() {
	suite=$(mktemp)
	printf '%s\n' 'test_a() { false; true; }' 'test_b() { skip no; }' 'test_c() { :; }' >"$suite"
	expect verdict "$(sh -c ". tests/ktap.sh; ktap_run $suite" | tests/harness/verdict | tail -n 1)" \
		"1 1 1"
}

test_the_test_after_a_failure_gets_a_fresh_guest() {
	suite=$(mktemp)
	# shellcheck disable=SC2016 # the suite expands it
	printf '%s\n' 'test_a() { :; }' 'test_b() { touch "$GUEST/mess"; false; }' \
		'test_c() { [ ! -e "$GUEST/mess" ]; }' 'test_d() { false; }' >"$suite"
	expect verdict "$(tests/harness/resume sh -c "GUEST=$(printf '$%s' '(mktemp -d)'); . tests/ktap.sh
		$(sed -n '/^after_failure/,/^}/p' tests/guest/run)
		ktap_run $suite" | tests/harness/verdict | tail -n 1)" "2 2 0"
}
