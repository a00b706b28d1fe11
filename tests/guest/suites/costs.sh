# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The times that the module takes. This guest's clock counts instructions, so they are known beforehand.

# shellcheck source=tests/guest/explaining.sh
. /tests/explaining.sh

# cost NAME: rounded, or why it is not measured.
cost() {
	grep -oE "\{\"name\": \"$1\"[^}]*\}[^}]*" /tmp/json |
		sed -E 's/.*"unsupported": "(.*)"/\1/; s/.*"value": (-?[0-9]+).*/\1/'
}

test_local_fences_take_their_few_instructions_and_a_refill_none() {
	rvtlbctl costs --rounds 3 --json >/tmp/json
	expect_like "by address" "$(cost address)" "[3-9]"
	for primitive in asid everything fence.i; do
		expect_like $primitive "$(cost $primitive | sed 's/^.$/0&/')" "[012][0-9]"
	done
	expect_like refill "$(cost refill | tr -d -)" "[01]"
	expect sinval "$(cost sinval)" "this CPU lacks Svinval"
	expect remote "$(cost ipi-all-busy)" "no other hart took it"
}

# wait_at DEPTH: of the same flushes, in a process so many forks below the one that is watched.
wait_at() {
	# shellcheck disable=SC2016 # the script expands it
	echo 'if [ $1 = 0 ]; then exec known mprotect 200 0; fi; sh $0 $(($1 - 1)); :' >/tmp/descend
	rvtlbctl explain --json -- sh /tmp/descend "$1" >/tmp/json
	row cause mprotect requests wait_ns | awk '{ print int($2 / $1) }'
}

test_the_wait_that_explain_reports_does_not_grow_with_the_depth_of_a_process() {
	local shallow deep

	shallow=$(wait_at 0) deep=$(wait_at 300)
	[ $((shallow > 0 && 10 * deep <= 11 * shallow)) = 1 ] || fail "$shallow instructions became $deep"
}
