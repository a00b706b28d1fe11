# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlbctl tune. This guest's clock counts instructions, so what is faster is known beforehand:
# one fence takes fewer than many, and a whole flush costs no refill, so there is no crossover.

test_it_gives_its_evidence_and_sets_only_what_it_recommends() {
	local advice

	configure policy=observe
	rvtlbctl tune --rounds 6 --time 8 --apply >/tmp/tune 2>&1
	expect_like tune "$(cat /tmp/tune)" "*whole machine*TLB reach*a crossover *none found\
*fence=sinval *not tried*Svinval*transport=ipi *not tried*harts*against fault_threshold=off\
*no threshold is recommended*does not carry over*"
	! grep tlb_flush_all_threshold /tmp/tune || fail "it recommends a threshold"
	advice=$(sed -n 's/^  options rvtlb //p' /tmp/tune)
	expect advice "$advice" "$(awk '$NF == "faster" { print $1 }' /tmp/tune | xargs)"
	cat "$R/config" >/tmp/applied
	configure "$(cat /tmp/defaults) ${advice:-policy=observe}"
	expect config "$(cat /tmp/applied)" "$(cat "$R/config")"
}
