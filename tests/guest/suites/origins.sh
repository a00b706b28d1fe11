# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Each origin of rvtlbctl explain, with its exact count.

# shellcheck source=tests/guest/explaining.sh
. /tests/explaining.sh

before_test() {
	configure_defaults
	configure policy=observe
}

# expect_origin ACTION ORIGIN: it comes first, with 50 requests that each interrupt three harts.
expect_origin() {
	explain_known "$1"
	expect "the first origin of $1" "$(results origin | cut -d' ' -f1)" "$2"
	expect "$1" "$(row origin "$2" requests remote harts_interrupted)" "50 50 150"
}

test_unmap_protect_remap_and_fork() {
	expect_origin madvise unmap
	expect mappings "$(results mapping | xargs -n 1 | uniq)" anonymous
	expect_origin free unmap
	expect_origin munmap unmap
	expect mapping "$(top_row mappings mapping size requests)" "anonymous 4096 50"
	expect_origin mprotect protect
	! present flush_tlb_mm_range || expect mappings "$(results mapping | xargs -n 1 | uniq)" anonymous
	expect_origin mremap remap
	# After each fork the parent's stack may need a write-enable too, so fork need not come first.
	explain_known fork
	expect fork "$(row origin fork requests remote harts_interrupted)" "50 50 150"
}

test_copy_on_write_and_its_mapping() {
	expect_origin cow copy-on-write
	only_with TMPFS
	expect_origin file-cow copy-on-write
	expect mapping "$(row mapping file name size requests)" "memfd:archive $((204 * 4096)) 50"
	expect_like text "$(rvtlbctl explain -- known file-cow 200 0 | squeeze)" \
		"*(file-page) fell in: 600 harts, 200 requests: file memfd:archive (3216 KiB)*top origin is copy-on-write*memfd:archive*"
	expect_like markdown "$(rvtlbctl explain --markdown -- sh -c 'known file-cow 200 0 # <b>' | squeeze)" \
		'*\\# \\<b\\>*| origin | requests |*| copy-on-write (file-page) | 2[0-9][0-9] |*200 requests: file memfd:archive*'
}

# Without Svvptc the kernel only fences on its own hart, and asks for no flush.
test_a_write_that_is_only_enabled() {
	grep -q '^isa.*_svvptc' /proc/cpuinfo || skip "this kernel does not use Svvptc"
	expect_origin reuse write-enable
}

test_reclaim_one_page_at_a_time_and_in_batches() {
	only_with SWAP
	configure policy=eager
	expect_origin pageout reclaim
	configure policy=batched
	explain_known pageout
	expect origins "$(results origin | xargs -n 1 | uniq)" reclaim
}

test_migration() {
	only_with NUMA
	configure policy=eager
	expect_origin migrate migration
}

test_kernel_addresses() {
	sh -c "echo settle >$HELPER; kill -STOP \$\$
		for _ in 1 2 3 4 5 6 7; do echo flush_tlb_all >$HELPER; done; kill -STOP \$\$" &
	explain_stopped $!
	expect kernel "$(row origin kernel requests harts_interrupted)" "7 21"
}

test_new_code_and_code_sync() {
	explain_known code
	expect code-sync "$(results origin | xargs -n 1 | uniq) $(row origin code-sync icache_remote)" "code-sync 50"
	only_with TMPFS
	explain_known new-code
	expect new-code "$(row origin new-code icache_remote)" 50
}

# khugepaged's work is none of the above.
test_other() {
	only_with TRANSPARENT_HUGEPAGE
	explain_known collapse
	expect other "$(row origin other requests)" 1
}
