# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The plugin gives the known answers to the experiments of tests/plugin/bare/.

# run_bare [OPTIONS [QEMU-OPTION...]]: with these for the plugin, into $out and $status.
run_bare() {
	ram=$(mktemp) out=$(mktemp) options=${1:+,$1} status=0
	[ $# = 0 ] || shift
	truncate -s 1100M "$ram"
	timeout 20 qemu-system-riscv64 -M virt,memory-backend=ram -smp 2 -cpu rv64,svinval=true,svnapot=true,svadu=false,svade=true \
		-object "memory-backend-file,id=ram,size=1100M,mem-path=$ram,share=on" \
		-nodefaults -nic none -display none -chardev "file,id=out,path=$out,append=on" -serial chardev:out \
		-bios none -kernel build/plugin/bare -plugin "build/plugin/tlb.so,ram=$ram$options" "$@" >>"$out" 2>&1 || status=$?
	rm "$ram"
}

# expect_results: each line of the input is one that it printed.
expect_results() {
	while IFS= read -r line; do
		expect result "$(awk -F: -v name="${line%%:*}" '$1 == name' "$out")" "$line"
	done
}

ALL="table zero page global napot0 napot1 huge giga asid0 asid2"

test_a_fence_without_an_address_drops_its_asid_or_everything() {
	run_bare
	expect_results <<-EOF
		nop (0, 0):
		sfence.vma x0, x0 (0, 0): $ALL
		sfence.vma x0, t1 (0, 0): asid0
		sfence.vma x0, t1 (0, 1): table zero page napot0 napot1 huge giga
		sfence.vma x0, t1 (0, 2): asid2
		on the other hart:
	EOF
}

test_a_fence_with_an_address_drops_the_leaves_there() {
	run_bare
	expect_results <<-EOF
		sfence.vma t0, x0 (0, 0): zero
		sfence.vma t0, x0 (0x1fff, 0): page asid0 asid2
		sfence.vma t0, x0 (0x2000, 0): global
		sfence.vma t0, x0 (0x600000, 0):
		sfence.vma t0, t1 (0x1000, 0): asid0
		sfence.vma t0, t1 (0x1000, 1): page
		sfence.vma t0, t1 (0x2000, 1):
		sfence.vma t0, t1 (0x10000, 1): napot0
		sfence.vma t0, t1 (0x3ff000, 1): huge
		sfence.vma t0, t1 (0x7ffff000, 1): giga
		sfence.vma t0, t1 (0x8000001000, 1):
	EOF
}

test_sinval_does_the_same_but_only_between_its_brackets() {
	run_bare
	expect_results <<-EOF
		sfence.w.inval; sinval.vma x0, x0; sfence.inval.ir (0, 0): $ALL
		sfence.w.inval; sinval.vma x0, t1; sfence.inval.ir (0, 1): table zero page napot0 napot1 huge giga
		sfence.w.inval; sinval.vma t0, x0; sfence.inval.ir (0x1000, 0): page asid0 asid2
		sfence.w.inval; sinval.vma t0, t1; sfence.inval.ir (0x1000, 1): page
		sfence.w.inval; nop; sfence.inval.ir (0, 0):
		sinval.vma x0, x0; sfence.inval.ir (0, 0):
		sfence.w.inval; sinval.vma x0, x0 (0, 0):
		sfence.w.inval; sfence.w.inval; nop; sfence.inval.ir; sinval.vma t0, t1; sfence.inval.ir (0x1000, 1): page
		opened before the stores:
	EOF
}

test_without_asids_any_asid_is_the_only_one() {
	run_bare asids=off
	expect_results <<-EOF
		nop (0, 0):
		sfence.vma x0, t1 (0, 2): table zero page napot0 napot1 huge giga
		sfence.vma t0, t1 (0x1000, 0): page
		sfence.vma t0, t1 (0x2000, 1):
		sfence.vma t0, x0 (0x2000, 0): global
	EOF
}

test_an_old_leaf_is_reported_if_it_makes_a_difference() {
	run_bare
	expect_results <<-EOF
		load from an unmapped page: hart 0: stale load at 0x201000
		store to a page that moved: hart 0: stale store at 0x201000
		store to a protected page: hart 0: stale store at 0x201000
		load from a protected page:
		store to a cleaned page: hart 0: stale store at 0x201000
		load from an aged page:
		store to a page made writable:
		fetch from a page of data: hart 0: stale fetch at 0x201000
		load from a new page: refaults=1
		an ASID given to other tables: hart 0: stale load at 0x201000
		while a flush of the old ones is in flight: hart 0: stale load at 0x201000
		a generation in the ASID: hart 0: reserved bits in a fence's ASID 0x10001
	EOF
}

test_a_flush_is_in_flight_until_its_thread_returns_to_user_mode() {
	run_bare
	expect_results <<-EOF
		before the thread returns: in_flight=1
		after other threads have: in_flight=1
		after it has: hart 1: stale load at 0x201000
		put back, and later cleared: in_flight=1
	EOF
}

test_or_until_that_thread_overwrites_the_page() {
	run_bare
	expect_results <<-EOF
		before the thread frees the page: in_flight=1
		after it has freed it: hart 0: stale load at 0x201000
	EOF
}

test_or_until_another_frame_is_mapped_there() {
	run_bare
	expect_results <<-EOF
		another frame is mapped: hart 1: stale load at 0x201000, replaced
		the same frame is mapped again:
		a swap entry is left: in_flight=1
		another frame has come and gone: hart 1: stale load at 0x201000, replaced
		break, fence, make:
		a huge page is mapped over it: in_flight=1 hart 1: stale load at 0x201000, replaced
		a load that may have come before the new PTE: in_flight=1
		the load after that one: hart 0: stale load at 0x201000, replaced
	EOF
}

test_unless_the_program_is_discarding_that_page() {
	run_bare
	expect_results <<-EOF
		refilled during MADV_DONTNEED: in_flight=1
		once that has returned: hart 1: stale load at 0x201000
		refilled during another call: hart 1: stale load at 0x201000, replaced
		refilled during MADV_PAGEOUT: hart 1: stale load at 0x201000, replaced
	EOF
}

test_an_old_table_is_reported_while_a_hart_could_walk_it() {
	run_bare
	expect_results <<-EOF
		a table freed under a sleeper that never used it: hart 1: stale table at 0x200000
		under one that fences in time:
		under one that has left:
		and comes back: hart 1: stale table at 0x200000
		and uses a page of it: hart 1: stale load at 0x201000
		to another root above the same tables:
		which then lets go of them: hart 0: stale table at 0x0
	EOF
}

# 80 tables of 512 pages, the 81 non-leaf entries above them, and the program's own page.
# That page and the topmost entry are evicted too, and come back.
test_a_hart_keeps_no_more_than_32768_entries() {
	run_bare
	expect_like result "$(grep ^more "$out")" "*: evictions=$((80 * 512 + 81 + 1 + 2 - 32768))"
}

test_stale_instructions_leave_room_for_other_reports() {
	run_bare
	expect_results <<-EOF
		a stale load after 99 stale instructions: instructions=16 others=1
	EOF
}

test_a_report_says_where_and_after_which_fences() {
	run_bare
	load=$(riscv64-linux-gnu-nm build/plugin/bare | sed -n 's/^0*\(.*\) T load$/\1/p')
	expect_like report "$(sed -n '/^judge/,$p' "$out")" "judge: hart 0: stale load at 0x201000, ASID 0x1, pc 0x$load
  cached:       leaf PTE 0x202000c7, for 4 KiB from 0x201000
  changed:      by hart 0 at pc 0x8000*
  last fence:   sfence.vma 0x201000, 0x2 at pc 0x8000*
  before that:  sfence.vma x0, x0 at pc 0x8000*
judge: accesses=[1-9]* unread=1"
	expect status $status 1
}

test_a_run_that_judged_nothing_fails() {
	run_bare "" -S -monitor stdio <<-EOF
		quit
	EOF
	expect_like totals "$status $(cat "$out")" "1 *judge: accesses=0 *"
}

test_the_meter_evicts_the_least_recently_used() {
	run_bare entries=16
	expect_results <<-EOF
		8 new pages: 8
		15 pages again: 0
		16 pages again: 16
		3 pages again, 8 apart: 0
		8 parts of a huge page: 1
		a page of user code: 1
	EOF
	run_bare entries=16,ways=2
	echo "3 pages again, 8 apart: 3" | expect_results
}

test_the_meter_drops_what_a_fence_covers() {
	run_bare entries=16
	expect_results <<-EOF
		8 pages after a fence of one: 1
		after one of another ASID: 0
		after one of theirs: 8
	EOF
}

test_the_meter_counts_instructions_fences_and_interrupts() {
	run_bare entries=16
	expect_results <<-EOF
		1000 more loops of two instructions: 2000
		a fence of each kind: 2
		5 interrupts: 5
	EOF
}

# expect_refused OPTIONS REASON
expect_refused() {
	run_bare "$1"
	expect_like "$1" "$status $(cat "$out")" "1 *the TLB plugin: $2"
}

test_options_that_make_no_tlb_are_refused() {
	expect_refused entries=0 "entries=0: it takes a number from 1 to 8192"
	expect_refused entries=4k "entries=4k: it takes a number*"
	expect_refused entries=48,ways=4 "48 entries in 4 ways*"
	expect_refused ways=4 "0 entries in 4 ways*"
	expect_refused start=mark "start=mark needs entries=N*"
	expect_refused asid=off "asid=off is none of*"
}
