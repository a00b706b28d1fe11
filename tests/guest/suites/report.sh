# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlbctl report, as far as it can be tested in a few seconds. budget.sh has a whole one.

before_test() {
	[ ! -d "$PARAMS" ] || rmmod rvtlb
	cd / || exit
	trap '[ ! -d "$PARAMS" ] || rmmod rvtlb' EXIT
}

start_report() {
	rm -f /tmp/report
	rvtlbctl report /tmp/report >/tmp/said 2>&1 &
	await grep -q 'this step: verify' /tmp/report
	await grep -qx lazy "$PARAMS/policy"
}

test_ctrl_c_leaves_what_was_learnt_and_the_machine_as_it_was() {
	local pools

	pools=$(cat /sys/kernel/mm/hugepages/*/nr_hugepages)
	start_report
	kill -INT $!
	! wait $! || fail "it passed"
	expect_like report "$(squeeze </tmp/report)" \
		"*safe Not known*deploy Nothing*Stopped (Interrupt)*verify did not finish*isa rv64*mmu sv57 asid_bits 16 preemption [nvflr]*== doctor ==*insmod yes*"
	[ ! -d "$PARAMS" ] || fail "the module that it loaded is still there"
	expect "huge pages" "$(cat /sys/kernel/mm/hugepages/*/nr_hugepages)" "$pools"
}

test_a_killed_one_says_what_was_running() {
	load threshold=9
	start_report
	kill -KILL $!
	await grep -qx batched "$PARAMS/policy"
	# Its child holds the lock until it has put everything back.
	await rvtlbctl set profile=off
	expect_like settings "$(info config)" "policy=batched threshold=9 *"
	expect_like report "$(squeeze </tmp/report)" "*UNFINISHED*this step: verify*== doctor ==*insmod yes*"
}

test_it_says_why_the_module_does_not_load() {
	mkdir /tmp/built
	cd /tmp/built || exit
	cp /variants/missing-function.ko rvtlb.ko
	expect_exit 1 "*does not load: insmod*not supported*" rvtlbctl report
	expect_like report "$(squeeze <rvtlb-report.txt)" "*kernel log ==*not loaded: the kernel has no function*"
}

# The report is behind a link that leads nowhere at first.
test_a_full_disk_ends_it_with_the_module_unloaded_and_no_word_of_a_hang() {
	only_with TMPFS
	mkdir -p /tmp/small
	mount -t tmpfs -o size=16k none /tmp/small
	rm -f /tmp/report
	ln -s small/report /tmp/report
	rvtlbctl report /tmp/report >/tmp/said 2>&1 &
	await grep -q 'this step: verify' /tmp/report
	! cat /dev/zero >/tmp/small/zeros 2>/dev/null || fail "the disk has no end"
	await grep -qx lazy "$PARAMS/policy"
	# That ends verify, and the report goes on to its next step.
	kill "$(pidof rvtlbctl | xargs -n 1 | grep -vx $! | sort -n | head -n 1)"
	! wait $! || fail "it passed"
	[ ! -d "$PARAMS" ] || fail "the module that it loaded is still there"
	[ -L /tmp/report ] || fail "the link has been replaced"
	expect_like file "$(squeeze </tmp/report)" "*run Stopped (the file could not be written: No space left*"
	expect_like output "$(squeeze </tmp/said)" "*== doctor ==*insmod yes*No space left on device"
	rm /tmp/report
	umount /tmp/small
}
