# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Each entry point, called on purpose from a process that runs on all four harts.

test_each_becomes_one_request_of_its_kind() {
	for policy in observe eager; do
		configure policy=$policy
		while read -r kind call; do
			present "$call" || continue
			expect_counts 0 "$call" requests=1 "req_$kind=1" remote=1 harts_interrupted=3
		done <<-EOF
			page flush_tlb_page 7000
			range flush_tlb_range 7000 2000
			range flush_tlb_mm_range 7000 2000
			range flush_pmd_tlb_range 200000 200000
			range flush_pud_tlb_range 40000000 40000000
			mm flush_tlb_mm
			mm arch_flush_tlb_batched_pending
			kernel flush_tlb_kernel_range ffffffc800000000 1000
			kernel flush_tlb_all
		EOF
	done
}

test_a_local_kernel_range_stays_local() {
	only_with_entry local_flush_tlb_kernel_range
	for policy in observe eager; do
		configure policy=$policy
		expect_counts 0 "local_flush_tlb_kernel_range ffffffc800000000 1000" \
			requests=1 req_kernel=1 local=1 firmware=0
	done
}

test_a_batch_is_one_request() {
	only_with_kernels_batch
	for policy in observe eager; do
		configure policy=$policy
		expect_counts 0 "batch 7000 1000" requests=1 req_batch=1 batched_unmaps=1 \
			harts_interrupted=3 batch_harts=0
	done
}

test_the_tracepoint_shows_range_asid_plan_and_harts() {
	only_with_asids
	configure fence=sfence transport=ipi
	trace_flushes "start == 0x40000000"
	expect_plan "flush_tlb_range 40000000 3000" \
		"start=0x40000000 size=0x3000 stride=0x1000 asid=[1-9]* plan=sfence count=3 via=ipi harts=*0e"
	expect_plan "flush_pmd_tlb_range 40000000 400000" "*stride=0x200000 * count=2 *"
	expect_plan "flush_tlb_range 40000000 41000" "* plan=whole *"
	configure policy=observe
	expect_plan "flush_tlb_range 40000000 3000" "* plan=kernel *"
}

test_and_no_asid_for_a_kernel_range() {
	only_with_entry flush_tlb_kernel_range
	trace_flushes "start == 0xffffffc800000000"
	expect_plan "flush_tlb_kernel_range ffffffc800000000 2000" "* asid=-1 *"
}

test_secondary_tlbs_hear_what_the_kernel_tells_them() {
	only_with MMU_NOTIFIER
	case $(uname -r) in
	6.[1-9].*) skip "this kernel tells them nothing" ;;
	esac
	for call in "flush_tlb_page 7000" "flush_tlb_range 7000 3000" flush_tlb_mm "batch 7000 1000" \
		flush_tlb_all; do
		present "$call" || continue
		configure policy=observe
		heard=$(provoke 0 "$call secondary" | grep -o 'heard=[^ ]*')
		expect_like "$call" "$heard" "heard=$([ "$call" = flush_tlb_all ] && echo 0 || echo 1):*"
		configure policy=batched
		expect_counts 0 "$call secondary" "$heard" handed_back=0
	done
}

test_no_ipi_is_sent_with_interrupts_off() {
	kernel_uses_sbi || skip "the kernel's own flush would be an IPI"
	configure transport=ipi
	expect_counts 3 "flush_tlb_page 7000 irqs_off" handed_back=1 ipi=0 remote=1 firmware=1
	configure transport=sbi
	expect_counts 3 "flush_tlb_page 7000 irqs_off" handed_back=0 sbi=1 firmware=1
}

test_an_sbi_error_does_not_lose_the_flush() {
	only_with KPROBES
	use_sbi
	configure fence=sfence
	expect_counts 3 "flush_tlb_page 7000 sbi_fails" req_page=1 sbi_errors=1 ipi=1 cpu3_sfence=1
	expect_counts 3 "flush_tlb_page 7000 sbi_fails irqs_off" req_page=1 sbi_errors=1 ipi=0 \
		sbi=1 firmware=1
}
