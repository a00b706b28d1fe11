# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlb is built in, and the command line has asked for lazy and a fault_threshold.

before_test() { :; }

test_the_policy_is_in_effect_before_init() {
	expect_like log "$(dmesg | grep -e rvtlb: -e 'Run /init' | squeeze)" "*rvtlb: *policy=lazy*Run /init*"
	expect_like config "$(cat "$R/config")" "policy=lazy *fault_threshold=8 *"
	echo 7 >"$PARAMS/threshold"
	expect parameters "$(cat "$PARAMS/policy") $(cat "$R/threshold")" "lazy 7"
	[ "$(total parks)" -gt 0 ] || fail "no hart has parked"
}

test_it_is_as_able_as_the_module() {
	expect "hooks that are missing" "$(grep -E '^(flush_icache|patch_text|ct_kernel).* absent' "$R/info" || :)" ""
	expect info "$(info asid_bits) $(info batching) $(info fault_anon)" "16 kernel patched"
}

# Among the kernel's own symbols, one of ours could be found in the place of another.
test_no_function_that_it_hooks_has_a_twin() {
	awk '$2 ~ /hooked$/ { print $1 }' "$R/info" >/tmp/hooked
	[ "$(wc -l </tmp/hooked)" -gt 30 ] || fail "too few hooks: $(cat /tmp/hooked)"
	expect twins "$(cut -d' ' -f3 /proc/kallsyms | grep -xFf /tmp/hooked | sort | uniq -d)" ""
}

# A task that is preempted outside the marks would not be waited for.
test_all_its_code_lies_between_its_marks() {
	expect outside "$(awk '$3 ~ /^rvtlb_(text|unlikely)_(start|end)$/ { inside = $3 ~ /start/; marks++; next }
		$3 == "_etext" { exit } $3 ~ /^rvtlb_/ && !inside { print $3 }
		END { if (marks != 4) print marks " marks" }' /proc/kallsyms)" ""
}

test_doctor_knows_that_there_is_nothing_to_load() {
	rvtlbctl doctor >/tmp/doctor
	expect_like doctor "$(squeeze </tmp/doctor)" "*module insmod yes (built in) *policy lazy yes *"
	expect "lines about modules" "$(grep -E '^setup +(headers|built|unsigned)' /tmp/doctor || :)" ""
}

test_verify_passes() {
	mount_disk
	rvtlbctl verify policy=lazy
}

# The rest is as for the module, and would take minutes: see budget.sh.
test_report_needs_nothing_loaded_and_leaves_the_settings() {
	configure policy=eager
	before=$(cat "$R/config")
	rvtlbctl report --budget 5min /tmp/report >/dev/null 2>/tmp/steps &
	await_line $! /tmp/steps 'step 3 of'
	kill -TERM $!
	wait $! || :
	expect_like report "$(squeeze </tmp/report)" "*== doctor ==*yes (built in)*== verify ==*lazy: ok*"
	expect config "$(cat "$R/config")" "$before"
}

test_what_is_recommended_is_for_the_command_line() {
	rvtlbctl tune --workload mprotect --rounds 7 --time 50 >/tmp/advice
	expect_like advice "$(cat /tmp/advice)" "*For the kernel's command line:?  rvtlb.policy=lazy*"
}
