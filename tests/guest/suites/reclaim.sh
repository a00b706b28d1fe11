# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Reclaim's batch, whoever opens it. One operation of the workload unmaps 512 clean pages.

before_test() {
	only_with SWAP
	configure_defaults
}

# count_of NAME WORKLOAD: for one operation, beside a busy sibling.
count_of() {
	provoke 1 "@$2" | sed "s/.* $1=\([0-9]*\).*/\1/"
}

test_512_pages_take_a_few_calls_in_place_of_one_each() {
	only_with RISCV_PMU_SBI
	use_sbi
	configure policy=stock
	kernel_batches || expect_like "calls under stock" "$(count_of firmware reclaim-clean)" "51[23]"
	for config in policy=batched policy=lazy "policy=batched batch=whole"; do
		configure "$config"
		made=$(count_of firmware reclaim-clean)
		[ $((made >= 1 && made <= 25)) = 1 ] || fail "$made calls under $config"
		expect_counts 1 @reclaim-clean batched_unmaps=512
	done
}

test_lazy_defers_a_batchs_flush_on_sleepers() {
	configure policy=lazy
	expect_counts 0 @reclaim-clean batched_unmaps=512 remote=0
	expect_counts 1 @reclaim-clean batched_unmaps=512 sbi_harts=2
}

test_a_tracked_batch_goes_by_address() {
	not_with_kprobes
	configure batch=whole
	before=$(count_of by_address reclaim-clean:pages=8)
	configure batch=tracked
	expect_counts 1 @reclaim-clean:pages=8 req_batch=1 by_address=$((before + 1))
}

test_the_module_puts_off_no_flush_of_a_dirty_page() {
	! kernel_batches || skip "the kernel's batch ends before each is written"
	expect_counts 1 @reclaim-dirty batched_unmaps=0 req_page=256
}

test_only_a_policy_that_batches_hooks_reclaim() {
	unmap=ptep_clear_flush
	! kernel_batches || unmap=page_vma_mapped_walk
	for policy in stock:unhooked lazy:hooked observe:unhooked batched:hooked eager:unhooked; do
		configure "policy=${policy%:*}"
		expect "under ${policy%:*}" "$(info $unmap) $(info file_ra_state_init)" "${policy#*:} ${policy#*:}"
	done
}
