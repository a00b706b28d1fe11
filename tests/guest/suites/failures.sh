# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Each call of rvtlb's that can fail does, one after another. See helper/inject.c.

before_test() {
	only_with KPROBES
	# Patching leaves its marks in ftrace's own code the first time.
	configure_defaults
	configure policy=lazy
	rmmod rvtlb
	echo inject >"$HELPER"
	trap 'echo uninject >"$HELPER"; [ ! -e /sys/module/rvtlb ] || rmmod rvtlb' EXIT
	: >/tmp/victims
}

# try STEP COMMAND...: sets $status, and fails once there is no such step.
try() {
	local victim

	echo "fail $1" >"$HELPER"
	shift
	status=0
	"$@" 2>/dev/null || status=$?
	victim=$(sed 's/.* failed=\([^ ]*\).*/\1/' "$HELPER")
	echo "fail 0" >"$HELPER"
	echo "$victim" | tee -a /tmp/victims
	[ "$victim" != none ]
}

expect_victims() {
	case $BACK_END in
	direct) set -- "$@" register_ftrace_function register_ftrace_direct ;;
	callback) set -- "$@" register_ftrace_function ;;
	kprobes) set -- "$@" register_kprobe enable_kprobe ;;
	esac
	for victim in "$@" kmalloc vmap __cpuhp_setup_state; do
		grep -q "$victim" /tmp/victims || fail "$victim never failed"
	done
}

# The module can do without some of them.
test_a_load_that_fails_at_any_step_leaves_the_kernel_as_it_was() {
	local step=1 refusals=0 before

	before=$(kernel_state)
	while try $step load "hooks=$BACK_END" policy=lazy; do
		if [ $status = 0 ]; then
			expect "policy at step $step" "$(cat "$PARAMS/policy")" lazy
			rmmod rvtlb
		else
			dmesg | grep -q "rvtlb: not loaded: ." || fail "step $step gave no reason"
			refusals=$((refusals + 1))
		fi
		kernel_is_quiet
		[ ! -e "$R" ] || fail "its files are left after step $step"
		expect "the kernel after step $step" "$(kernel_state)" "$before"
		step=$((step + 1))
	done
	expect_victims kallsyms_lookup_name debugfs_create_dir
	[ $refusals -ge 10 ] || fail "only $refusals loads were refused"
}

write_config() {
	echo "$1" >"$R/config"
}

# change_to CONFIG: from the settings as they are.
change_to() {
	local step=1 before config

	before=$(kernel_state) config=$(cat "$R/config")
	while try $step write_config "$1"; do
		if [ $status = 0 ]; then
			configure "$config"
		else
			info last_error | grep -Ei 'mem|-12$' || fail "at step $step of $1: $(info last_error)"
		fi
		expect "config after step $step of $1" "$(cat "$R/config")" "$config"
		expect "the kernel after step $step of $1" "$(kernel_state)" "$before"
		step=$((step + 1))
	done
	expect "status of $1 with nothing failing" $status 0
}

test_so_does_any_change_of_policy() {
	load policy=stock "hooks=$BACK_END"
	for next in lazy eager lazy stock observe "observe profile=on" "batched profile=off" stock; do
		change_to "policy=$next"
	done
	expect_victims kmemdup_nul
}

test_auto_goes_on_to_patches_when_ftrace_refuses() {
	has_direct_calls || skip "this kernel has no direct calls for auto to start with"
	for function in ftrace_set_filter_ip register_ftrace_function; do
		try "1 $function" load hooks=auto
		expect "hooks without $function" "$status $(info hooks)" "0 patch"
		rmmod rvtlb
	done
}

test_firmware_without_rfence_is_not_asked() {
	try "1 sbi_probe_extension" load
	expect transports "$(choices transport)" "auto ipi"
	expect_refusal "$R/transport" sbi "not supported" "*lacks RFENCE"
}
