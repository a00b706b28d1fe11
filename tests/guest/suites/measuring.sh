# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlbctl's commands that measure. tests/host/ has the statistics, and what needs no module.

# How much faster it is, "make bench" says.
test_a_comparison_needs_no_other_flag() {
	rvtlbctl ab stock lazy --workload mprotect >/tmp/table
	expect_like table "$(squeeze </tmp/table)" "board *qemu*OpenSBI [1-9]*lazy: policy=lazy*emulator*\
24 rounds* stock * baseline 2.0* 6.0* lazy * 0* 0*"
}

# The command's figure wanders, whatever the policy. tests/host/statistics.c has the error rates.
test_a_difference_within_the_noise_is_inconclusive() {
	echo 1 >/tmp/figure
	# shellcheck disable=SC2016 # the command expands it
	rvtlbctl ab batched batched --rounds 8 --json --metric '[0-9]+' -- \
		sh -c 'read -r n </tmp/figure; echo $((n * 7 % 23)) >/tmp/figure; echo $((100 + n))' >/tmp/json
	expect verdicts "$(results verdict)" "baseline inconclusive"
	[ "$(results speedup)" != "1 1" ] || fail "there was no noise"
}

# The command's figure is the threshold, plus 1000.
test_a_metric_has_its_direction_and_a_margin_its_verdict() {
	# shellcheck disable=SC2016 # the command expands it
	set -- --rounds 2 --metric 'got ([0-9]+)' -- sh -c 'echo got 1; echo got $((1000 + $(cat $R/threshold)))'
	rvtlbctl sweep Threshold 0,5 500 --margin 1% --json "$@" >/tmp/json
	expect higher "$(results speedup) $(results verdict)" "1 1.005 1.5 baseline equivalent faster"
	rvtlbctl sweep threshold 0 5 250 --lower-is-better --margin "1 %" --svg /tmp/svg "$@" >/tmp/table
	expect_like lower "$(tr '\n' ' ' </tmp/table)" "*=5 is within 1% of*at worst 0.5% slower*is ruled out.\
*=250 is 20.0% slower than*not ruled out*"
	expect_like plot "$(cat /tmp/svg)" "<svg*>250</text>*>threshold</text>*qemu*emulator*</svg>"
}

test_a_sweep_is_drawn_in_the_order_of_its_values() {
	rvtlbctl sweep threshold 64 balance 8 128 --rounds 1 --svg /tmp/svg -- true
	expect "labels from the left" "$(sed -n 's/^<text x="\([0-9]*\).*"middle">\(.*\)<.*/\1 \2/p' /tmp/svg |
		sort -n | cut -d' ' -f2 | xargs)" "8 64 threshold 128 balance"
}

# Two rounds give an interval that is much wider than its samples.
test_a_plot_has_whole_intervals_clear_titles_units_and_calls() {
	: >/tmp/runs
	# shellcheck disable=SC2016 # the command expands it
	rvtlbctl ab eager lazy --rounds 2 --svg /tmp/svg --figure 'one=x(.)' --figure 'two=x(.)' -- \
		sh -c 'echo >>/tmp/runs; echo x$(wc -l </tmp/runs) ms' >/dev/null
	expect_like texts "$(cat /tmp/svg)" "*>remote calls/run<*>one of sh*[0-9] ms<*>two of sh*"
	expect faults "$(awk '{ line = $0; gsub(/[^0-9.]/, " "); $0 = $0 " " line }
		/font-weight/ { titles[$2] }
		/<path.*width="3"/ && ++intervals && ($1 <= 200 || $3 >= 560) { print "clipped" }
		/<path.*width="1"/ { from[++lines] = $2; to[lines] = $4 }
		END {
			for (y in titles) for (i in from) if (from[i] < y + 0 && to[i] > y - 12) print "crossed"
			print intervals
		}' /tmp/svg)" 2
}

test_remote_calls_are_counted_by_whoever_sees_them() {
	rvtlbctl ab stock eager eager,transport=ipi --rounds 1 --time 400 --json \
		--workload mprotect --workload mprotect:siblings=none >/tmp/json
	expect calls "$(rounded remote_calls_per_op)" "2 2 2 0 0 0"
	expect harts "$(rounded harts_interrupted_per_op)" "6 6 6 0 0 0"
	expect firmware "$(results sbi_calls_per_op | cut -d' ' -f3)" null

	# With busy siblings there are few operations, so a stray flush would show.
	rvtlbctl ab lazy lazy --rounds 2 --time 20 --json --workload munmap >/tmp/json
	echo "$(results remote_calls_per_op) $(results harts_interrupted_per_op)" |
		awk '{ print } $1 > 1.001 || $3 > 3.001 * $1 || $4 > 3.001 * $2 { exit 1 }'
}

test_migrate_moves_its_pages_and_file_fault_maps_many_at_once() {
	local before

	before=$(sed -n 's/^pgmigrate_success //p' /proc/vmstat)
	rvtlbctl ab eager eager --rounds 1 --time 1 --json --workload migrate >/tmp/json
	[ "$(rounded remote_calls_per_op | cut -d' ' -f1)" -ge 256 ] || fail "$(cat /tmp/json)"
	[ $(($(sed -n 's/^pgmigrate_success //p' /proc/vmstat) - before)) -ge 2048 ] || fail "too few pages moved"

	before=$(sed -n 's/^thp_file_mapped //p' /proc/vmstat)
	rvtlbctl run --rounds 1 --time 1 --workload file-fault:pages=512 >/dev/null
	[ "$(sed -n 's/^thp_file_mapped //p' /proc/vmstat)" -le $((before + 3)) ] || fail "its faults mapped huge pages"
}

test_costs_times_each_transport_and_says_what_this_cpu_lacks() {
	rvtlbctl costs --rounds 2 >/tmp/table
	expect "remote flushes" "$(grep -cE '^remote flush by (SBI|IPI), .* [1-9][0-9]+  -?[0-9]+ to [0-9]+$' /tmp/table)" 8
	expect_like table "$(squeeze </tmp/table)" "*one address [0-9]*sinval.vma* - this CPU lacks Svinval*emulator*"
}

test_top_finds_a_hog_after_many_short_processes() {
	configure policy=observe
	exec 3<>/proc/driver/rvtlb/processes
	echo 0 >&3
	for _ in $(seq 200); do
		taskset 1 sh -c "echo flush_tlb_all >$HELPER"
	done
	known madvise 200 0
	cat <&3 >/tmp/rows
	expect_like "the hog" "$(awk '$NF == "known" { sum += $4 } END { print sum }' /tmp/rows)" "2[0-9][0-9]"
	[ "$(awk '$NF == "sh" || $NF == "other" { sum += $4 } END { print sum }' /tmp/rows)" -ge 200 ] ||
		fail "counts were lost: $(cat /tmp/rows)"
}

# rvtlbctl makes some flushes to see who counts them, and lazy rightly spares a hart that runs the spinner.
test_the_firmwares_count_is_found_while_other_work_shares_a_hart() {
	taskset -c 1 sh -c 'while :; do :; done' &
	trap 'kill $!' EXIT
	# shellcheck disable=SC2046 # a list
	rvtlbctl ab $(yes lazy | head -n 8) --rounds 1 --time 1 --workload mprotect:siblings=none --json >/tmp/json
	expect "counts that are missing" "$(results sbi_calls_per_op | xargs -n 1 | grep -c null)" 0
}

test_a_knob_that_does_nothing_is_refused() {
	set -- --workload mprotect
	expect_exit 2 "*threshold=8 does nothing under policy=stock*" rvtlbctl ab eager stock,threshold=8 "$@"
	expect_exit 2 "*batch=whole does nothing*" rvtlbctl ab eager eager,batch=whole "$@"
	expect_exit 2 "*add threshold=balance" rvtlbctl sweep tlb_entries 32 64 "$@"
	expect_exit 2 '*no such knob: "treshold"; choose from*' rvtlbctl sweep treshold 1 2 "$@"
	expect config "$(cat "$R/config")" "$(cat /tmp/defaults)"
}

test_it_warns_of_a_path_that_never_ran_and_of_the_firmware() {
	set -- --rounds 1 --time 50 --json
	expect_exit 0 "*path of batch never ran*" rvtlbctl sweep batch whole tracked --workload mprotect "$@"
	expect_exit 0 "*firmware overrides*" rvtlbctl sweep threshold 1 2 --workload mprotect "$@"
	configure transport=ipi
	expect_exit 0 '*"warnings": \[\]}' rvtlbctl sweep threshold 1 2 --workload mprotect "$@"
}

test_the_suite_runs_every_workload_that_can() {
	swapoff /dev/ram0
	rvtlbctl ab eager batched --suite --rounds 1 --time 1 --json >/tmp/json 2>/tmp/errors
	swapon /dev/ram0
	expect workloads "$(results workload | xargs -n 1 | uniq | xargs)" \
		"mprotect dontneed cow switch fault munmap refill unmap spawn jit wake crowd migrate file-fault"
	expect_like notices "$(cat /tmp/errors)" "*skipped: reclaim needs*skipped: reclaim-dirty*skipped: reclaim-clean*"
}

test_it_warns_that_profile_was_left_on() {
	configure profile=on
	expect_exit 0 "*Warning: profile=on*set profile=off*" rvtlbctl ab stock eager --rounds 1 -- true
	expect_exit 0 '*"warnings": ??}' rvtlbctl sweep profile off on --rounds 1 --json -- true
}

test_a_service_is_started_and_stopped_under_each_setting() {
	set -- "cat $PARAMS/policy >>/tmp/log"
	rvtlbctl ab eager lazy --rounds 1 --setup "$1" --cleanup "$1" --markdown \
		--figure 'more=(.)r' --figure 'less:lower=(.)r' -- sed 's/eager/1r/; s/lazy/2r/' "$PARAMS/policy" >/tmp/table
	expect policies "$(xargs </tmp/log)" "eager eager lazy lazy lazy lazy eager eager"
	expect_like table "$(squeeze </tmp/table)" "#### more of*| lazy | 2.00 | 2.00 |*#### less of*| lazy | 2.00 | 0.50 |*"
}

# The command's figure is best under one policy, and one threshold. tests/host/climb.c has noise.
test_tune_finds_what_is_best_for_a_command() {
	set -- --rounds 2 --metric '.*' -- awk "/policy=eager/ { n++ } /threshold=8 / { n++ } END { print n + 9 }" "$R/config"
	expect_exit 0 "*threshold=8 on*taken*verify 'policy=eager threshold=8'*options rvtlb policy=eager threshold=8?*" \
		rvtlbctl tune --apply "$@"
	expect_like config "$(info config)" "policy=eager threshold=8 *"
	expect_exit 0 '*"recommended": {}, "applied": false}' rvtlbctl tune --json --apply --rounds 2 --metric . -- echo 1
	expect_like config "$(info config)" "policy=eager threshold=8 *"
}

test_a_command_that_fails_stops_the_run() {
	expect_exit 1 "oh no*exit status 3*" rvtlbctl ab observe eager -- sh -c 'echo oh no; exit 3'
	expect config "$(cat "$R/config")" "$(cat /tmp/defaults)"
}

test_top_shows_rates_sizes_and_senders() {
	configure policy=observe profile=on
	(
		make_visits
		: >/tmp/flushing
		while :; do echo "flush_tlb_page 7000" >"$HELPER"; done
	) &
	trap 'kill $!' EXIT
	await test -e /tmp/flushing
	rvtlbctl top --count 1 --interval 0.5 >/tmp/top
	expect_like top "$(squeeze </tmp/top)" "policy=observe *all [1-9]* [1-9]*.[0-9] [1-9]*.[0-9] [1-9]* \
up to pages requests 1 [1-9]*#*name processes pid remote share harts fence.i run 1 $! [1-9]*"

	configure policy=stock
	expect_like stock "$(rvtlbctl top --count 1 --interval 0.2 | squeeze)" "*all - - - - - [1-9]*"
	rmmod rvtlb
	expect_like "no module" "$(rvtlbctl stats | squeeze)" "*sbi_calls sbi_fences ipis fence.i received 0 [1-9]*"
}

# Of two stopped processes, one is to make 50 remote flushes and one 50 remote fence.i.
test_top_groups_processes_by_name_and_can_leave_out_local_flushes() {
	local processes=

	configure policy=observe
	for action in madvise code; do
		known $action 50 0 wait &
		processes="$processes $!"
		await grep -q '^State:.T' /proc/$!/status
	done
	rvtlbctl top --json --count 1 --interval 4 >/tmp/json &
	await sh -c "ls -l /proc/$!/fd 2>&1 | grep -q processes"
	# Its interval lasts until they have stopped again, however long they take.
	kill -STOP $!
	for process in $processes; do
		kill -CONT "$process"
		await grep -q '^State:.T' "/proc/$process/status"
		kill -KILL "$process"
	done
	kill -CONT $!
	wait $!
	expect "processes, flushes and fence.i" "$(sed 's/.*"name": "known"//; s/}.*//' /tmp/json | tr -d , |
		awk -v seconds="$(results seconds)" '{ printf "%d %.0f %.0f", $4, $6 * seconds / 10, $10 * seconds / 10 }')" "2 5 5"

	# On one hart, every flush of the loop is local.
	taskset 1 rvtlbctl run --workload mprotect:pages=300,siblings=none --time 1min &
	trap 'kill $!' EXIT
	await sh -c "rvtlbctl top --count 1 --interval 0.2 | grep -q '^512 '"
	expect "remote ones of that size" "$(rvtlbctl top --count 1 --interval 0.2 --remote | grep -c '^512 ')" 0
}

# shellcheck disable=SC2016,SC2094 # the terminal's shell expands it; the keys wait for the screen
test_top_takes_keys_and_leaves_the_terminal_as_it_was() {
	: >/tmp/screen
	{
		await grep -q 'r: sizes of remote' /tmp/screen
		printf r
		await grep -q 'r: sizes of all' /tmp/screen
		printf q
		await grep -q 'status' /tmp/screen
	} | terminal sh -c 'stty -g >/tmp/before; rvtlbctl top --interval 0.2; s=$?; stty -g >/tmp/after; echo status $s' \
		>>/tmp/screen
	expect_like screen "$(cat /tmp/screen)" "*status 0*"
	expect modes "$(cat /tmp/after)" "$(cat /tmp/before)"
}

test_verify_passes_on_all_that_can_be_recommended() {
	local pools

	pools=$(cat /sys/kernel/mm/hugepages/*/nr_hugepages)
	rvtlbctl verify --rounds 1 >/tmp/verify 2>&1 || only_refaults_are_stale /tmp/verify
	expect_like notice "$(head -n 1 /tmp/verify)" "*switches the whole machine's*"
	expect_like "what comes first" "$(grep -v ' was stale under ' /tmp/verify | sed -n 2,6p | squeeze)" \
		"Not tested: could not test*napot*Svnapot*"
	expect settings "$(sed -n 's/: \(ok\|STALE\): [5-9][0-9] cases passed.*//p' /tmp/verify | xargs)" "$(choices policy) \
lazy threshold=511 transport=ipi park=on lazy threshold=511 fence=sfence transport=sbi batch=whole park=off icache=stock \
lazy threshold=0 transport=ipi"
	! grep 'migration small' /tmp/verify || fail "compaction did not serve for migration"
	expect "the per-CPU lists" "$(cat /proc/sys/vm/percpu_pagelist_high_fraction)" 0
	expect "huge pages" "$(cat /sys/kernel/mm/hugepages/*/nr_hugepages)" "$pools"
	expect config "$(cat "$R/config")" "$(cat /tmp/defaults)"
}

test_verify_tells_the_kernels_fault_with_refaults() {
	only_with_kernels_batch
	mount_disk
	expect_exit 1 "*stock: STALE*STALE refault-*eager: ok*the kernel's own*eager, batched and lazy each cure it.?An emulator*" \
		rvtlbctl verify stock eager --rounds 2
}

test_verify_tells_the_kernels_fault_with_shared_code_from_rvtlbs() {
	expect_exit 1 "*STALE shared-code*the kernel's own*policy=lazy,icache=lazy cures it.?An emulator*" \
		forgetful verify eager --rounds 1
	expect_exit 1 "*STALE shared-code small asleep?A hart used*Do not use those settings here*" \
		forgetful verify lazy --rounds 1
}
