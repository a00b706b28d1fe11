# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlbctl explain, on the flushes of tool/known.c.

# shellcheck source=tests/guest/explaining.sh
. /tests/explaining.sh

of() {
	row cause "$@"
}

# Until the test ends.
flush_beside() {
	(
		while :; do
			known madvise 200 0
			known mremap 200 0
		done
	) &
	neighbour=$!
	trap 'kill $neighbour' EXIT
}

# expect_cause ACTION CAUSE PAGES: it comes first, with 50 requests that each interrupt three harts.
expect_cause() {
	explain_known "$1"
	expect "the first cause of $1" "$(results cause | cut -d' ' -f1)" "$2"
	expect "$1" "$(of "$2" requests remote harts_interrupted typical_pages)" "50 50 150 $3"
	[ "$(of "$2" wait_ns)" -gt 0 ] || fail "$1 took no time"
}

test_it_names_each_cause_with_its_counts_while_another_process_flushes() {
	configure policy=stock
	flush_beside
	for call in madvise mprotect munmap mremap; do
		# Without that entry point, the other three flush the whole address space.
		[ $call = mremap ] || present flush_tlb_mm_range && pages=1 || pages=null
		expect_cause $call $call "$pages"
		expect "causes of $call" "$(results cause)" $call
	done
	expect_cause cow fault 1
	explain_known fork
	expect fork "$(of clone requests remote harts_interrupted typical_pages)" "50 50 150 null"
	explain_known code
	expect fence.i "$(of riscv_flush_icache requests icache_remote)" "0 50"
	expect config "$(info config)" "$(sed 's/policy=[a-z]*/policy=stock/' /tmp/defaults)"
}

test_reclaim_is_put_down_to_whoever_does_it() {
	only_with SWAP
	# After a batch, the next call would flush once more.
	configure policy=eager
	explain_known pageout
	expect pageout "$(of madvise requests remote harts_interrupted)" "50 50 150"

	rvtlbctl explain --time 5min --json >/tmp/json &
	await is_counting $!
	(
		# kswapd starts with 30% of memory free, and has as much again to reclaim. A hog
		# that went on would do most of that itself.
		usual=$(sysctl -n vm.watermark_scale_factor)
		trap 'sysctl -qw "vm.watermark_scale_factor=$usual"' EXIT
		sysctl -qw vm.watermark_scale_factor=3000
		hog &
		await_kswapd 1
		kill -STOP $!
		# More than the caches that it can drop without a flush.
		await_kswapd 4096
		kill -KILL $!
	)
	kill -INT $!
	wait $!
	expect_like "the machine's causes" "$(results cause)" "*kswapd[0-9]*"
}

test_a_command_is_counted_with_its_children_and_orphans() {
	rmmod rvtlb
	load observe_only=1
	flush_beside
	trap 'kill $neighbour; rmmod rvtlb' EXIT
	rvtlbctl explain --json -- sh -c 'echo hello; known mremap 20 0; (known mremap 30 0 &) | cat' \
		>/tmp/json 2>/tmp/errors
	expect mremap "$(of mremap requests remote harts_interrupted)" "50 50 150"
	expect "its output" "$(cat /tmp/errors)" hello
	expect_like causes " $(results cause) " "* execve *"
	expect_exit 1 "*interrupted other harts*exit status 3" rvtlbctl explain -- sh -c 'exit 3'
	expect_exit 1 "*cannot run nonesuch*" rvtlbctl explain -- nonesuch
	expect profile "$(cat "$PARAMS/profile")" off
}

test_its_forecast_is_what_lazy_then_defers() {
	local forecast spared

	for action in madvise munmap; do
		configure policy=observe
		rvtlbctl explain --json -- known $action 200 1 >/tmp/json
		forecast=$(of $action harts_sparable)
		configure policy=lazy
		rvtlbctl explain --json -- known $action 200 1 >/tmp/json
		spared=$(of $action harts_spared)
		[ $((spared >= 200 && 10 * forecast >= 9 * spared && 10 * forecast <= 11 * spared)) = 1 ] ||
			fail "$action: the forecast was $forecast, and lazy spared $spared"
	done
}

# shellcheck disable=SC2094 # the keys wait for the screen
test_ctrl_c_ends_the_command_and_not_the_explanation() {
	: >/tmp/screen
	{
		await grep -q started /tmp/screen
		printf '\003'
	} | terminal rvtlbctl explain -- sh -c 'known madvise 5 0; echo started; exec sleep 600' >>/tmp/screen
	expect_like screen "$(squeeze </tmp/screen)" "*madvise 5 5 15 *"
}

has_sleepers() {
	[ "$(pidof sleep | wc -w)" = 3 ]
}

test_any_signal_ends_the_counting_and_all_that_the_command_started() {
	for signal in INT TERM HUP USR1; do
		rvtlbctl explain -- sh -c 'trap "" INT TERM HUP USR1; sleep 600 & setsid sleep 600 & sleep 600' >/tmp/said &
		await has_sleepers
		kill -$signal $!
		case $signal in
		INT | TERM)
			wait $!
			expect_like "after SIG$signal" "$(cat /tmp/said)" "*Flushes of*"
			;;
		*) wait $! || expect "what it died of" "$(kill -l $?)" $signal ;;
		esac
		expect "what SIG$signal left" "$(pidof sleep)" ""
		expect profile "$(cat "$PARAMS/profile")" off
	done
}

test_it_says_what_would_help() {
	configure policy=observe
	expect_like asleep "$(rvtlbctl explain -- known madvise 200 0 | squeeze)" \
		"*madvise 200 200 600 * 1 *% 0 *total*lazy would spare*top origin is unmap*compare stock and lazy*"
	expect_like busy "$(rvtlbctl explain -- known madvise 200 3 | squeeze)" \
		"*were running the address space*No policy can spare*"
}

test_a_watch_takes_one_process_and_ends_with_the_module() {
	exec 3<>/proc/driver/rvtlb/causes
	! echo 99999 >&3 || fail "it watches a process that does not exist"
	echo 0 >&3
	! echo 0 >&3 || fail "it took a second process"
	known madvise 7 0
	expect madvise "$(awk '$2 == 233 { sum += $4 } END { print sum }' <&3)" 7
	rmmod rvtlb
	load
	known madvise 7 0
	! cat <&3 || fail "it can still be read"
}
