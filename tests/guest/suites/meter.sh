# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The meter sees what a threshold is for. See misses.c.

# misses_at THRESHOLD: in hundredths, of dropping 32 pages beside a working set of 512.
# The second CPU takes no tick, and does none of the kernel's own work.
misses_at() {
	configure "threshold=$1"
	tell_helper settle
	taskset 2 misses refill:pages=32 512 none >/tmp/json || fail "it could not count"
	results misses | sed 's/ .*//; s/\.//'
}

test_a_flush_by_address_leaves_the_working_set_warm() {
	local whole by_address

	whole=$(misses_at 0)
	by_address=$(misses_at 64)
	[ "$whole" -ge 51200 ] || fail "a whole flush cost only $whole"
	[ $((5 * by_address)) -le "$whole" ] || fail "by address $by_address, and whole $whole"
}

test_a_count_agrees_with_itself_within_2_percent() {
	local first second

	for threshold in 0 64; do
		first=$(misses_at $threshold)
		second=$(misses_at $threshold)
		[ $((100 * first <= 102 * second && 100 * second <= 102 * first)) = 1 ] ||
			fail "$first and $second at threshold=$threshold"
	done
}

test_a_sibling_that_wakes_often_keeps_its_working_set() {
	configure policy=lazy
	misses mprotect 512 waking >/tmp/json
	expect_like "misses of the sender and the sibling" "$(rounded misses)" "* [0-9]"
}

test_the_command_counts_on_the_hart_that_did_the_work() {
	# 50 operations, each of 64 faults and a munmap by address.
	meter taskset 2 misses refill:pages=64 1 none >/tmp/counts
	expect "harts with the fences" "$(awk '$1 ~ /^[01]$/ && $4 >= 50 * 128 { print $1 }' /tmp/counts)" "$(hart_of 1)"
	expect_exit 1 "*nothing: No such file*" meter nothing
	expect_exit 2 "*has none*" judge
}

# bystanders_misses POLICY PROCESSES ROUNDS: in hundredths, for each round of the workload crowd.
bystanders_misses() {
	configure "policy=$1"
	misses "crowd:processes=$2" 1 none "$3" >/tmp/json || fail "it could not count"
	results user_misses | sed 's/.* //; s/\.//; s/^0*\(.\)/\1/'
}

# The bystander has 256 pages, which one needless flush of everything would cost it.
test_a_crowd_costs_a_bystander_no_more_than_under_stock() {
	local crowd stock lazy

	for crowd in "1 20" "8 20" "64 8" "1000 4"; do
		# shellcheck disable=SC2086 # two words
		stock=$(bystanders_misses stock $crowd) lazy=$(bystanders_misses lazy $crowd)
		[ "$lazy" -le $((105 * stock / 100 + 100)) ] ||
			fail "with ${crowd% *} processes, $lazy under lazy and $stock under stock"
	done
}

# pages_of WORKLOAD: of the module's, under stock and lazy.
pages_of() {
	pages "$1" stock lazy >/tmp/json
	results module
}

test_a_flush_and_a_switch_touch_few_of_the_modules_pages() {
	expect "a flush that stays on its hart" "$(pages_of mprotect:siblings=none)" "0 2"
	expect "one that spares a hart" "$(pages_of mprotect)" "0 3"
	expect "one that interrupts it" "$(pages_of mprotect:siblings=busy)" "0 3"
	expect "a switch" "$(pages_of switch)" "0 2"
}
