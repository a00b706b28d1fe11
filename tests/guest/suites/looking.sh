# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Where rvtlbctl has not seen everything, it looks again or says so.
# shellcheck disable=SC2016 # other shells expand them

# shellcheck source=tests/guest/explaining.sh
. /tests/explaining.sh

before_test() {
	configure_defaults
	configure policy=observe
}

# It waits until its parent is gone.
cat >/tmp/daemon <<-'END'
	while [ -e "/proc/$1/exe" ]; do usleep 20000; done
	exec known mremap 100 0
END

test_a_descendant_that_daemonizes_is_counted_to_its_end() {
	sh -c 'setsid sh /tmp/daemon $$ & kill -STOP $$; (setsid sh /tmp/daemon $$ &)' &
	parent=$!
	await_stop $parent
	rvtlbctl explain --pid $parent --time 5min --json >/tmp/json &
	await is_counting $!
	known mremap 7 0
	kill -CONT $parent
	wait $!
	expect mremap "$(row cause mremap requests)" 200
}

test_a_zombie_is_refused() {
	sh -c 'sh -c "until grep -q sleep /proc/$$/comm; do :; done" & echo $! >/tmp/zombie; exec sleep 600' &
	await sh -c 'grep -q "^State:.Z" /proc/$(cat /tmp/zombie)/status'
	expect_exit 1 "*that process has exited*" rvtlbctl explain --pid "$(cat /tmp/zombie)"
}

test_what_was_counted_in_part_is_not_said_not_to_matter() {
	rvtlbctl explain --json -- sh -c 'sleep 600 &' >/tmp/json
	expect_like "a leftover" "$(conclusion)" "Flushes *left something running*"
}

test_three_thousand_mappings_are_all_listed_and_more_are_owned_up_to() {
	pin_shell 1
	explain_known files 3000
	expect "files, and rows evicted" "$(grep -o '"file", "name": "0' /tmp/json | wc -l) $(top_row mappings evicted)" "3000 0"
	rvtlbctl explain -- known files 9000 0 | squeeze >/tmp/said
	expect_like "with 9000" "$(cat /tmp/said)" "*other file mappings, for whose names the module had no room*"
}

test_origins_are_ranked_by_the_harts_that_they_interrupted() {
	configure policy=lazy
	rvtlbctl explain --json -- sh -c 'known mprotect 500 0; known mremap 100 1' >/tmp/json
	expect "the first origin" "$(top_row origins origin)" remap
	expect_like conclusion "$(conclusion)" "*top origin is remap*"
}

test_top_shows_the_pids_of_its_own_namespace() {
	only_with PID_NS
	unshare -pf sh -c 'rvtlbctl top --json --interval 200ms >/tmp/json &
		until [ -s /tmp/json ]; do usleep 20000; done
		known madvise 200 0 & echo $! >/tmp/pid; wait $!
		until grep -q known /tmp/json; do usleep 20000; done'
	expect pid "$(grep -oE '"pid": [0-9]+, "name": "known"' /tmp/json | sort -u)" \
		"\"pid\": $(cat /tmp/pid), \"name\": \"known\""
}

test_top_streams_a_line_for_each_interval() {
	rvtlbctl top --json --interval 200ms --count 3 >/tmp/json
	expect lines "$(grep -c '^{"schema": 1, "seconds": .*}$' /tmp/json)" 3
}

test_tops_histogram_has_no_row_that_nobody_can_read() {
	while :; do tell_helper flush_tlb_range 0 100000000000000; done &
	await sh -c "grep -qE '^[0-9]{14} [1-9]' $R/histogram"
	rvtlbctl top --count 1 >/tmp/said
	grep -q '^>1Mi  *[1-9]' /tmp/said || fail "$(cat /tmp/said)"
	! grep -E '^[0-9]{7}' /tmp/said || fail "such a row is left"
}

test_ab_says_why_it_has_no_counts_beside_top() {
	only_with RISCV_PMU_SBI
	rvtlbctl top --json --interval 200ms >/tmp/stream &
	await test -s /tmp/stream
	expect_like ab "$(rvtlbctl ab stock lazy --rounds 1 --time 10 --workload dontneed | squeeze)" \
		"*stock *unavailable*unavailable: another program, such as rvtlbctl top*"
}

test_verify_says_how_many_harts_it_has_used() {
	expect_exit 0 "Not tested:*could not test 2 of the 4 harts*it used 2*" \
		sh -c 'taskset -c 0,1 rvtlbctl verify eager --rounds 1 2>/dev/null'
}

# interrupt_ab WORK...: in its fourth round. Each sample adds a line to /tmp/samples.
interrupt_ab() {
	: >/tmp/samples
	rvtlbctl ab eager lazy --json --cleanup : --prepare 'echo >>/tmp/samples
		[ $(wc -l </tmp/samples) != 10 ] || kill -INT $PPID' "$@" >/tmp/json &
	wait $! && fail "it passed"
	expect "what it died of" "$(kill -l $?)" INT
	expect rounds "$(results rounds)" 3
	expect_like warnings "$(cat /tmp/json)" "*interrupted after 3 of 24 rounds*"
	expect policy "$(cat "$PARAMS/policy")" observe
}

test_ctrl_c_keeps_the_rounds_that_are_complete() {
	interrupt_ab --workload mprotect --time 10
	interrupt_ab -- true
}

# shellcheck disable=SC2094 # the keys wait for the command
test_and_does_not_wait_for_the_sample_that_is_running() {
	: >/tmp/samples
	{
		await grep -q 5 /tmp/samples
		printf '\003'
	} | terminal rvtlbctl ab eager lazy -- \
		sh -c 'echo $(($(wc -l </tmp/samples) + 1)) >>/tmp/samples; ! grep -q 5 /tmp/samples || sleep 6000' >/tmp/screen || :
	expect_like screen "$(squeeze </tmp/screen)" "*(1 round; *interrupted after 1 of 24 rounds*"
	expect "what is left" "$(pidof sleep)" ""
}
