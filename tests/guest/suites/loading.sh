# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Loading, with and without parameters.

before_test() {
	[ ! -d "$R" ] || rmmod rvtlb
	trap '[ ! -d "$R" ] || rmmod rvtlb' EXIT
}

test_parameters_set_the_knobs() {
	load policy=Eager threshold=8 transport=ipi hooks=Patch
	expect hooks "$(info hooks)" patch
	expect_like config "$(cat "$R/config")" "policy=eager threshold=8 *transport=ipi*"
}

# expect_policy POLICY PARAMETER...
expect_policy() {
	local policy=$1
	shift

	load "$@"
	expect "policy after insmod $*" "$(cat "$PARAMS/policy")" "$policy"
	rmmod rvtlb
}

test_a_bare_insmod_leaves_every_flush_to_the_kernel() {
	load
	expect_counts 1 "flush_tlb_page 7000" requests=1 by_address=0 whole=0 sfence=0 sbi=0 ipi=0
}

test_a_knob_that_observe_would_leave_idle_still_means_batched() {
	for knob in threshold=64 transport=ipi batch=tracked; do
		expect_policy batched $knob
	done
	expect_policy batched threshold=balance tlb_entries=40 park=off
	expect_policy observe profile=on park=off
	expect_policy observe threshold=8 policy=observe
	expect_policy observe threshold=8 observe_only=1
}

test_a_knob_that_batched_would_leave_idle_too_starts_no_flushing() {
	for knob in park=off icache=stock tlb_entries=40; do
		kernel_is_quiet
		expect_policy observe $knob
		expect_like log "$(dmesg)" "*rvtlb: ${knob%=*} does nothing under policy=observe*"
	done
}

test_nor_does_rvtlbctl_leave_observe_for_such_a_knob() {
	load
	for knob in park=off icache=stock tlb_entries=40; do
		expect_exit 2 "*$knob does nothing under policy=observe *" rvtlbctl ab observe $knob -- true
	done
}

# As a user of each release would have saved them, from the file "config".
test_the_saved_settings_of_each_earlier_format_load_whole() {
	local first="policy=lazy threshold=balance balance_shift=2 tlb_entries=40 itlb_entries=32 \
fault_threshold=off batch=whole fence=sfence transport=ipi profile=on"

	for saved in "$first" "$first park=off icache=stock"; do
		# shellcheck disable=SC2086 # words
		load $saved
		expect_like "as options" "$(cat "$R/config")" "$saved*"
		rmmod rvtlb
		load
		configure "$saved"
		expect_like "as a config line" "$(cat "$R/config")" "$saved*"
		rmmod rvtlb
	done
}

test_the_log_has_the_version_and_each_change_of_policy() {
	kernel_is_quiet
	load hooks=patch
	configure policy=lazy
	configure threshold=8
	configure policy=stock
	expect log "$(dmesg | sed -n 's/.*rvtlb: \(version\|policy\)/\1/p')" \
		"version $(info version), policy=observe, hooks=patch
policy=lazy, was observe
policy=stock, was lazy"
}

test_a_bad_parameter_refuses_the_load() {
	expect_no_load "threshold takes * from 0 to 511*" threshold=512
	expect_no_load "*lacks Svinval" fence=sinval
	expect_no_load '*no such hooks: "glue"*' hooks=glue
	expect_no_load "*observe_only" observe_only=1 policy=eager
}

test_observe_only_never_lets_rvtlb_flush() {
	load observe_only=1
	expect policy "$(cat "$R/policy")" "stock [observe]"
	expect_refusal "$R/policy" eager "not permitted" "*observe_only"
	expect_refusal "$PARAMS/policy" lazy "not permitted" "*observe_only"
	expect_exit 1 "*denied*" dd if=/dev/null of="$PARAMS/observe_only"
	expect_counts 1 "flush_tlb_page 7000" requests=1 sfence=0 sbi=0 ipi=0 "$(kernel_flush_count)"
}

test_observe_only_times_no_fence_and_says_so() {
	load observe_only=1
	rvtlbctl costs --rounds 2 --json >/tmp/json
	expect reasons "$(grep -o '"unsupported": [^}]*' /tmp/json | sort -u)" \
		'"unsupported": "the module may only observe: reload it without observe_only"'
	expect_exit 0 "*of one ASID  *-  *reload it without observe_only*" rvtlbctl costs --rounds 2
}

test_observe_only_neither_parks_nor_defers_for_the_profile() {
	load observe_only=1 profile=on park=on
	expect_counts 0 "flush_tlb_page 7000" requests=1 harts_spared=0
	make_visits
	for counter in sfence sinval sbi ipi parks catchups; do
		expect $counter "$(total $counter)" 0
	done
}

test_a_taken_hook_leaves_all_others_alone() {
	[ "$BACK_END" = direct ] || skip "it is about ftrace's direct calls"
	load policy=stock hooks=direct
	echo "take flush_tlb_all" >"$HELPER"
	expect_refusal "$R/policy" eager "busy" "*another direct call*"
	expect traced "$(grep -c '^[a-z]' "$TRACING/enabled_functions")" 1
	rmmod rvtlb
	expect_no_load "*another direct call*" hooks=direct

	load hooks=auto
	expect "the next back end" "$(info hooks)" patch
	expect_counts 0 flush_tlb_all req_kernel=1
	echo release >"$HELPER"
}

test_lazy_is_refused_while_a_kprobe_is_where_its_patch_would_go() {
	only_with KPROBES
	load
	tell_helper "probe $(body_of switch_mm)"
	expect_refusal "$R/policy" lazy busy "a kprobe is in switch_mm*"
	tell_helper unprobe
	configure policy=lazy
	expect hooks "$(info switch_hooks) $(info switch_mm) $(info __switch_to)" "patch hooked hooked"
}

# Where the generation starts right above the ASID, a wrong width means a wrong ASID.
test_the_asid_width_is_that_of_the_hart_that_the_kernel_measured() {
	only_with HOTPLUG_CPU
	load
	only_with_asids
	rmmod rvtlb
	echo 0 >/sys/devices/system/cpu/cpu0/online
	trap 'bring_online 0; [ ! -d "$R" ] || rmmod rvtlb' EXIT
	case $(uname -r) in
	6.[1-9].*) expect_no_load "*CPU 0's: bring that online" ;;
	*) load && expect "ASID bits" "$(info asid_bits)" 16 ;;
	esac
}

test_ftrace_cannot_be_switched_off_under_the_hooks() {
	only_with_ftrace
	load "hooks=$BACK_END"
	expect_ftrace_to_be_kept_on
	configure policy=stock
	sysctl -w kernel.ftrace_enabled=0
	expect_refusal "$R/policy" eager busy "*kernel.ftrace_enabled=1"
	sysctl -w kernel.ftrace_enabled=1
	configure policy=eager
}

test_a_batch_stays_open_across_loading_and_unloading() {
	only_with_kernels_batch
	echo "batch_add 7000 1000" >"$HELPER"
	load policy=eager
	expect_counts 0 "!echo batch_add 7000 1000 >$HELPER; echo batch_end >$HELPER" \
		req_batch=1 batch_harts=0
	expect_counts 3 "batch_add 7000 1000" batch_harts=4
	rmmod rvtlb
	echo batch_end >"$HELPER"
	expect_like batch "$(cat "$HELPER")" "*batch_harts=0 *"
}
