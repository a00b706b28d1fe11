# SPDX-License-Identifier: GPL-2.0-only
# Vendors backport, so ask the headers and not the version. See compat.h.

# $(call probe,NAME,HEADER,REGEX) defines KERNEL_HAS_NAME if the header matches.
probe = $(shell grep -Eqsz '$(3)' $(srctree)/$(2) && echo -DKERNEL_HAS_$(1))
asm := arch/riscv/include/asm

# The switch_mm() and flush functions of 6.1.4 to 6.1.20 keep this mask between them.
# A replacement would not keep it.
ifneq ($(call probe,STALE_MASK,$(asm)/mmu.h,tlb_stale_mask),)
$(error This kernel defers flushes itself (tlb_stale_mask): \
	use one with that reverted, as 6.1.21 is)
endif

# So does this option, with each hart's own list of address spaces.
ifdef CONFIG_RISCV_LAZY_TLB_FLUSH
$(error This kernel defers flushes itself: use one without CONFIG_RISCV_LAZY_TLB_FLUSH)
endif

# LTO may inline a function that we hook, or change how it is called. CFI would check our calls
# of the kernel's functions, which go in past their patch sites, where there is no type hash.
$(foreach option,LTO CFI CFI_CLANG,$(if $(CONFIG_$(option)), \
	$(error rvtlb needs a kernel without CONFIG_$(option:_CLANG=))))

features := $(call probe,FLUSH_MM_RANGE,$(asm)/tlbflush.h,void flush_tlb_mm_range[^{;]*;)
features += $(call probe,FLUSH_KERNEL,$(asm)/tlbflush.h,void flush_tlb_kernel_range[^{;]*;)
features += $(call probe,FLUSH_LOCAL,$(asm)/tlbflush.h,void local_flush_tlb_kernel_range[^{;]*;)
features += $(call probe,FLUSH_PUD,$(asm)/tlbflush.h,void flush_pud_tlb_range)
features += $(call probe,BATCHED_PENDING,$(asm)/tlbflush.h,arch_flush_tlb_batched_pending)
features += $(call probe,BATCH_RANGE,$(asm)/tlbflush.h,arch_tlbbatch_add_pending[^;]*long end)
features += $(call probe,ASID_FENCES,$(asm)/tlbflush.h,local_flush_tlb_page_asid)
features += $(call probe,FIXED_ASID_FIELD,$(asm)/mmu.h,cntx2asid[^#]*SATP_ASID_MASK)
features += $(call probe,RCU_TABLES,$(asm)/pgalloc.h,tlb_remove_ptdesc)
features += $(call probe,TABLES_BY_TRANSPORT,$(asm)/pgalloc.h,_for_rfence)
features += $(call probe,USE_SBI,$(asm)/sbi.h,riscv_use_sbi_for_rfence)
features += $(call probe,USE_IPI,$(asm)/smp.h,riscv_use_ipi_for_rfence)
features += $(call probe,SBI_WITHOUT_ASID,$(asm)/sbi.h,int sbi_remote_sfence_vma[^_])
features += $(call probe,CPUFEATURE_H,$(asm)/cpufeature.h,.)
features += $(call probe,CACHED_IDS,$(asm)/sbi.h,riscv_cached_marchid)
features += $(call probe,SECONDARY_TLBS,include/linux/mmu_notifier.h,arch_invalidate_secondary)
features += \
  $(call probe,VMAP_FLUSH,$(asm)/cacheflush.h,flush_cache_vmap[^_][^}\#]*flush_tlb_kernel_range)
features += $(call probe,FREED_TABLES,$(asm)/tlb.h,if[^;]*tlb->freed_tables)
features += $(call probe,ATOMIC_KFENCE,$(asm)/kfence.h,preempt_disable[^}]*flush_tlb)
features += $(call probe,ICACHE_PTE_MM,$(asm)/pgtable.h,void flush_icache_pte.struct mm_struct)
features += $(call probe,DCACHE_FOLIO,$(asm)/cacheflush.h,flush_dcache_folio)
features += $(call probe,DCACHE_HUGE,$(asm)/cacheflush.h,PageHuge)
features += $(call probe,MMU_CACHE_RANGE,$(asm)/pgtable.h,update_mmu_cache_range)
features += $(call probe,FOLIO_NEW_RMAP,include/linux/rmap.h,void folio_add_new_anon_rmap)
features += $(call probe,PAGE_RMAP,include/linux/rmap.h,void page_add_anon_rmap)
features += $(call probe,PTES_RMAP,include/linux/rmap.h,void folio_add_anon_rmap_ptes)
features += $(call probe,GUARDS,include/uapi/asm-generic/mman-common.h,MADV_GUARD_INSTALL)
features += $(call probe,UFFDIO_MOVE,include/uapi/linux/userfaultfd.h,define UFFDIO_MOVE)
features += $(call probe,USER_PATH,include/linux/fs.h,file_user_path)
features += $(call probe,FTRACE_T0,$(asm)/ftrace.h,JALR_T0)
features += $(call probe,FTRACE_ARGS,$(asm)/ftrace.h,DYNAMIC_FTRACE_WITH_ARGS)
features += $(call probe,FTRACE_PREEMPT,$(asm)/ftrace.h,define MCOUNT_INSN_SIZE\s+4)

# Does a caller keep a value in a scratch register across a call of a function that leaves it be?
clobbers := static __attribute__((noinline)) long f(long a) { return a + 1; } \
	long g(long a, long b) { return f(a) * b; }
features += $(shell echo '$(clobbers)' | $(CC) $(CLANG_FLAGS) -O2 -S -xc -o - - | \
	grep -Eq 'sd\s+(s[0-9]|a1),' || echo -DCOMPILER_HAS_IPA_RA)

ccflags-y += $(features)

# Before 6.1.16 the ftrace site itself restored ra, which a redirected call would skip.
ftrace-redirects := $(and $(CONFIG_DYNAMIC_FTRACE),$(filter %_FTRACE_T0,$(features)))
