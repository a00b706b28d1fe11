# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# fault_threshold, on a CPU without Svvptc.

before_test() {
	configure_defaults
	case $(uname -r)/$(grep -c OPTIMIZE_FOR_SIZE=y /config) in
	6.12.*+deb* | 7.[0-2].*+deb* | 6.12.*/1) expect obstacle "$(info fault_obstacle)" none ;;
	*) [ "$(info fault_obstacle)" = none ] || skip "$(info fault_obstacle)" ;;
	esac
}

# An operation is one fault of 1 MiB, and a munmap that takes one more fence.
expect_fences() {
	configure "$1"
	expect_counts 0 @fault:pages=256 "fences=$2"
}

test_a_fault_above_the_threshold_gets_one_fence() {
	pin_shell 1
	expect_fences fault_threshold=255 2
	expect_fences fault_threshold=256 257
	expect_fences "fault_threshold=same threshold=255" 2
	expect_fences "threshold=balance balance_shift=2" 2
	expect_fences fault_threshold=off 1
	expect THP "$(cat /sys/kernel/mm/transparent_hugepage/hugepages-1024kB/enabled)" \
		"always inherit madvise [never]"
}

test_a_smaller_one_uses_the_fence_that_the_knob_says() {
	for fence in sfence sinval; do
		configure fault_threshold=64 fence=$fence threshold=0
		echo 1 >"$R/reset"
		faults anon >/dev/null
		[ "$(total $fence)" -ge 64 ] || fail "only $(total $fence) of $fence"
		[ $fence = sinval ] || expect sinval "$(total sinval)" 0
	done
}

test_info_says_which_faults_are_covered() {
	configure fault_threshold=same threshold=0
	for kind in anon swap file; do
		state=uncovered
		[ "$(faults $kind)" -lt 64 ] || state=patched
		expect "$kind" "$(info fault_$kind)" $state
	done
	expect "anonymous faults and swap-in" "$(info fault_anon) $(info fault_swap)" "patched patched"
}

test_the_text_is_put_back_after_flips_under_faults() {
	local before hooked

	configure policy=stock
	before=$(kernel_state)
	configure policy=observe
	hooked=$(kernel_state)

	for hart in 0 1 2 3; do
		taskset -c $hart sh -c 'while :; do faults anon; done' >/dev/null 2>&1 &
		faulters="${faulters:-} $!"
	done
	trap 'kill $faulters 2>/dev/null || :' EXIT
	for value in 1 off same off 511 off 1; do
		configure policy=eager fault_threshold=$value
	done
	[ "$(kernel_state)" != "$hooked" ] || fail "nothing was patched"
	for way_out in fault_threshold=off policy=observe; do
		configure policy=eager fault_threshold=1
		configure $way_out
		expect "the kernel after $way_out" "$(kernel_state)" "$hooked"
	done
	# shellcheck disable=SC2086 # a list
	kill $faulters

	configure policy=eager
	configure policy=stock
	expect "the kernel under stock" "$(kernel_state)" "$before"
	configure policy=eager
	rmmod rvtlb
	expect "the kernel after rmmod" "$(kernel_state)" "$before"
}

test_the_patch_and_a_kprobe_keep_each_other_out() {
	local copy

	only_with KPROBES
	copy=$(awk '$3 ~ /^update_mmu_cache_range(.isra.0)?$/ { print $1; exit }' /proc/kallsyms)
	for how in "" disabled; do
		echo "probe $copy $how" >"$HELPER"
		expect_refusal "$R/fault_threshold" 8 busy "a kprobe is in update_mmu_cache_range*"
		echo unprobe >"$HELPER"
	done
	configure fault_threshold=8
	expect_exit 1 "*Invalid argument" tell_helper "probe $copy"
	configure fault_threshold=off
	echo "probe $copy" >"$HELPER"
	echo unprobe >"$HELPER"
}

test_a_patch_that_fails_changes_nothing() {
	local before

	only_with KPROBES
	echo inject >"$HELPER"
	trap 'echo uninject >"$HELPER"' EXIT
	before=$(kernel_state)
	echo "fail 1 stop_machine_cpuslocked" >"$HELPER"
	expect_refusal "$R/fault_threshold" 8 "allocate memory" "cannot patch *"
	echo "fail 0" >"$HELPER"
	expect "the kernel" "$(kernel_state)" "$before"
}

test_nothing_is_stale_with_it() {
	configure policy=lazy fault_threshold=same threshold=0
	reserve_huge_pages
	stale >/tmp/stale || fail "$(grep STALE /tmp/stale)"
}
