# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# rvtlbctl with the user's own commands and scripts as the work. figures.c has how numbers are read.
# shellcheck disable=SC2016 # the commands expand their own variables

export ASAN_OPTIONS=detect_leaks=0
PATH=$PWD/build/host:$PATH

before_test() {
	cd "$(mktemp -d)" || exit
}

# await FILE
await() {
	for _ in $(seq 600); do
		[ ! -s "$1" ] || return 0
		sleep 0.1
	done
	fail "there is no $1"
}

test_a_metric_is_the_number_in_the_last_match() {
	rvtlbctl run --rounds 1 --json --metric 'Time: (.*)' -- printf 'Time: 9\r\nTime: 1.25 s\r\n' >json
	expect figure "$(jq -c '.results[] | [.samples, .unit]' json)" '[[1.25],"s"]'
	expect_exit 1 '*"600", which cuts the number 12,600*' rvtlbctl run --metric '([0-9]+) ops' -- echo 12,600 ops
	expect_exit 1 '*"1,234", which is thousands to some*' rvtlbctl run --metric '.*' -- echo 1,234
	expect_exit 1 "*needs figures above 0" rvtlbctl run --metric '.*' -- echo -2
	expect_exit 1 "hello*nothing in the command's output matches*" rvtlbctl run --metric 1 -- echo hello
	expect_exit 1 "*would take any number*IOPS=IOPS=*" rvtlbctl run --figure 'IOPS=([0-9]+)' -- echo IOPS=5 BW=7
}

test_each_figure_has_a_row_from_the_same_runs() {
	rvtlbctl run --rounds 2 --json --metric 'a=(.)' --metric 'b=(.*)' --figure ' P99 : Lower=(.)k' \
		-- sh -c 'echo >>runs; n=$(wc -l <runs); echo a=$n; echo b=${n}k ms' >json
	expect runs "$(wc -l <runs)" 3
	expect rows "$(jq -c '[.results[] | [.figure, .unit, .higher_is_better, .samples[]]]' json)" \
		'[["a=(.)","metric",true,2,3],["b=(.*)","ms",true,2000,3000],["P99","ms",false,2000,3000]]'
	expect_exit 0 "*Unit up better=higher*Unit down-ms better=lower* 1 2 down-ms" \
		rvtlbctl run --rounds 1 --benchstat --figure 'up=x(.)' --figure 'down:lower=y(.)' -- echo x1 y2 ms
}

# The sanitizers need more address space than that. Quadratic time would take hours.
test_a_long_output_takes_little_memory_and_time() {
	for command in 'yes rate 1 | head -n 6000000; echo rate 5' 'echo rate 5; yes | head -c 40M' \
		'head -c 40M /dev/zero | tr "\0" x; echo rate 5'; do
		expect_exit 0 '*"samples": ?5?,*' prlimit --as=32000000 --cpu=60 \
			rvtlbctl-plain run --rounds 1 --json --metric 'rate (.*)' -- sh -c "$command"
	done
}

test_what_a_command_leaves_running_is_named_and_ended() {
	expect_exit 0 "*Warning: the command left something running*" \
		rvtlbctl run --rounds 1 -- sh -c 'sleep 50 & echo $! >pid'
	[ ! -e "/proc/$(cat pid)" ] || fail "it is still there"
	expect_exit 0 "*left something running*" rvtlbctl run --rounds 1 -- setsid -f sleep 2
	expect_exit 0 '*"warnings": ??}' rvtlbctl run --rounds 1 --json --setup 'sleep 50 & echo $! >pid' \
		--cleanup 'kill $(cat pid)' -- sh -c 'sleep 0.1 & wait'
	expect_exit 0 '*"warnings": ??}' bash -c 'exec rvtlbctl run --rounds 1 --json -- true > >(cat)'
	expect_exit 0 "*--setup left something running*" rvtlbctl run --rounds 1 --setup 'sleep 2 &' -- true
}

test_a_command_gets_no_shell_and_the_scripts_do() {
	rvtlbctl run --rounds 1 --cleanup 'echo cleanup >>log' --prepare 'echo prepare >>log' \
		--setup 'echo one >>log # first' --setup 'echo two >>log' -- echo ran ">>log" >/dev/null
	expect "with the warm-up" "$(xargs <log)" "one two prepare cleanup one two prepare cleanup"
	expect_exit 1 "cannot run nonesuch*exit status 127*" rvtlbctl run -- nonesuch
}

test_the_cleanup_runs_once_on_every_way_out() {
	set -- rvtlbctl run --cleanup 'echo >>cleaned'
	expect_exit 1 "oh no*--setup failed*" "$@" --setup 'echo oh no; false' -- true
	expect_exit 1 "*--prepare failed*" "$@" --prepare false -- true
	expect_exit 1 "*the command failed*" "$@" -- false
	expect_exit 1 "*nothing in the command's output*" "$@" --metric 1 -- true
	expect_exit 1 "*--cleanup failed*" "$@" --cleanup false -- true
	expect cleanups "$(wc -l <cleaned)" 5

	for signal in INT TERM HUP USR1 ALRM XCPU RTMIN; do
		rm -f cleaned pid
		"$@" -- sh -c 'echo $$ >pid; sleep 50' &
		await pid
		kill -$signal $!
		wait $! && fail "it did not die of SIG$signal"
		expect "what it died of" "$(kill -l $?)" $signal
		expect "cleanups after SIG$signal" "$(wc -l <cleaned)" 1
	done
}

# It grows by 1000 with each reading, and two readings are at least --time apart.
test_a_counters_rate_is_the_figure() {
	count='echo >>reads; n=$(wc -l <reads)'
	rvtlbctl run --rounds 1 --time 0.2s --json --counter "$count"'; printf "total:${n}000\r\n"' >json
	expect readings "$(wc -l <reads)" 4
	expect rate "$(jq -c '.results[] | [.unit, .mean > 0 and .mean <= 5000]' json)" '["counts/s",true]'

	rvtlbctl run --rounds 1 --time 1 --json --counter "$count"'; echo a=$n b=$((3 * n))' \
		--figure 'a=a=([0-9]+)' --figure 'b:lower=b=(.*)' >json
	expect "one to the other" "$(jq '.results | .[1].mean / .[0].mean * 1000 | round' json)" 3000

	set -- rvtlbctl run --time 1 --counter
	expect_exit 1 "*went from 7 to 7*traffic*" "$@" 'echo 7'
	expect_exit 1 "*must only grow*" "$@" "$count"'; echo $((99 - n))'
	expect_exit 1 "*must print one number*" "$@" 'echo 1; echo 2'
	expect_exit 1 "*must print one number*" "$@" 'echo none'
}

test_it_works_with_the_signals_that_its_parent_left_it() {
	set -- timeout 60 env --block-signal=ALRM --ignore-signal=CHLD rvtlbctl run --rounds 1
	expect_exit 0 "*ops/s*" "$@" --time 10 --workload mprotect:siblings=none
	expect_exit 1 "*exit status 3*" "$@" -- sh -c 'exit 3'
}

test_a_commands_words_come_through_as_text() {
	word=$(printf '"a" '\''b'\'' \\ <c> &amp;\n\303\251')
	rvtlbctl run --rounds 2 --json --svg svg -- true "$word" >json
	expect JSON "$(jq -r '.results[0].command[1]' json)" "$word"
	expect SVG "$(xmllint --xpath 'string(//*[starts-with(., "true")])' svg)" "true $word"

	# Not all bytes are text.
	rvtlbctl run --rounds 1 --json --svg svg -- true "$(printf '\377\001')" >json
	grep -qF '"true \ufffd\u0001"' json
	xmllint --noout svg

	rvtlbctl run --rounds 1 --markdown --figure '*a*=x(.)' -- echo 'x1 | <b> `c` [d](e) f_g _h_' >markdown
	expect Markdown "$(head -n 5 markdown)" '#### \*a\* of echo x1 \| \<b\> \`c\` \[d\](e) f_g \_h\_ (1 round; higher is better)

| config | value | calls/run | harts/run |
|---|--:|--:|--:|
| as-found | 1.00 | unavailable | unavailable |'
}

test_a_picture_that_cannot_be_written_leaves_the_old_one() {
	echo old >real.svg
	ln -s real.svg link.svg
	chmod 640 real.svg
	set -- rvtlbctl run --rounds 1 --svg link.svg -- true
	expect_exit 1 "*--svg link.svg: File too large" env --ignore-signal=XFSZ prlimit --fsize=100 "$@"
	expect files "$(echo ./*) $(cat real.svg)" "./link.svg ./real.svg old"
	"$@" >/dev/null
	expect "the new one" "$(stat -c %a real.svg) $(head -c 4 real.svg)" "640 <svg"
}

# shown FORMAT: the figure that the pattern takes from what printf makes of that.
shown() {
	rvtlbctl run --rounds 1 --json --metric '([0-9.]+).* ops' -- printf "$1" | jq '.results[].mean'
}

test_output_is_read_as_a_terminal_shows_it() {
	expect colours "$(shown '\033[32m100\033[0m ops')" 100
	expect "a colour in the number" "$(shown '\033[38;5;208m1\033[1m25\033(B\033[m ops')" 125
	expect "a link and a title" "$(shown '\033]8;;file:///9\033\\\033]0;7\a300 ops')" 300
	expect backspaces "$(shown '100 ops\b\b\b\b\b\b\b25')" 250
	expect "an erased line" "$(shown '9999 ops\033[8D\033[K4 ops')" 4
	expect "a new line by cursor" "$(shown '7\033[1G8 ops')" 8
}

test_a_command_that_wants_the_terminal_or_stops_does_not_hang() {
	for work in "-- sh -c 'stty sane </dev/tty'" "-- sh -c 'read x </dev/tty'" \
		"--setup 'read x </dev/tty' -- true"; do
		expect_exit 1 "*has no terminal*failed*" timeout 60 terminal sh -c "rvtlbctl run $work" </dev/null
	done
	expect_exit 1 "*the command was stopped*" timeout 60 rvtlbctl run -- sh -c 'kill -STOP $$'
	expect_exit 1 "*--setup was stopped*" timeout 60 rvtlbctl run --setup 'kill -STOP $$' -- true
}

test_a_report_without_a_module_says_why_and_keeps_the_last_one() {
	expect_exit 1 "*module does not load: this is no 64-bit RISC-V*" rvtlbctl report
	expect_exit 1 "*rvtlb-report-2.txt*" rvtlbctl report
	expect_like text "$(cat rvtlb-report.txt)" "Report of rvtlb*safe *Not known*deploy *Nothing*== doctor ==*insmod*no:*"
	expect "the widest line" "$(awk 'length > 78' rvtlb-report.txt)" ""
	expect_exit 1 "*" rvtlbctl report --json report
	expect keys "$(jq -c '[.doctor.schema, .verify, .costs, .suite, .tune, .deploy, has("tune")]' report)" \
		"[1,null,null,null,null,null,true]"
	expect_exit 1 "*# Report*- safe: *## machine??    board*## doctor??    hooks*" rvtlbctl report --markdown -
	expect_exit 2 '*--budget takes a time with its unit*"15"' rvtlbctl report --budget 15
	expect_exit 1 "*report /no/such: No such*" rvtlbctl report --budget "2 MIN" /no/such
}
