# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlbctl against the real module. tests/host/rvtlbctl.sh has what needs none.

test_set_changes_what_status_shows() {
	expect_exit 0 "policy=eager threshold=8 *" rvtlbctl set Eager threshold = 8
	expect_exit 0 "policy *eager*hooks *$BACK_END*" rvtlbctl status
	expect_exit 0 '{"schema": 1, "settings": {"policy": "eager", "threshold": "8", *' \
		rvtlbctl status --json
}

test_set_passes_on_the_modules_refusal() {
	expect_exit 2 '*no such policy: "fast"*' rvtlbctl set fast
	expect_exit 1 "*lacks Svinval" rvtlbctl set eager,fence=sinval
	expect config "$(cat "$R/config")" "$(cat /tmp/defaults)"
}

test_stats_shows_the_files_figures() {
	configure policy=stock
	expect requests "$(rvtlbctl stats | awk '$1 == "requests" { print $2 }')" "$(total requests)"
	expect_exit 0 "*\"cpu\": 3, *\"total\": {\"requests\": $(total requests), *" rvtlbctl stats --json
}

test_ab_applies_each_config_to_the_starting_settings() {
	configure threshold=9
	expect_exit 0 "*\"lazy\", \"threshold\": \"1\"*\"batched\", \"threshold\": \"9\"*" \
		rvtlbctl ab lazy,threshold=1 fence=sfence --workload mprotect --rounds 2 --time 10 --json
	expect_like config "$(cat "$R/config")" "policy=batched threshold=9 *fence=auto*"
}

test_a_knob_that_observe_leaves_idle_is_compared_under_batched() {
	local work="--workload mprotect --rounds 1 --time 1 --json"

	configure policy=observe
	for command in "ab threshold=0 threshold=8" "sweep threshold 0 8"; do
		# shellcheck disable=SC2086 # words
		rvtlbctl $command $work >/tmp/json 2>/tmp/errors
		expect "policies of $command" "$(results policy)" "batched batched"
		expect_like notice "$(cat /tmp/errors)" "*threshold does nothing under policy=observe, so policy=batched*"
	done
	# shellcheck disable=SC2086 # words
	rvtlbctl ab profile=off profile=on $work >/tmp/json
	expect "policies for the profile" "$(results policy)" "observe observe"
	expect_exit 0 "*threshold is set, but does nothing under policy=observe*policy=observe threshold=8 *" \
		rvtlbctl set threshold=8
}

test_remote_calls_that_nobody_counts_are_not_given_as_none() {
	only_with RISCV_PMU_SBI
	rvtlbctl ab stock observe --rounds 1 --time 100 --workload dontneed --json >/tmp/json
	if [ "$(info auto_transport)" = sbi ]; then
		expect calls "$(rounded remote_calls_per_op)" "1 1"
	else
		expect_like calls "$(results remote_calls_per_op)" "null 1*"
		expect_exit 0 "*stock *unavailable unavailable*" \
			rvtlbctl ab stock observe --rounds 1 --time 1 --workload dontneed
	fi
}

test_debugfs_need_not_be_mounted() {
	expect_exit 0 "policy=eager threshold=8 *" \
		unshare -m sh -c "umount /sys/kernel/debug && rvtlbctl set eager threshold=8"
	expect_like config "$(cat "$R/config")" "policy=eager threshold=8 *"
}

test_what_is_missing_is_named() {
	only_with SWAP
	swapoff /dev/ram0
	expect_exit 1 "*reclaim needs*swapon*" rvtlbctl ab eager lazy --workload reclaim
	swapon /dev/ram0
	expect_exit 1 "*needs 5 harts*" rvtlbctl ab eager lazy --workload mprotect:threads=5
	echo nobody:x:65534:65534::/:/bin/sh >/tmp/passwd
	install -D /tmp/passwd /etc/passwd
	expect_exit 1 "*run this as root" su nobody -c "rvtlbctl set eager"
	rmmod rvtlb
	expect_exit 1 "*not loaded: run insmod*" rvtlbctl status
}
