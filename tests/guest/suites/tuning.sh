# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlbctl tune. This guest's clock counts instructions, so what is faster is known beforehand.

# One fence takes fewer than many, and a full flush costs no refill, so there is no crossover.
test_it_finds_no_crossover_and_sets_only_the_fault_threshold() {
	configure policy=observe
	# The gain is 0.5%, and so is what one tick takes from 2 ms.
	rvtlbctl tune --rounds 4 --time 8 --apply >/tmp/tune 2>&1
	expect_like tune "$(cat /tmp/tune)" "*whole machine*TLB reach*a crossover *none found\
*fence=sinval *not tried*Svinval*transport=ipi *not tried*harts*against fault_threshold=off: faster\
*options rvtlb fault_threshold=same?With no crossover, no threshold is recommended*does not carry over*"
	expect config "$(cat "$R/config")" "$(sed s/fault_threshold=off/fault_threshold=same/ /tmp/defaults)"
}

# In this variant a full flush takes 4,000 instructions more, and each address 200.
test_it_recommends_the_threshold_at_which_the_two_flushes_cost_the_same() {
	rmmod rvtlb
	insmod /variants/slow-fences.ko
	trap 'rmmod rvtlb' EXIT
	rvtlbctl tune --rounds 4 --time 2 --json >/tmp/json
	expect_like "for a kernel patch" "$(results tlb_flush_all_threshold)" "1[89]"
	expect_like recommended "$(cat /tmp/json)" '*"recommended": {"threshold": "1[89]"*'
}
