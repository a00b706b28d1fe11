# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# fault_threshold, on a CPU without Svvptc.

THP=/sys/kernel/mm/transparent_hugepage
SHMEM=$THP/hugepages-64kB/shmem_enabled

before_test() {
	configure_defaults
}

only_with_large_anonymous_folios() {
	[ -d $THP/hugepages-64kB ] || skip "this kernel has no multi-size THP"
	! kernel_has KASAN || skip "KASAN adds to the code that is to be recognised"
}

# For mappings that ask for them.
use_large_folios() {
	only_with_large_anonymous_folios
	echo madvise >$THP/hugepages-64kB/enabled
	[ ! -e $SHMEM ] || echo advise >$SHMEM
}

test_a_kernel_without_large_faults_has_nothing_to_gain() {
	! grep -q ' set_pte_range$' /proc/kallsyms || skip "this kernel can map many pages in one fault"
	expect_refusal "$R/fault_threshold" 64 "not supported" "*nothing to gain"
}

# An operation is one fault of 1 MiB, and a munmap that takes one more fence.
expect_fences() {
	configure "$1"
	expect_counts 0 @fault:pages=256 "fences=$2"
}

test_a_fault_above_the_threshold_gets_one_fence() {
	only_with_large_anonymous_folios
	pin_shell 1
	expect_fences fault_threshold=255 2
	expect_fences fault_threshold=256 257
	expect_fences "fault_threshold=same threshold=255" 2
	expect_fences "threshold=balance balance_shift=2" 2
	expect_fences fault_threshold=off 1
	expect THP "$(cat /sys/kernel/mm/transparent_hugepage/hugepages-1024kB/enabled)" \
		"always inherit madvise [never]"
}

test_the_workload_file_fault_meets_the_threshold() {
	only_with_large_anonymous_folios
	configure fault_threshold=8
	echo 1 >"$R/reset"
	rvtlbctl run --rounds 1 --time 1 --workload file-fault >/dev/null
	[ "$(total fault_whole)" -ge 256 ] || fail "only $(total fault_whole) faults were large"
}

test_a_smaller_one_uses_the_fence_that_the_knob_says() {
	use_large_folios
	for fence in sfence sinval; do
		configure fault_threshold=64 fence=$fence threshold=0
		echo 1 >"$R/reset"
		faults anon >/dev/null
		[ "$(total $fence)" -ge 256 ] || fail "only $(total $fence) of $fence"
		[ $fence = sinval ] || expect sinval "$(total sinval)" 0
	done
}

test_each_kind_of_fault_is_covered() {
	use_large_folios
	configure fault_threshold=8
	for kind in anon swap file; do
		# Until 6.11 only the first kind has such folios.
		[ $kind = anon ] || [ -e $SHMEM ] || break
		expect "$kind" "$(info fault_$kind)" patched
		served=$(faults $kind)
		# Reclaim may have split some of the folios.
		[ "$served" = 16 ] || [ "$kind $((served > 0))" = "swap 1" ] || fail "$served $kind faults were served"
	done
}

test_the_text_is_put_back_after_flips_under_faults() {
	local before hooked

	use_large_folios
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
	local copy name=update_mmu_cache_range

	only_with KPROBES
	only_with_large_anonymous_folios
	copy=$(awk '$3 ~ /^update_mmu_cache_range(.isra.0)?$/ { print $1; exit }' /proc/kallsyms)
	# Without a copy, the loops are in the handlers.
	[ -n "$copy" ] || copy=$(address_of set_pte_range 8) name=set_pte_range
	for how in "" disabled; do
		echo "probe $copy $how" >"$HELPER"
		expect_refusal "$R/fault_threshold" 8 busy "a kprobe is in $name*"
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
	only_with_large_anonymous_folios
	echo inject >"$HELPER"
	trap 'echo uninject >"$HELPER"' EXIT
	before=$(kernel_state)
	echo "fail 1 stop_machine_cpuslocked" >"$HELPER"
	expect_refusal "$R/fault_threshold" 8 "allocate memory" "cannot patch *"
	echo "fail 0" >"$HELPER"
	expect "the kernel" "$(kernel_state)" "$before"
}

test_nothing_is_stale_with_it() {
	only_with_large_anonymous_folios
	configure policy=lazy fault_threshold=same threshold=0
	reserve_huge_pages
	stale >/tmp/stale || fail "$(grep STALE /tmp/stale)"
}
