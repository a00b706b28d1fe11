# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The counters are exact.

expect_sums() {
	awk -v flushes="$1" '
	function check(what, a, b) {
		if (a != b) { print "row " $1 ": " what ": " a " and " b; bad = 1 }
	}
	NR == 1 { for (i = 2; i <= NF; i++) name[i] = $i; next }
	{
		for (i = 2; i <= NF; i++) {
			c[name[i]] = $i
			if ($1 == "total") check(name[i] " of the CPUs", sum[i], $i)
			sum[i] += $i
		}
		check("kinds", c["requests"], c["req_page"] + c["req_range"] + c["req_mm"] + \
		      c["req_kernel"] + c["req_batch"])
		check("local + remote", c["requests"], c["local"] + c["remote"])
		check("plans", flushes * c["requests"], c["by_address"] + c["whole"])
		check("transports", flushes * c["remote"], c["sbi"] + c["ipi"])
	}
	END { exit bad || !c["requests"] }' "$R/stats"
}

test_sums_hold_even_while_flushes_run() {
	for policy in observe $(flushing_policies); do
		configure "policy=$policy"
		usleep 20000
		echo 1 >"$R/reset"
		stale 1000 >/dev/null &
		for _ in 1 2 3 4 5; do
			usleep 50000
			expect_sums "$([ "$policy" = observe ] && echo 0 || echo 1)"
		done
		kill $!
		wait $! || :
	done
}

test_each_fence_and_transport_is_really_used() {
	[ "$HARTS" -gt 1 ] || skip "there is no other hart"
	for fence in $(explicit fence); do
		other=$([ "$fence" = sfence ] && echo sinval || echo sfence)
		for transport in $(explicit transport); do
			configure "fence=$fence transport=$transport"
			if [ "$transport" = sbi ]; then
				set -- sbi=1 ipi=0 firmware=1 "$fence=5"
			else
				set -- sbi=0 ipi=1 firmware=0 "$fence=$((5 * HARTS))"
			fi
			expect_counts 0 "flush_tlb_range 7000 5000" "$@" "$other=0" by_address=1
		done
	done
}

test_the_threshold_parts_by_address_from_a_full_flush() {
	configure fence=sfence threshold=8
	expect_counts 0 "flush_tlb_range 10000 8000" by_address=1 whole=0 cpu0_sfence=8 pages_8=1
	expect_counts 0 "flush_tlb_range 10000 9000" by_address=0 whole=1 cpu0_sfence=1 pages_16=1
	configure threshold=0
	expect_counts 0 "flush_tlb_page 7000" whole=1 pages_1=1
	expect_counts 0 flush_tlb_mm whole=1 pages_all=1
}

test_sbi_agrees_with_the_firmware() {
	use_sbi
	[ "$HARTS" -gt 1 ] || expect_counts 0 flush_tlb_all local=1 sbi=0 firmware=0
	for policy in $(flushing_policies); do
		configure "policy=$policy"
		expect_counts 0 "!taskset ff rvtlbctl ab policy=$policy policy=eager --rounds 1 \
			--time 20 --workload dontneed --workload reclaim:pages=64 >/dev/null" firmware_minus_sbi=0
		[ "$HARTS" = 1 ] || [ "$(total sbi)" -gt 10 ] || fail "only $(total sbi) calls were made"
	done
}

test_only_batched_collects_reclaims_flushes() {
	only_with SWAP
	for policy in eager batched; do
		echo 1 >"$R/reset"
		rvtlbctl ab $policy $policy --rounds 1 --time 1 --workload reclaim:pages=64 >/dev/null
		case $policy in
		eager) [ "$(total by_address)" -ge 128 ] && [ "$(total batched_unmaps)" = 0 ] ;;
		batched) [ "$(total batched_unmaps)" -ge 128 ] && [ "$(total req_batch)" -gt 0 ] ;;
		esac || fail "under $policy: $(cat "$R/stats")"
	done
}
