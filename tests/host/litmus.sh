# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Under RISC-V's memory model, each outcome in tests/litmus/ is forbidden, and is allowed
# once any one barrier is taken away.

before_test() {
	command -v herd7 >/dev/null || skip "herd7 is not installed; see docs/testing.md"
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
}

# observed FILE: Never, Sometimes or Always.
observed() {
	herd7 -model riscv.cat "$1" | awk '$1 == "Observation" { print $3 }'
}

# needs NAME BARRIER...: those are all that it has.
needs() {
	file=tests/litmus/$1.litmus
	shift

	expect "barriers in $file" "$(grep -o 'fence [rw,]* (' "$file" | wc -l)" $#
	expect "$file" "$(observed "$file")" Never
	for barrier; do
		sed "s/fence [rw,]* (\* $barrier \*)//" "$file" >"$work/weaker.litmus"
		expect "$file without $barrier" "$(observed "$work/weaker.litmus")" Sometimes
	done
}

test_a_orders_the_entry_before_a_flush_that_is_found_deferred() { needs A-deferred-found A; }
test_and_before_one_that_is_added() { needs A-deferred-added A; }
test_b_and_c_catch_a_hart_that_joins_the_holders() { needs B-C-joining B C; }
test_and_one_that_wakes_among_them() { needs B-C-waking B C; }
test_also_for_a_sender_that_writes_nothing() { needs B-C-two-senders B C; }
test_d_orders_satp_before_leaving_the_holders() { needs D-leaving D acquire; }
test_the_last_store_of_a_hart_with_a_deferred_flush_is_seen() { needs release-lazy-tlb release acquire; }
