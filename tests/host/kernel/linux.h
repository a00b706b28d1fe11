/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The rest of the kernel, as far as the module's flush path and its changes of
 * policy use it. Whatever another hart could notice is a call into model/.
 */
#ifndef KERNEL_LINUX_H
#define KERNEL_LINUX_H

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A kernel that has every entry point. */
#define CONFIG_RISCV			1
#define CONFIG_64BIT			1
#define CONFIG_MMU			1
#define CONFIG_SMP			1
#define CONFIG_RISCV_SBI		1
#define CONFIG_KALLSYMS			1
#define MODULE				1
#define CONFIG_MEMCG			1
#define CONFIG_GCC_VERSION		0
#define KERNEL_HAS_BATCH_RANGE		1
#define KERNEL_HAS_UFFDIO_MOVE		1
#define CONFIG_DYNAMIC_FTRACE_WITH_ARGS	1
#define KERNEL_HAS_CACHED_IDS		1
#define IS_ENABLED(CONFIG_ANY)		1
#define __is_defined(macro)		1

#define __rcu
#define __init
#define __initdata
#define lockdep_assert_irqs_disabled()		assert(irqs_disabled())
#define lockdep_assert_preemption_disabled()
#define __read_mostly
#define __section(name)
#define noinline
#define __uninitialized
#define unreachable			abort
#define pr_info(...)
#define VM_WARN_ON_ONCE(condition)
#define WARN_ON_ONCE(condition)		assert(!(condition))
#define BITS_PER_LONG			64
#define hweight_long			__builtin_popcountl
#define fls_long(x)			((x) ? BITS_PER_LONG - __builtin_clzl(x) : 0)
#define ____cacheline_aligned
#define data_race(x)			(x)	/* nothing here is reordered by it */
#define hash_ptr(at, bits)		((unsigned long)(at) / 8 % BIT(bits))
#define hash_long(value, bits)		((value) % (BIT(bits) - 3))
unsigned int hash_32(unsigned long value, unsigned int bits);
#define struct_size(p, member, count)	(sizeof(*(p)) + (count) * sizeof(*(p)->member))
#define _RET_IP_			(current->caller)
#define ERR_PTR(err)			((void *)(long)(err))

/* Memory. Stores and relaxed atomic operations wait in a buffer, and leave it in any order. */
unsigned long load(const void *from);
void store(void *to, unsigned long kept_bits, unsigned long value);
void barrier_full(void);
unsigned long clear_atomically(unsigned long *at, unsigned long bits);
bool exchange_if(unsigned long *at, unsigned long *expected, unsigned long value);

#define READ_ONCE(x)			((typeof(x))load(&(x)))
#define WRITE_ONCE(x, value)		store(&(x), 0, (unsigned long)(value))
#define barrier()			((void)0)
#define smp_mb				barrier_full
#define wmb				barrier_full
#define mb				barrier_full
/* Stronger than need be: what went before is simply drained. */
#define smp_store_release(at, value)	(barrier_full(), WRITE_ONCE(*(at), value))
#define smp_acquire__after_ctrl_dep()
#define smp_load_acquire(at)		READ_ONCE(*(at))	/* no load passes a load here */
#define smp_mb__before_atomic		barrier_full
#define try_cmpxchg			exchange_if
#define smp_rmb()			/* loads do not pass loads here */

typedef unsigned long atomic_long_t;
unsigned long add_atomically(atomic_long_t *at, long n);
#define atomic_long_read		load
#define atomic_long_read_acquire	load
#define atomic_long_set(at, value)	(*(at) = (value))
#define atomic_long_or(bits, at)	store(at, ~0UL, bits)
#define atomic_long_andnot(bits, at)	store(at, ~(bits), 0)
#define atomic_long_fetch_andnot(bits, at)	clear_atomically(at, bits)
#define atomic_long_xchg(at, zero)	clear_atomically(at, ~0UL)
#define atomic_long_try_cmpxchg(at, expected, value) \
	(barrier_full(), exchange_if(at, (unsigned long *)(expected), value))
#define atomic_long_inc_return(at)	(barrier_full(), add_atomically(at, 1))
#define atomic_read(at)			READ_ONCE(*(at))
#define test_bit(n, at)			(READ_ONCE(*(at)) >> (n) & 1)
#define set_bit(n, at)			WRITE_ONCE(*(at), *(at) | BIT(n))

/* Harts. */
#define nr_cpu_ids			4
#define NR_CPUS				nr_cpu_ids
extern unsigned int this_hart;
bool irqs_disabled(void);
bool set_irqs_disabled(bool disabled);
bool in_task(void);
void preempt_disable(void);
void preempt_enable(void);

#define smp_processor_id()		this_hart
#define raw_smp_processor_id()		this_hart
#define local_irq_save(flags)		((flags) = set_irqs_disabled(true))
#define local_irq_restore		set_irqs_disabled

typedef unsigned long raw_spinlock_t;
void raw_spin_lock(raw_spinlock_t *lock);
#define raw_spin_lock_init(lock)
#define raw_spin_unlock(lock)			(barrier_full(), *(lock) = false, preempt_enable())
#define raw_spin_lock_irqsave(lock, flags)	(local_irq_save(flags), raw_spin_lock(lock))
#define raw_spin_unlock_irqrestore(lock, flags)	(raw_spin_unlock(lock), local_irq_restore(flags))

#define DECLARE_PER_CPU(type, name)	extern type name
#define DEFINE_PER_CPU(type, name)	__attribute__((section("percpu"))) type name
#define DECLARE_PER_CPU_SHARED_ALIGNED	DECLARE_PER_CPU
#define DEFINE_PER_CPU_SHARED_ALIGNED	DEFINE_PER_CPU
extern char __start_percpu[], __stop_percpu[];
void *per_cpu_copy(const void *variable, unsigned int cpu);
#define per_cpu_ptr(at, cpu)		((typeof(at))per_cpu_copy(at, cpu))
#define this_cpu_ptr(at)		per_cpu_ptr(at, this_hart)
#define raw_cpu_ptr			this_cpu_ptr
#define this_cpu_add(variable, n)	(*this_cpu_ptr(&(variable)) += (n))

/* In some histories a word of a mask is so small that there are several groups of harts. */
extern unsigned int harts_per_word;
#define HARTS_PER_WORD			harts_per_word
#define BIT_WORD(cpu)			((cpu) / harts_per_word)
#define BIT_MASK(cpu)			BIT((cpu) % harts_per_word)
#define BITS_TO_LONGS(cpus)		(cpus)

struct cpumask {
	unsigned long bits[NR_CPUS];
};

/* To and from one bit for each hart, whatever the size of a word. */
unsigned long harts_of(const struct cpumask *mask);
struct cpumask mask_of(unsigned long harts);

extern struct cpumask online_harts, no_harts;
#define cpu_online_mask			(&online_harts)
#define cpu_none_mask			(&no_harts)
#define cpumask_bits(mask)		((mask)->bits)
#define cpumask_test_cpu(cpu, mask)	(!!((mask)->bits[BIT_WORD(cpu)] & BIT_MASK(cpu)))
#define __cpumask_set_cpu(cpu, mask)	((mask)->bits[BIT_WORD(cpu)] |= BIT_MASK(cpu))
#define __cpumask_clear_cpu(cpu, mask)	((mask)->bits[BIT_WORD(cpu)] &= ~BIT_MASK(cpu))
#define cpumask_or(to, a, b)		(*(to) = mask_of(harts_of(a) | harts_of(b)))
#define cpumask_clear(mask)		(*(mask) = mask_of(0))
#define cpumask_weight(mask)		__builtin_popcountl(harts_of(mask))
#define for_each_cpu(cpu, mask) \
	for ((cpu) = 0; (cpu) < nr_cpu_ids; (cpu)++) \
		if (cpumask_test_cpu(cpu, mask))
#define for_each_cpu_and(cpu, a, b)	for_each_cpu(cpu, a) if (cpumask_test_cpu(cpu, b))
#define cpu_active(cpu)			cpumask_test_cpu(cpu, cpu_online_mask)
#define num_online_cpus()		cpumask_weight(cpu_online_mask)
#define for_each_possible_cpu(cpu)	for ((cpu) = 0; (cpu) < nr_cpu_ids; (cpu)++)
#define for_each_online_cpu(cpu)	for_each_cpu(cpu, cpu_online_mask)

void on_each_cpu_mask(const struct cpumask *mask, void (*function)(void *), void *arg, bool wait);
int smp_call_function_single(int cpu, void (*function)(void *), void *arg, bool wait);
void on_each_cpu(void (*function)(void *), void *arg, bool wait);

/* The model makes one change of policy or of a hart's state at a time, so mutexes do nothing. */
struct rcu_head {
	int unused;
};

void synchronize_rcu(void);
#define DEFINE_MUTEX(name)		int name __attribute__((unused))
#define mutex_lock(lock)
#define mutex_unlock(lock)
#define cpus_read_lock()
#define cpus_read_unlock()
#define RCU_INITIALIZER(value)		(value)
#define rcu_dereference_sched(p)	(p)
#define rcu_dereference_raw(p)		(p)
#define rcu_dereference_protected(p, c)	(p)
#define rcu_assign_pointer(p, value)	((p) = (value))
#define kzalloc(size, flags)		calloc(1, size)
#define kmemdup_nul(text, len, flags)	strndup(text, len)
#define kvcalloc(count, size, flags)	calloc(count, size)
#define kfree				free
#define kvfree				free
#define kfree_rcu(p, field)		((void)(p))
#define USEC_PER_MSEC			1000
#define fsleep(time)			barrier_full()
#define ktime_get_mono_fast_ns()	1

/* Address spaces and tasks. */
struct mm_struct {
	struct {
		unsigned long id;
	} context;
	struct cpumask harts, icache_stale;
	unsigned long total_vm;
	char pgd[1];		/* In satp, the address of the mm stands for its root table. */
};

#define virt_to_pfn(at)			((unsigned long)(at) - offsetof(struct mm_struct, pgd))

#define VM_EXEC				4
#define VM_UFFD_MISSING			8
#define UFFDIO_MOVE			5
#define userfaultfd_armed(vma)		(READ_ONCE((vma)->vm_flags) & VM_UFFD_MISSING)

struct vm_area_struct {
	struct mm_struct *vm_mm;
	unsigned long vm_flags;
	unsigned int huge_shift;
};

/* Return addresses. */
enum {
	ELSEWHERE, IN_FAULT, IN_TRY_TO_UNMAP, IN_TRY_TO_MIGRATE,
	IN_VFREE, IN_FREE_TABLE, IN_LOAD_MODULE, IN_PATCH_TEXT,
	IN_LIVE_MODULE, IN_NEW_MODULE,
};

#define is_kernel_mapping(address)	((address) < IN_LIVE_MODULE)
#define NOKPROBE_SYMBOL(function)	static_assert(true)

/* RCU's extended quiescent states. */
#define CT_RCU_WATCHING			1
extern struct context_tracking {
	unsigned long state;
} context_tracking;
void ct_state_inc(int offset);

#define PF_MEMALLOC			1
#define PF_IDLE				2
#define TASK_COMM_LEN			16
#define str_has_prefix(text, prefix)	(!strncmp(text, prefix, strlen(prefix)))

struct task_struct {
	unsigned long caller;	/* of the hooked function */
	unsigned long flags, in_user_fault;
	struct mm_struct *mm, *active_mm;
	unsigned long start_time, nvcsw, nivcsw;
};

struct arch_tlbflush_unmap_batch {
	struct cpumask cpumask;
};

struct mmu_gather {
	struct mm_struct *mm;
};

enum {
	BTRFS_SUPER_MAGIC = 1, EROFS_SUPER_MAGIC_V1, EXT4_SUPER_MAGIC, F2FS_SUPER_MAGIC,
	SQUASHFS_MAGIC, XFS_SUPER_MAGIC,
};

struct inode {
	struct super_block {
		unsigned long s_magic;
	} *i_sb;
	atomic_long_t i_writecount;
	bool locked;
};

struct address_space {
	struct inode *host;
};

struct file;
typedef unsigned long pgoff_t;
#define inode_is_locked(inode)		((inode)->locked)
#define inode_is_open_for_write(inode)	READ_ONCE((inode)->i_writecount)

struct folio {
	struct address_space *mapping;
	pgoff_t index;
	bool anon, swapbacked, dirty;
};

#define folio_test_anon(folio)		((folio)->anon)
#define folio_test_swapbacked(folio)	((folio)->swapbacked)
#define folio_test_dirty(folio)		((folio)->dirty)

/* Each entry that was ever valid has its own, so that a stale copy is known for one. */
struct mapping {
	struct table *table;	/* NULL for a leaf */
	bool retired;		/* its flush has returned: the memory may be anybody's */
	bool superseded;	/* its data now lives in another page */
	bool kernels_fault;	/* it went into a batch that rvtlb does not answer for */
	bool migrates;
	unsigned long addr;
	struct folio folio;
	struct mapping *next;	/* among those that wait for the same flush */
	bool dirty;
	bool device;		/* it has no struct page */
	struct page {
		unsigned long flags;
		long _mapcount;
		bool compound;
	} page;
};

typedef struct mapping *pte_t;
#define PG_dcache_clean			0
#define PageCompound(page)		((page)->compound)
struct page *pte_page(pte_t pte);
#define pte_special(pte)		((pte)->device)
#define pte_pfn(pte)			((unsigned long)(pte))
#define pfn_valid(pfn)			(!((pte_t)(pfn))->device)
#define page_folio(at)			pfn_folio((char *)(at) - offsetof(struct mapping, page))
#define pfn_folio(pfn)			(&((pte_t)(pfn))->folio)
#define pte_dirty(pte)			((pte)->dirty)
#define pte_present(pte)		(pte)
#define pte_user(pte)			true
#define ptep_get(slot)			READ_ONCE(*(slot))
pte_t ptep_get_and_clear(struct mm_struct *mm, unsigned long addr, pte_t *slot);
pte_t ptep_clear_flush(struct vm_area_struct *vma, unsigned long addr, pte_t *slot);

struct page_vma_mapped_walk {
	struct vm_area_struct *vma;
	unsigned long pfn;	/* the address of a struct mapping */
};

bool page_vma_mapped_walk(struct page_vma_mapped_walk *walk);
void flush_icache_pte(pte_t pte);
void flush_icache_all(void);

struct task_struct *current_task(void);
#define current				current_task()
#define is_idle_task(task)		((task)->flags & PF_IDLE)
#define mm_cpumask(mm)			(&(mm)->harts)
#define is_vm_hugetlb_page(vma)		((vma)->huge_shift)
#define hstate_vma(vma)			(vma)
#define huge_page_shift(vma)		((vma)->huge_shift)

void flush_tlb_all(void);
void flush_tlb_mm(struct mm_struct *mm);
void flush_tlb_page(struct vm_area_struct *vma, unsigned long addr);
typedef void vma_flush(struct vm_area_struct *vma, unsigned long start, unsigned long end);
vma_flush flush_tlb_range, flush_pmd_tlb_range, flush_pud_tlb_range;
void flush_tlb_mm_range(struct mm_struct *mm, unsigned long start, unsigned long end,
			unsigned int page_size);
void flush_tlb_kernel_range(unsigned long start, unsigned long end);
void local_flush_tlb_kernel_range(unsigned long start, unsigned long end);
bool arch_tlbbatch_should_defer(struct mm_struct *mm);
void arch_tlbbatch_add_pending(struct arch_tlbflush_unmap_batch *batch, struct mm_struct *mm,
			       unsigned long start, unsigned long end);
void arch_tlbbatch_flush(struct arch_tlbflush_unmap_batch *batch);
void arch_flush_tlb_batched_pending(struct mm_struct *mm);
void flush_icache_mm(struct mm_struct *mm, bool local);
void switch_mm(struct mm_struct *prev, struct mm_struct *next, struct task_struct *task);

/* Hotplug, static keys and tracepoints. */
int setup_hotplug(int (*up)(unsigned int cpu), int (*down)(unsigned int cpu));
#define cpuhp_setup_state_nocalls_cpuslocked(state, name, up, down)	setup_hotplug(up, down)
#define cpuhp_remove_state_nocalls_cpuslocked(state)			setup_hotplug(NULL, NULL)
#define DECLARE_STATIC_KEY_FALSE(name)			extern int name
#define static_branch_unlikely(key)			(*(key))
#define static_branch_inc(key)				(++*(key))
#define static_branch_dec(key)				(--*(key))
#define TRACE_DEFINE_ENUM(value)			static_assert(true)
#define TRACE_EVENT(...)				static_assert(true)
#define trace_flush(...)				((void)0)
#define trace_flush_enabled()				false

/* The instructions. An operand that is X0 stands for that register. */
#define X0				(~0UL)
#define SATP_ASID_BITS			4
#define SATP_ASID_MASK			0xfUL

#define SATP_PPN			(~0UL)

unsigned long read_satp(void);
#define csr_read(csr)			read_satp()
unsigned long swap_satp(unsigned long space);
#define csr_swap(csr, value)		swap_satp(value)

#define RVTLB_INSN_H
void sfence_vma(unsigned long addr, unsigned long asid);
void sfence_w_inval(void);
void sinval_vma(unsigned long addr, unsigned long asid);
void sfence_inval_ir(void);
void local_flush_icache_all(void);
#define sinval_vma_global(addr)		sinval_vma(addr, X0)
#define local_flush_tlb_page_asid	sfence_vma
#define local_flush_tlb_all_asid(asid)	sfence_vma(X0, asid)
#define local_flush_tlb_all()		sfence_vma(X0, X0)

/* The firmware. */
struct sbiret {
	long error;
};

int sbi_remote_sfence_vma_asid(const struct cpumask *mask, unsigned long start,
			       unsigned long size, unsigned long asid);
int sbi_remote_fence_i(const struct cpumask *mask);

enum { SBI_EXT_RFENCE_REMOTE_FENCE_I, SBI_EXT_RFENCE_REMOTE_SFENCE_VMA };
struct sbiret sbi_fence_all_harts(int function, unsigned long base, unsigned long size);
#define sbi_ecall(ext, fid, mask, base, start, size, ...)	sbi_fence_all_harts(fid, base, size)

#endif
