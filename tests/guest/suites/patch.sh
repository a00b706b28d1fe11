# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# hooks=patch, and the tasks and kprobes that can be in its way.

before_test() {
	[ "$BACK_END" = patch ] || skip "it is about text patches"
	configure_defaults
}

patched() {
	cut -d' ' -f1 /proc/rvtlb_jumps | xargs
}

# Jump labels apart, nothing else changes the text meanwhile.
test_the_text_is_put_back_byte_for_byte() {
	local before

	configure policy=stock
	before=$(kernel_state)
	configure policy=lazy
	expect "patched functions" "$(patched)" "$(sed -n 's/ hooked$//p' "$R/info" | xargs)"
	configure policy=stock
	expect "the kernel under stock" "$(kernel_state)" "$before"
	configure policy=lazy
	rmmod rvtlb
	expect "the kernel after rmmod" "$(kernel_state)" "$before"
}

is_stalled() {
	grep -q stalled=1 "$HELPER"
}

# waits_for PLACE COMMAND...: a task is preempted there (see helper/stall.c), and outlasts no COMMAND.
waits_for() {
	local task

	only_with PREEMPT
	pin_shell 1
	taskset -c 3 sh -c "echo stall $1 >$HELPER" 2>/tmp/stall &
	task=$!
	until is_stalled; do
		[ "$1" != prologue ] || ! grep -q format /tmp/stall ||
			skip "the helper cannot do this function's first instruction by hand"
		kill -0 $task || fail "no task was held in the $1: $(cat /tmp/stall)"
	done
	shift
	"$@"
	! is_stalled || fail "$* did not wait"
	wait $task
}

test_arming_waits_for_a_task_in_the_displaced_instructions() {
	configure policy=stock
	waits_for prologue configure policy=observe
}

# says_why TEST...: meanwhile "info" answers, and says what is being waited for.
# The wait can be short, so the reader starts first and never pauses.
says_why() {
	local reader

	rm -f /tmp/reading /tmp/done
	taskset -c 2 awk -v info=/proc/driver/rvtlb/info 'BEGIN {
		while ((getline line <"/tmp/done") < 0) {
			while ((getline line <info) > 0)
				if (line ~ /^waiting_for .*preempted/)
					exit 0
			close(info)
			printf "" >"/tmp/reading"
		}
		exit 1
	}' &
	reader=$!
	await test -e /tmp/reading
	trap 'touch /tmp/done' EXIT
	"$@"
	touch /tmp/done
	wait $reader || fail "info never said what was being waited for"
}

test_disarming_waits_for_one_in_the_middle_of_the_jump() {
	says_why waits_for jump configure policy=stock
	expect "afterwards" "$(info waiting_for)" nothing
}

test_unloading_waits_for_one_in_a_replacement() {
	says_why waits_for replacement rmmod rvtlb
}

test_and_for_one_in_displaced_instructions() {
	waits_for displaced rmmod rvtlb
}

test_a_kprobe_that_came_first_keeps_every_jump_out() {
	only_with KPROBES
	rmmod rvtlb
	load policy=stock hooks=patch
	trap 'rmmod rvtlb' EXIT
	for how in "" disabled; do
		echo "probe $(body_of flush_tlb_all) $how" >"$HELPER"
		expect_refusal "$R/policy" eager busy "a kprobe is in flush_tlb_all*"
		expect "patched functions" "$(patched)" ""
		echo unprobe >"$HELPER"
	done
	configure policy=eager
}

test_auto_shares_the_function_with_it_in_another_way() {
	only_with KPROBES
	rmmod rvtlb
	echo "probe $(body_of flush_tlb_all)" >"$HELPER"
	trap 'echo unprobe >"$HELPER"; rmmod rvtlb' EXIT
	load policy=observe hooks=auto
	[ "$(info hooks)" != patch ] || fail "it has patched over the kprobe"
	expect_counts 0 flush_tlb_all req_kernel=1 "$(kernel_flush_count)"
}

test_a_kprobe_that_comes_later_is_refused_until_the_jump_is_gone() {
	only_with KPROBES
	expect_exit 1 "*Invalid argument" tell_helper "probe $(body_of flush_tlb_all)"
	expect_counts 0 flush_tlb_all req_kernel=1
	configure policy=stock
	echo "probe $(body_of flush_tlb_all)" >"$HELPER"
	echo unprobe >"$HELPER"
}

test_switching_kprobes_and_ftrace_off_takes_no_jump_away() {
	only_with KPROBES
	configure policy=lazy
	trap 'echo 1 >/sys/kernel/debug/kprobes/enabled; sysctl -w kernel.ftrace_enabled=1 || :' EXIT
	echo 0 >/sys/kernel/debug/kprobes/enabled
	sysctl -w kernel.ftrace_enabled=0 || :
	expect_counts 0 "flush_tlb_page 7000" req_page=1 harts_spared=3
}
