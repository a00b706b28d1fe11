# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A run of rvtlbctl's that is killed, or interfered with. tests/host/trials.c has verify's own processes.

machine_state() {
	cat /sys/kernel/mm/transparent_hugepage/hugepages-*/enabled /sys/kernel/mm/hugepages/*/nr_hugepages
	info config
}

is_verifying() {
	[ "$(pidof rvtlbctl | wc -w)" -gt 1 ] && grep -q '\[madvise' /sys/kernel/mm/transparent_hugepage/hugepages-2048kB/enabled
}

start_verify() {
	rvtlbctl verify eager --rounds 20 >/tmp/said 2>&1 &
	await is_verifying
}

# expect_failure PATTERN: of the run in the background.
expect_failure() {
	wait $! && fail "it passed: $(cat /tmp/said)"
	expect_like "what it said" "$(tail -n 1 /tmp/said)" "$1"
}

test_each_signal_leaves_the_machine_as_it_was() {
	local before

	before=$(machine_state)
	for signal in INT TERM HUP USR1 SEGV; do
		start_verify
		expect_exit 1 "*another rvtlbctl is running*" rvtlbctl run --workload mprotect
		kill -$signal $!
		wait $! && fail "it did not die of SIG$signal"
		expect "what it died of" "$(kill -l $?)" $signal
		expect "after SIG$signal" "$(machine_state)" "$before"
	done
}

test_the_next_run_puts_back_what_a_killed_one_left() {
	local before

	before=$(machine_state)
	start_verify
	expect_exit 0 "policy *eager*" rvtlbctl status
	kill -KILL $!
	wait $! || :
	expect_exit 0 "*was killed: put*2048kB/enabled*nr_hugepages*policy=batched*" rvtlbctl status
	expect "afterwards" "$(machine_state)" "$before"
	expect_exit 0 "policy *" rvtlbctl status

	# Settings that were made since, or are those of a new load, are somebody's own.
	# shellcheck disable=SC2016 # the command expands it
	set -- rvtlbctl ab eager lazy --cleanup "echo stop" -- sh -c 'kill -KILL $PPID'
	"$@" || :
	configure policy=observe
	expect_exit 0 "*before its --cleanup*echo stop*changed since*policy *observe*" rvtlbctl status
	"$@" || :
	rmmod rvtlb
	load policy=eager
	expect_like "after a new load" "$(rvtlbctl status | head -n 1)" "policy *eager"
}

test_a_change_of_the_settings_fails_the_run_even_if_it_is_taken_back() {
	local tamper="echo observe >$R/policy; echo eager >$R/policy" said="*did not test what it names"

	start_verify
	sh -c "$tamper"
	expect_failure "$said"
	expect_exit 1 "$said" rvtlbctl ab eager eager -- sh -c "$tamper"
	expect_exit 1 "$said" rvtlbctl ab eager eager --setup "$tamper" --workload mprotect
	expect_exit 1 "$said" rvtlbctl tune -- sh -c "$tamper"
	expect_exit 1 "$said" rvtlbctl explain -- sh -c "$tamper"

	rvtlbctl tune --time 1s >/tmp/said 2>&1 &
	until grep -q 'did not test' /tmp/said; do sh -c "$tamper"; done
	expect_failure "$said"
}

test_rmmod_fails_the_run() {
	start_verify
	rmmod rvtlb
	expect_failure "*the module was unloaded during the run"
	load
	expect_exit 1 "rvtlbctl: the module was unloaded during the run" rvtlbctl ab eager lazy -- rmmod rvtlb
	load
	expect_exit 1 "*did not test what it names" rvtlbctl ab eager lazy -- sh -c 'rmmod rvtlb; insmod /rvtlb.ko policy=eager'
	expect "the new module's policy" "$(cat "$PARAMS/policy")" eager
}

test_a_hugetlb_limit_is_no_stale_translation() {
	only_with CGROUP_HUGETLB
	echo +hugetlb >/sys/fs/cgroup/cgroup.subtree_control
	mkdir /sys/fs/cgroup/limited
	trap 'rmdir /sys/fs/cgroup/limited' EXIT
	echo 0 >/sys/fs/cgroup/limited/hugetlb.2MB.max
	expect_exit 0 "*Not tested:*could not test*hugetlb*Bus error*cgroup*eager: ok: * 0 failed*not all was*" \
		sh -c 'echo $$ >/sys/fs/cgroup/limited/cgroup.procs; rvtlbctl verify eager --rounds 1'
}

test_a_full_disk_keeps_the_old_picture() {
	mkdir -p /tmp/small
	mount -t tmpfs -o size=4k none /tmp/small
	trap 'umount /tmp/small' EXIT
	echo old >/tmp/small/svg
	expect_exit 1 "*verdict*No space left*" rvtlbctl ab eager lazy --rounds 1 --svg /tmp/small/svg -- true
	expect files "$(ls /tmp/small) $(cat /tmp/small/svg)" "svg old"
}

test_under_observe_only_each_command_says_to_reload() {
	rmmod rvtlb
	load observe_only=1
	trap 'rmmod rvtlb' EXIT
	expect_exit 1 "*reload it without observe_only" rvtlbctl ab stock lazy --workload mprotect
	expect_exit 1 "*reload it without observe_only" rvtlbctl tune
	expect_exit 1 "*reload it without observe_only" rvtlbctl tune -- true
	rvtlbctl report --budget 20min /tmp/observed >/dev/null 2>&1 || fail "$(cat /tmp/observed)"
	expect_like report "$(squeeze </tmp/observed)" \
		"*gain Not measured*without observe_only*deploy *== costs ==*one ASID - *without observe_only*"
	expect_exit 0 "*policy *observe *yes*policy *lazy *no: *reload it without observe_only*" rvtlbctl doctor
	rvtlbctl verify observe --rounds 1 >/tmp/verify 2>/dev/null || only_refaults_are_stale /tmp/verify
	expect_like verify "$(cat /tmp/verify)" "Not tested:*rvtlb's own*reload it*observe: * cases passed*"
}
