# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# No hart uses a translation after its flush. See stale.c.

expect_nothing_stale() {
	local excused="napot.*no such huge pages" option=

	[ "$MACHINE" != svnapot ] || excused="^\$"
	[ -d /sys/devices/system/node/node1 ] || excused="$excused|migration (thp|hugetlb|napot).*NUMA node"
	kernel_has COMPACTION || excused="$excused|migration small.*CONFIG_COMPACTION"
	kernel_has HUGETLBFS || excused="$excused|hugetlb.*no such huge pages"
	kernel_has TRANSPARENT_HUGEPAGE || excused="$excused| thp "
	kernel_has MEMCG || excused="$excused|pressure.*cgroup v2"
	kernel_has TMPFS || excused="$excused|(shared-code|refault).*memfd"
	kernel_has SWAP || excused="$excused|(pageout|refault).*is there swap"
	has_disk || excused="$excused|(refault-direct|pressure).*TMPDIR"

	configure "$@"
	reserve_huge_pages
	! has_disk || mount_disk
	! has_refault_bug || option=-k excused="$excused|^excused refault"
	stale $option >/tmp/stale || fail "under $*: $(grep -v ^ok /tmp/stale)"
	expect "cases not tried under $*" "$(grep -v ^ok /tmp/stale | grep -Ev "$excused" || :)" ""
	expect cases "$(wc -l </tmp/stale)" 66
}

test_under_observe_and_eager() {
	expect_nothing_stale policy=observe
	expect_nothing_stale policy=eager threshold=0
}

test_with_each_fence_and_transport() {
	for fence in $(explicit fence); do
		for transport in $(explicit transport); do
			expect_nothing_stale "fence=$fence transport=$transport threshold=511"
		done
	done
}

test_under_lazy_with_each_transport() {
	for transport in $(explicit transport); do
		expect_nothing_stale "policy=lazy transport=$transport"
	done
}

test_with_each_kind_of_batch() {
	expect_nothing_stale batch=whole
	for transport in $(explicit transport); do
		expect_nothing_stale "policy=lazy batch=tracked transport=$transport"
	done
}
