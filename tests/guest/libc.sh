# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# What rvtlbctl asks of its C library, where glibc and musl differ. See tests/host/builders.sh.

expect_exit 1 "*the CPUs are 0 to 3" taskset -c 0 rvtlbctl explain --cpu 9

rvtlbctl ab eager lazy --rounds 2 --json --metric '^n=([0-9])' -- printf 'n=1\nn=2n=3\nxn=4\n' >/tmp/json
expect figure "$(rounded mean)" "2 2"

# With busy siblings there are few operations, so a flush of the counting's own would show.
rvtlbctl ab eager eager --rounds 2 --time 20 --json --workload munmap >/tmp/json
expect calls "$(results remote_calls_per_op)" "1 1"
