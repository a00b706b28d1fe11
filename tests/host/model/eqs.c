// SPDX-License-Identifier: GPL-2.0-only
/*
 * RCU's extended quiescent states: idle, and user mode under nohz_full. Interrupts are on in
 * both, as when the idle loop polls. The kernel's code has versions, as user code has in icache.c.
 */

#include "fence/stats.h"
#include "flush/icache.h"
#include "hook/hooks.h"
#include "lazy/eqs.h"
#include "model.h"
#include "text/calls.h"

DEFINE_PER_CPU(struct context_tracking, context_tracking);

static struct kernel_code {
	unsigned long live;	/* which a hart may run even in an EQS */
	unsigned long fresh;	/* a module that is being loaded, or a BPF program */
} memory, due, icaches[nr_cpu_ids];

void fence_kernel_code(unsigned int hart)
{
	icaches[hart] = memory;
}

static void check_kernel_code(unsigned int hart)
{
	if (!cpumask_test_cpu(hart, cpu_online_mask))
		return;
	if (icaches[hart].live < due.live ||
	    (!harts[hart].in_eqs && icaches[hart].fresh < due.fresh))
		fail("stale instruction: of the kernel's on hart %u, with %s", hart,
		     describe_setup());
}

/* One atomic, which is fully ordered. */
void ct_state_inc(int offset)
{
	barrier_full();
	this_cpu_ptr(&context_tracking)->state += offset;
	step();
}

/* The caller has interrupts off for these two. */
void enter_eqs(void)
{
	me->in_eqs = true;
	ct_state_inc(-CT_RCU_WATCHING);
}

void leave_eqs(void)
{
	((typeof(ct_state_inc) *)enter_hook(&rvtlb_eqs_hooks, 0))(CT_RCU_WATCHING);
	leave_hook(&rvtlb_eqs_hooks, 0);
	me->in_eqs = false;
	tlb_check(this_hart);
	check_kernel_code(this_hart);
}

static u64 catchups(void)
{
	return this_cpu_ptr(&rvtlb_cpu_counts)->counts.stats[RVTLB_STAT_catchups];
}

void spend_time_in_eqs(void)
{
	u64 before = catchups();

	set_irqs_disabled(true);
	enter_eqs();
	/* wfi is executed with interrupts off. */
	set_irqs_disabled(one_in(2));
	for (int turns = 1 << random_below(7); turns; turns--)
		relax();
	set_irqs_disabled(true);
	leave_eqs();
	set_irqs_disabled(false);
	totals->deferred_in_eqs += catchups() != before;
}

void flush_icache_all(void)
{
	CALL_HOOKED(&rvtlb_icache_hooks, RVTLB_ICACHE_ALL, flush_icache_all);
}

static int stock_patch_text(void *address, const void *insns, size_t size)
{
	current->caller = IN_PATCH_TEXT;
	flush_icache_all();
	return 0;
}

/* The caller has locked the kernel's address space. */
void change_kernel_code(void)
{
	static const unsigned long places[] = { IN_FAULT, IN_LIVE_MODULE, IN_NEW_MODULE };
	unsigned long place = places[random_below(ARRAY_SIZE(places))];
	unsigned long *version = place == IN_NEW_MODULE ? &memory.fresh : &memory.live;

	WRITE_ONCE(*version, *version + 1);
	if (place == IN_NEW_MODULE && one_in(2)) {
		current->caller = IN_LOAD_MODULE;
		flush_icache_all();
	} else {
		CALL_HOOKED(&rvtlb_icache_hooks, RVTLB_ICACHE_PATCH, stock_patch_text,
			    (void *)place, NULL, 0);
	}
	current->caller = ELSEWHERE;
	drain(this_hart);
	due = memory;
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		check_kernel_code(hart);
}

static bool is_module_address(unsigned long address)
{
	return address == IN_LIVE_MODULE;
}

unsigned long rvtlb_symbol(const char *name)
{
	return strcmp(name, "is_module_address") ? IN_FAULT : (unsigned long)is_module_address;
}

struct rvtlb_extent rvtlb_symbol_at(unsigned long address, char name[KSYM_SYMBOL_LEN])
{
	static const char * const names[IN_LIVE_MODULE] = {
		[IN_VFREE] = "__purge_vmap_area_lazy", [IN_FREE_TABLE] = "pmd_free_pte_page",
		[IN_LOAD_MODULE] = "load_module", [IN_PATCH_TEXT] = "patch_text_nosync",
	};

	snprintf(name, KSYM_SYMBOL_LEN, "%s", names[address] ?: "elsewhere");
	return (struct rvtlb_extent) { address, 1 };
}

bool rvtlb_can_patch(const char *name)
{
	return true;
}

bool rvtlb_is_one_atomic_add(struct rvtlb_extent body)
{
	return one_in(2);
}

/* Nothing is traced here. */
void rvtlb_arch_ftrace_update_code(int command)
{
}

void eqs_boot(void)
{
	struct rvtlb_error why;

	check(!rvtlb_eqs_init() && !rvtlb_hooks_add(&rvtlb_eqs_hooks, &why));
	rvtlb_kernel_code_init();
	provide(rvtlb_eqs_hooks.hooks, ct_state_inc);
	provide(&rvtlb_icache_functions[RVTLB_ICACHE_PATCH], stock_patch_text);
}
