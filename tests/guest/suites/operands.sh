# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The fences that the module executes have the operands that it planned. "mm" is
# the ASID of the caller's address space. See helper/spy.c.

# on_each_hart CALL FENCES
on_each_hart() {
	expect_counts 3 "$1" "fences0=$2" "fences3=$2"
}

test_every_fence_names_what_the_plan_says() {
	spy_on_fences
	configure policy=batched transport=ipi fence=sfence threshold=16
	on_each_hart "flush_tlb_page 7abc" "sfence:7000,mm;"
	on_each_hart "flush_tlb_range 0 2000" "sfence:0,mm;sfence:1000,mm;"
	on_each_hart "flush_pmd_tlb_range 200000 400000" "sfence:200000,mm;sfence:400000,mm;"
	on_each_hart "flush_tlb_range 80000000 400000" "sfence:80000000,mm;sfence:80200000,mm;"
	on_each_hart "flush_tlb_range 7000 11000" "sfence:x0,mm;"
	on_each_hart flush_tlb_mm "sfence:x0,mm;"
	on_each_hart flush_tlb_all "sfence:x0,x0;"

	configure fence=sinval
	on_each_hart "flush_tlb_range 7000 2000" "w.inval;sinval:7000,mm;sinval:8000,mm;inval.ir;"

	# A process that has never left hart 0 takes the inline path.
	pin_shell 1
	sh -c "echo flush_tlb_range 7000 2000 >$HELPER"
	expect_like inline "$(cat "$HELPER")" \
		"*fences0=w.inval;sinval:7000,mm;sinval:8000,mm;inval.ir; fences1= *"
	pin_shell f

	# A deferred flush of a few pages goes by address; a larger one names that mm's ASID.
	configure policy=lazy fence=sfence
	expect_counts 0 "flush_tlb_page 7000" "fences0=sfence:7000,mm;" fences3=
	expect_counts 0 "flush_tlb_page 7000 then_visit" "fences3=sfence:7000,mm;"
	expect_counts 0 "flush_tlb_range 7000 10000 then_visit" "fences3=sfence:x0,mm;"
}

test_kernel_ranges_and_batches_name_no_asid() {
	local kernel=ffffffc800000000 next=ffffffc800001000

	only_with_kernels_batch
	spy_on_fences
	configure policy=batched transport=ipi fence=sfence batch=whole
	on_each_hart "flush_tlb_kernel_range $kernel 2000" "sfence:$kernel,x0;sfence:$next,x0;"
	on_each_hart "batch 7000 1000" "sfence:x0,x0;"
	configure fence=sinval
	on_each_hart "flush_tlb_kernel_range $kernel 1000" "w.inval;sinval:$kernel,x0;inval.ir;"
}
