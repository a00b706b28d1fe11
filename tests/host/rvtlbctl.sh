# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# rvtlbctl's command line. commands.sh has what else needs no module.

rvtlbctl() {
	ASAN_OPTIONS=detect_leaks=0 build/host/rvtlbctl "$@"
}

test_help_lists_commands_and_workloads() {
	expect_exit 0 "usage: *status*top*sweep*--svg*reclaim*refill*Examples*" rvtlbctl --help
	expect_exit 2 "usage: *" rvtlbctl
}

test_wrong_usage_is_named() {
	expect_exit 2 '*no such command: "stat"*' rvtlbctl stat
	expect_exit 2 "*no such option: --fast*" rvtlbctl ab --fast
	expect_exit 2 "*--rounds needs a value" rvtlbctl ab --rounds
	expect_exit 2 '*--rounds takes a number*"0"' rvtlbctl ab a b --rounds 0
	expect_exit 2 "*status does not take --rounds" rvtlbctl status --rounds 3
	expect_exit 2 "*usage: rvtlbctl ab CONFIG CONFIG*" rvtlbctl ab stock --workload mprotect
	expect_exit 2 "*--workload NAME*" rvtlbctl ab stock eager
	expect_exit 2 "*sweep KNOB VALUE VALUE*" rvtlbctl sweep threshold 1 --workload mprotect
	expect_exit 2 '*--margin takes a number*"one"' rvtlbctl ab a b --margin one
	expect_exit 2 "*not both" rvtlbctl run --workload mprotect -- true
	expect_exit 2 "*add -- COMMAND" rvtlbctl run --workload mprotect --metric x
	expect_exit 2 '*--metric "(": *' rvtlbctl run --metric "(" -- true
	expect_exit 1 "*--svg /no/such.svg: No such*" rvtlbctl run --svg /no/such.svg -- true
	expect_exit 2 "*expected name=value*" rvtlbctl set threshold=
}

test_a_wrong_workload_is_named() {
	expect_exit 2 '*no such workload: "mprot"*' rvtlbctl ab a b --workload mprot
	expect_exit 2 '*no such workload key: "page"*' rvtlbctl ab a b --workload mprotect:page=1
	expect_exit 2 '*pages takes a number*"1k"' rvtlbctl ab a b --workload mprotect:pages=1k
	expect_exit 2 "*none asleep busy" rvtlbctl ab a b --workload mprotect:siblings=idle
	expect_exit 2 '*folio takes a power of two*"3m"' rvtlbctl run --workload fault:folio=3M
	expect_exit 2 "*a folio does not fit*" rvtlbctl run --workload fault:pages=8,folio=64KiB
	expect_exit 2 "*rate of busy siblings*" rvtlbctl run --workload munmap:siblings=asleep
	expect_exit 2 "*processes is only for crowd*" rvtlbctl ab a b --workload mprotect:processes=2
	expect_exit 2 "*processes*1 to 4096*" rvtlbctl ab a b --workload crowd:processes=4097
	expect_exit 2 "*bystander needs a working set*" rvtlbctl ab a b --workload crowd:working_set=0
	expect_exit 2 "*threads=2 needs siblings*" \
		rvtlbctl ab a b --workload " MProtect: Siblings = NONE, threads=2 "
}

test_a_wrong_figure_or_time_is_named() {
	expect_exit 2 "*NAME=REGEX*" rvtlbctl run --figure 'Time: (.*)' -- true
	expect_exit 2 '*lower or higher, not "low"' rvtlbctl run --figure 'a:low=.' -- true
	expect_exit 2 '*two figures are named "a"' rvtlbctl run --figure a=1 --figure a:lower=2 -- true
	expect_exit 2 "*NAME:lower=REGEX" rvtlbctl run --figure a=1 --lower-is-better -- true
	expect_exit 2 "*either --counter or a command*" rvtlbctl run --counter date -- true
	expect_exit 2 "*choose one" rvtlbctl run --json --markdown -- true
	expect_exit 2 '*--time takes*"5 MB"' rvtlbctl run --time "5 MB" --suite
	expect_exit 2 '*--time takes*"2h"' rvtlbctl run --time 2h --suite
	expect_exit 2 '*--interval takes*"5 MB"' rvtlbctl top --interval "5 MB"
	expect_exit 2 "*either --json or --prometheus*" rvtlbctl stats --json --prometheus
	expect_exit 2 "*say 5s, or 5ms*" rvtlbctl explain --time 5
	expect_exit 2 "*either --pid or a command*" rvtlbctl explain --pid 1 -- true
	expect_exit 1 "*no such process" rvtlbctl explain --pid 99999999
	expect_exit 2 "*no work to do*" rvtlbctl tune --setup true
}

test_a_forgotten_double_dash_is_named() {
	for line in "ab stock lazy ls -l" "ab stock lazy ls --help" "ab stock lazy ./bench --rounds x" \
		"run ls" "sweep threshold 1 2 ls -l -- x" "explain ls --version" "tune --rounds 3 ls -l"; do
		# shellcheck disable=SC2086 # its words
		expect_exit 2 "*put -- before the command*: -- *[sh] ..." rvtlbctl $line
	done
}

test_benchstat_gets_a_line_for_each_sample() {
	rvtlbctl run --rounds 3 --time 1 --benchstat --workload mprotect:pages=2,siblings=none >/tmp/bench
	expect samples "$(grep -cE '^BenchmarkWorkload/name=mprotect/pages=2/siblings=none 1 [0-9.]+ ns/op$' \
		/tmp/bench)" 3
	expect_exit 0 "*Unit metric better=lower?BenchmarkCommand/line=echo_a_b_5 1 5 metric" \
		rvtlbctl run --rounds 1 --benchstat --metric 5 --lower-is-better -- echo a/b 5
}

test_the_manual_and_the_completion_know_every_command_option_and_workload() {
	for word in $(rvtlbctl --help | sed -n '/^Examples/q; s/^  \([-a-z]\+\) .*/\1/p'); do
		sed 's/\\-/-/g' debugfs-ui/rvtlbctl/rvtlbctl.8 | grep -qwe "$word" || fail "no $word in the manual"
		expect_like "completion" "$(complete_word "$word")" "*$word*"
	done
}

# complete_word WORD: what bash offers for it, wherever it may stand.
complete_word() {
	# shellcheck disable=SC2016 # bash expands it
	bash -c '. debugfs-ui/rvtlbctl/completion.bash
		PATH=build/host:$PATH
		for COMP_LINE in "rvtlbctl $1" "rvtlbctl ab $1" "rvtlbctl ab --workload $1"; do
			COMP_POINT=${#COMP_LINE}
			_rvtlbctl
			echo "${COMPREPLY[@]}"
		done' - "$1"
}
