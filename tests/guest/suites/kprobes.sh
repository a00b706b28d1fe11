# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# With hooks=kprobes, anyone can take the entry points' hooks away.

SWITCH=/sys/kernel/debug/kprobes/enabled

test_harts_are_still_tracked_while_kprobes_are_switched_off() {
	trap 'echo 1 >$SWITCH' EXIT
	configure policy=lazy
	defer_on_the_others
	echo 0 >$SWITCH
	make_visits
	[ "$(total catchups)" -ge 3 ] || fail "only $(total catchups) deferred flushes were run"
	expect hooks "$(info flush_tlb_page) $(info switch_mm) $(info __switch_to)" "unhooked hooked hooked"
	await sh -c "dmesg | grep -q 'rvtlb: lost the hook on .*flush_tlb'"
	expect_refusal "$R/threshold" 8 busy "a hook is lost*"

	echo 1 >$SWITCH
	pin_shell f
	expect_counts 0 "flush_tlb_page 7000" harts_interrupted=0 harts_spared=3
}

test_nothing_is_stale_while_they_go_off_and_on() {
	trap 'echo 1 >$SWITCH' EXIT
	reserve_huge_pages
	# While they are off, the batch is the kernel's alone.
	# shellcheck disable=SC2046 # a word or none
	stale $(refault_excuse) 3 >/tmp/stale &
	while kill -0 $! 2>/dev/null; do
		configure policy=lazy
		usleep 300000
		echo 0 >$SWITCH
		echo 1 >$SWITCH
	done
	wait $! || fail "$(grep STALE /tmp/stale)"
}

test_nothing_is_armed_while_they_are_off() {
	trap 'echo 1 >$SWITCH' EXIT
	echo 0 >$SWITCH
	expect_refusal "$R/policy" lazy busy "a hook is lost*"
	configure policy=stock
	expect_refusal "$R/policy" observe busy "kprobes are switched off*"
	expect hooks "$(hooks_in_place)" ""
}

# Where in its page the next slot for stepping is. To ask uses it up.
next_slot() {
	echo "probe $(body_of flush_tlb_page)" >"$HELPER"
	sed 's/.* slot=\([0-9]*\).*/\1/' "$HELPER"
	echo unprobe >"$HELPER"
}

test_arming_and_disarming_use_up_no_slot() {
	local first

	rmmod rvtlb
	load policy=stock
	first=$(next_slot)
	configure policy=lazy
	configure policy=stock
	expect "the next slot" "$(next_slot)" $(((first + 8) % 4096))
}

test_slots_that_cannot_be_freed_are_logged_and_do_not_run_out() {
	rmmod rvtlb
	insmod /variants/no-slot-cache.ko hooks=kprobes policy=stock
	trap 'rmmod rvtlb' EXIT
	# Each arming takes at least one of the 256.
	for _ in $(seq 257); do
		echo observe >"$R/policy" || break
		configure policy=stock
	done
	expect_like refusal "$(info last_error)" "*slots cannot be freed*"
	dmesg | grep "rvtlb: cannot free the kprobes' slots"
}

# A second trap would be single-stepped, which kills 6.6.51 to 6.6.89. This comes last,
# since the slot that its probe shares with ours is never freed.
test_the_kernels_code_is_called_without_a_second_trap() {
	configure policy=observe
	expect_counts 0 "flush_tlb_page 7000 count_traps" req_page=1 traps=1
}
