# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# For the suites that run data/, the random test of what memory holds.

# What this guest lacks, in the words of data's tables.
missing_for_data() {
	for option in TMPFS TRANSPARENT_HUGEPAGE HUGETLBFS KSM COMPACTION MEMCG USERFAULTFD CROSS_MEMORY_ATTACH; do
		kernel_has $option || echo $option
	done
	has_disk || echo disk
	[ -d /sys/devices/system/node/node1 ] || echo second-node
	grep -q ' T move_pages$' /proc/kallsyms || echo UFFDIO_MOVE
}

# check_data SECONDS: the console gets its seed, what it skipped, and how much it did.
check_data() {
	local status=0

	! has_disk || mount_disk
	reserve_huge_pages
	# shellcheck disable=SC2046 # words
	(
		! kernel_has MEMCG || { mkdir -p /sys/fs/cgroup/data && echo 0 >/sys/fs/cgroup/data/cgroup.procs; }
		exec data "$1" /disk $(missing_for_data)
	) >/tmp/data 2>&1 || status=$?
	[ $status = 0 ] || fail "$(cat /tmp/data)"
	sed 's/^/# /' /tmp/data >/dev/console
}
