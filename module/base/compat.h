/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What differs between kernel versions. compat.mk probes the headers and defines
 * KERNEL_HAS_*; the rest of the module sees one kernel.
 */
#ifndef RVTLB_COMPAT_H
#define RVTLB_COMPAT_H

#include <linux/context_tracking.h>
#include <linux/ftrace.h>
#include <linux/mm.h>
#include <linux/mmu_notifier.h>
#include <asm/cacheflush.h>
#include <asm/hwcap.h>
#include <asm/sbi.h>
#include <asm/tlbflush.h>
#ifdef KERNEL_HAS_CPUFEATURE_H
#include <asm/cpufeature.h>
#endif

#if !defined(CONFIG_RISCV) || !defined(CONFIG_64BIT) || !defined(CONFIG_MMU)
#error "rvtlb needs a kernel with CONFIG_RISCV, CONFIG_64BIT and CONFIG_MMU"
#endif

#if !defined(CONFIG_SMP) || !defined(CONFIG_RISCV_SBI) || !defined(CONFIG_KALLSYMS)
#error "rvtlb needs a kernel with CONFIG_SMP, CONFIG_RISCV_SBI and CONFIG_KALLSYMS"
#endif

/* It exempts a variable from CONFIG_INIT_STACK_ALL_ZERO. */
#ifndef __uninitialized
#define __uninitialized
#endif

/*
 * Entry points that some kernels lack. Each gets a prototype all the same, so
 * that its replacement compiles; it is never looked up or called.
 */
#define HAS_FLUSH_MM_RANGE	__is_defined(KERNEL_HAS_FLUSH_MM_RANGE)
#if !HAS_FLUSH_MM_RANGE
void flush_tlb_mm_range(struct mm_struct *mm, unsigned long start, unsigned long end,
			unsigned int page_size);
#endif

/* Where it is no function, it is inline, and calls flush_tlb_all(). */
#define HAS_FLUSH_KERNEL	__is_defined(KERNEL_HAS_FLUSH_KERNEL)

#define HAS_FLUSH_LOCAL	__is_defined(KERNEL_HAS_FLUSH_LOCAL)
#if !HAS_FLUSH_LOCAL
#undef local_flush_tlb_kernel_range
void local_flush_tlb_kernel_range(unsigned long start, unsigned long end);
#endif

#define HAS_FLUSH_PMD	IS_ENABLED(CONFIG_TRANSPARENT_HUGEPAGE)
#if !HAS_FLUSH_PMD
#undef flush_pmd_tlb_range
void flush_pmd_tlb_range(struct vm_area_struct *vma, unsigned long start, unsigned long end);
#endif

#define HAS_FLUSH_PUD	(HAS_FLUSH_PMD && __is_defined(KERNEL_HAS_FLUSH_PUD))
#if !HAS_FLUSH_PUD
#undef flush_pud_tlb_range
void flush_pud_tlb_range(struct vm_area_struct *vma, unsigned long start, unsigned long end);
#endif

#define HAS_BATCHED_PENDING	__is_defined(KERNEL_HAS_BATCHED_PENDING)
#if !HAS_BATCHED_PENDING
void arch_flush_tlb_batched_pending(struct mm_struct *mm);
#endif

/* Until 6.15 a batch grew by one page at a time, and since then by a range. */
#ifdef KERNEL_HAS_BATCH_RANGE
#define BATCH_PARAMS	unsigned long start, unsigned long end
#define BATCH_ARGS	start, end
#define BATCH_START	start
#define BATCH_END	end
#else
#define BATCH_PARAMS	unsigned long addr
#define BATCH_ARGS	addr
#define BATCH_START	(addr & PAGE_MASK)
#define BATCH_END	(BATCH_START + PAGE_SIZE)
#endif

#define HAS_BATCH	IS_ENABLED(CONFIG_ARCH_WANT_BATCHED_UNMAP_TLB_FLUSH)
#if !HAS_BATCH
struct arch_tlbflush_unmap_batch {
	struct cpumask cpumask;
};

bool arch_tlbbatch_should_defer(struct mm_struct *mm);
void arch_tlbbatch_add_pending(struct arch_tlbflush_unmap_batch *batch, struct mm_struct *mm,
			       unsigned long addr);
void arch_tlbbatch_flush(struct arch_tlbflush_unmap_batch *batch);
#endif

/* The functions that come before a PTE is set to an anonymous page: a new one, and any other. */
#ifdef KERNEL_HAS_FOLIO_NEW_RMAP
#define ADD_NEW_ANON_RMAP	"folio_add_new_anon_rmap"
#else
#define ADD_NEW_ANON_RMAP	"page_add_new_anon_rmap"
#endif
#define HAS_PTES_RMAP	__is_defined(KERNEL_HAS_PTES_RMAP)
#define HAS_PAGE_RMAP	(__is_defined(KERNEL_HAS_PAGE_RMAP) || !HAS_PTES_RMAP)

/* What else can take the place of a page. */
#define HAS_SHMEM	IS_ENABLED(CONFIG_SHMEM)
#define HAS_GUARDS	(IS_ENABLED(CONFIG_ADVISE_SYSCALLS) && __is_defined(KERNEL_HAS_GUARDS))
#define HAS_USERFAULTFD	IS_ENABLED(CONFIG_USERFAULTFD)
#define HAS_UFFDIO_MOVE	(HAS_USERFAULTFD && __is_defined(KERNEL_HAS_UFFDIO_MOVE))
#ifndef KERNEL_HAS_UFFDIO_MOVE
#define UFFDIO_MOVE	0
#endif

/* In mm->context.id, the generation once began right above the ASID bits that exist. */
#ifdef KERNEL_HAS_FIXED_ASID_FIELD
#define ASID_MASK(bits)	SATP_ASID_MASK
#else
#define ASID_MASK(bits)	(BIT(bits) - 1)
#endif
#define ASID_MASK_IS_FIXED	__is_defined(KERNEL_HAS_FIXED_ASID_FIELD)

#if defined(KERNEL_HAS_USE_SBI)
#define kernel_flushes_by_ipi()	(!riscv_use_sbi_for_rfence())
#elif defined(KERNEL_HAS_USE_IPI)
#define kernel_flushes_by_ipi()	riscv_use_ipi_for_rfence()
#else
#define kernel_flushes_by_ipi()	false
#endif

/* Until 6.7 a remote fence for all address spaces had a function of its own. */
#ifdef KERNEL_HAS_SBI_WITHOUT_ASID
#define sbi_remote_sfence_vma_asid(mask, start, size, asid)		\
	((asid) == ~0UL ? sbi_remote_sfence_vma(mask, start, size) :	\
			  sbi_remote_sfence_vma_asid(mask, start, size, asid))
#endif

#define sbi_base_value(fid)	sbi_ecall(SBI_EXT_BASE, fid, 0, 0, 0, 0, 0, 0).value

/* Without a record of each hart's, this hart's ids stand for all. */
#ifndef KERNEL_HAS_CACHED_IDS
#define riscv_cached_marchid(cpu)	sbi_base_value(SBI_EXT_BASE_GET_MARCHID)
#define riscv_cached_mimpid(cpu)	sbi_base_value(SBI_EXT_BASE_GET_MIMPID)
#endif

/* No CPU has an extension that its kernel has not heard of. */
#ifndef RISCV_ISA_EXT_SVNAPOT
#define RISCV_ISA_EXT_SVNAPOT	RISCV_ISA_EXT_MAX
#endif
#ifndef RISCV_ISA_EXT_SVVPTC
#define RISCV_ISA_EXT_SVVPTC	RISCV_ISA_EXT_MAX
#endif

/* On 6.6.17 and later 6.6, and on 6.8, vmap() flushes a range that may have new tables. */
#define VMAP_FLUSHES_ITS_RANGE	__is_defined(KERNEL_HAS_VMAP_FLUSH)

/* In 6.7.0 to 6.7.4 and some T-Head trees, an unmap that frees tables flushes only its range. */
#define RANGES_HIDE_FREED_TABLES	(!__is_defined(KERNEL_HAS_FREED_TABLES))

/*
 * An exiting task frees memory after it has been reaped. With these options that
 * flushes a kernel range, and the task can be preempted while it does.
 */
#define REAPED_TASKS_FLUSH								\
	(IS_ENABLED(CONFIG_PREEMPTION) &&						\
	 (IS_ENABLED(CONFIG_DEBUG_PAGEALLOC) ||						\
	  (IS_ENABLED(CONFIG_KFENCE) && !__is_defined(KERNEL_HAS_ATOMIC_KFENCE))))

/* Before 6.9, flush_icache_pte() was not told the address space, and flushed every hart. */
#ifdef KERNEL_HAS_ICACHE_PTE_MM
#define HAS_ICACHE_PTE_MM	true
#define ICACHE_PTE_PARAMS	struct mm_struct *mm, pte_t pte
#define ICACHE_PTE_ARGS(mm, pte)	mm, pte
#define ICACHE_PTE_MM		mm
#else
#define HAS_ICACHE_PTE_MM	false
#define ICACHE_PTE_PARAMS	pte_t pte
#define ICACHE_PTE_ARGS(mm, pte)	pte
#define ICACHE_PTE_MM		NULL
#endif

/*
 * Whether this task is handling a fault of its own user code. The trap's cause would not
 * do: task work on the way back may fault in another address space.
 */
#if defined(CONFIG_MEMCG) && !defined(KERNEL_HAS_ICACHE_PTE_MM)
#define in_user_fault()	(current->in_user_fault)
#else
#define in_user_fault()	false
#endif

/* The bit of a CPU's context tracking state that is clear in an extended quiescent state. */
#ifndef CT_RCU_WATCHING
#define CT_RCU_WATCHING	RCU_DYNTICKS_IDX
#endif

/* A writer's rwsem names its task as the owner. With PREEMPT_RT, bit 0 says that others wait. */
#ifdef CONFIG_PREEMPT_RT
#define mmap_write_lock_is_ours(mm)	\
	(((long)READ_ONCE((mm)->mmap_lock.rwbase.rtmutex.owner) & ~1L) == (long)current)
#else
#define mmap_write_lock_is_ours(mm)	(atomic_long_read(&(mm)->mmap_lock.owner) == (long)current)
#endif

/* Until 6.7 a mapped file of overlayfs had the path that its user knows. */
#ifndef KERNEL_HAS_USER_PATH
#define file_user_path(file)	(&(file)->f_path)
#endif

/* The word in which the kernel keeps PG_dcache_clean for a page. */
#if defined(KERNEL_HAS_DCACHE_FOLIO)
#define dcache_flags(page)	((unsigned long *)&page_folio(page)->flags)
#elif defined(KERNEL_HAS_DCACHE_HUGE)
#define dcache_flags(page)	(&(PageHuge(page) ? compound_head(page) : (page))->flags)
#else
#define dcache_flags(page)	(&(page)->flags)
#endif

/* Only a large folio is mapped by one call for many pages. */
#define HAS_LARGE_FAULTS \
	(__is_defined(KERNEL_HAS_MMU_CACHE_RANGE) && IS_ENABLED(CONFIG_TRANSPARENT_HUGEPAGE))

/*
 * A lockless walker of the page tables only turns interrupts off. Either RCU
 * keeps the tables alive for it, or the flush must be an IPI, which waits for
 * it. 6.12 uses RCU only if it flushes through SBI itself.
 */
#define TABLES_ALWAYS_FREED_BY_RCU					\
	(IS_ENABLED(CONFIG_MMU_GATHER_RCU_TABLE_FREE) &&		\
	 __is_defined(KERNEL_HAS_RCU_TABLES) &&				\
	 !__is_defined(KERNEL_HAS_TABLES_BY_TRANSPORT))

#if !defined(CONFIG_MMU_NOTIFIER) || !defined(KERNEL_HAS_SECONDARY_TLBS)
#define HAS_SECONDARY_TLBS	false
#define mm_has_notifiers(mm)	false
#define mm_enable_notifiers(mm)	0
#else
#define HAS_SECONDARY_TLBS	true
#define mm_enable_notifiers(mm)	mmu_notifier_register(NULL, mm)
#endif

/* 6.8 and 6.9 have direct calls too, but rvtlb has never been tried with theirs. */
#define HAS_DIRECT_CALLS	(IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) && \
				 IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS))
#if !HAS_DIRECT_CALLS
#define register_ftrace_direct(ops, address)		(-EOPNOTSUPP)
#define unregister_ftrace_direct(ops, address, free)	((void)0)
#endif

/*
 * Until 6.10 a callback could change the instruction pointer only if all
 * registers were saved. While it is being registered beside a tracer, it is also
 * called with a smaller frame, which has the first argument in the place of epc.
 */
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_ARGS
#define CALLBACK_FLAGS			FTRACE_OPS_FL_IPMODIFY
#define can_redirect(regs, body)	true
#define callback_redirect(regs, to)	ftrace_regs_set_instruction_pointer(regs, to)
#else
#define CALLBACK_FLAGS			(FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_SAVE_REGS)
#define can_redirect(regs, body)	(instruction_pointer(ftrace_get_regs(regs)) == (body))
#define callback_redirect(regs, to)	instruction_pointer_set(ftrace_get_regs(regs), to)
#endif

/* What this kernel's ftrace could do, whether it is built in or not. */
#define FTRACE_REDIRECTS	__is_defined(KERNEL_HAS_FTRACE_T0)
#define FTRACE_HAS_ARGS		__is_defined(KERNEL_HAS_FTRACE_ARGS)
#define PREEMPT_BARS_FTRACE \
	(IS_ENABLED(CONFIG_PREEMPTION) && !__is_defined(KERNEL_HAS_FTRACE_PREEMPT))
#define HAS_FTRACE_HOOKS	(IS_ENABLED(CONFIG_DYNAMIC_FTRACE) && FTRACE_REDIRECTS)

/*
 * It is the kernel's compiler that matters. Up to version 14, gcc has no such optimisation for
 * riscv. For a later one, the module's compiler can answer only if it is no older.
 */
#define CALLERS_KNOW_CLOBBERS			\
	(CONFIG_GCC_VERSION >= 150000 &&	\
	 (__is_defined(COMPILER_HAS_IPA_RA) || CONFIG_GCC_VERSION / 10000 > __GNUC__))

/* Only dynamic ftrace leaves room at the top of a function; before 6.1.16, to save ra too. */
#if !defined(CONFIG_DYNAMIC_FTRACE)
#define FTRACE_SITE_SIZE	0
#elif defined(KERNEL_HAS_FTRACE_T0)
#define FTRACE_SITE_SIZE	MCOUNT_INSN_SIZE
#else
#define FTRACE_SITE_SIZE	(2 * MCOUNT_INSN_SIZE)
#endif

/* With this option a pointer stands before each traceable function. */
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS
#define FTRACE_PREFIX_SIZE	sizeof(void *)
#else
#define FTRACE_PREFIX_SIZE	0
#endif

#endif
