// SPDX-License-Identifier: GPL-2.0-only
/* Any hart can be overtaken at any access to shared memory, for a moment or for long. */

#include <ucontext.h>

#include "model.h"

#define STACK_SIZE	(256 << 10)
#define MAX_BUFFERED	64
#define MAX_IDLE_STEPS	2000000

static struct core {
	ucontext_t context;
	char *per_cpu;
	struct {
		unsigned long *to, kept_bits, value;
	} buffer[MAX_BUFFERED];
	int buffered;
	struct {
		void (*function)(void *arg);
		void *arg;
	} ipis[nr_cpu_ids];	/* by sender */
} cores[nr_cpu_ids];

struct hart harts[nr_cpu_ids];
unsigned int this_hart, harts_per_word;

static unsigned int burst, laziness;
static unsigned long idle_steps;

unsigned long harts_of(const struct cpumask *mask)
{
	unsigned long all = 0;
	unsigned int hart;

	for_each_cpu(hart, mask)
		all |= BIT(hart);
	return all;
}

struct cpumask mask_of(unsigned long all)
{
	struct cpumask mask = { };

	for (int hart = 0; hart < nr_cpu_ids; hart++)
		if (all & BIT(hart))
			__cpumask_set_cpu(hart, &mask);
	return mask;
}

void *per_cpu_copy(const void *variable, unsigned int cpu)
{
	return cores[cpu].per_cpu + ((const char *)variable - __start_percpu);
}

/* Any store may leave the buffer, but not before an older one to the same place. */
static void commit(unsigned int hart, int index)
{
	struct core *core = &cores[hart];
	unsigned long *to = core->buffer[index].to, value;

	for (index = 0; core->buffer[index].to != to; index++)
		;
	memcpy(&value, to, sizeof(value));
	value = (value & core->buffer[index].kept_bits) | core->buffer[index].value;
	memcpy(to, &value, sizeof(value));
	memmove(&core->buffer[index], &core->buffer[index + 1],
		(--core->buffered - index) * sizeof(*core->buffer));

	if (to == (void *)&harts[hart].satp)
		tlb_check(hart);
}

void drain(unsigned int hart)
{
	while (cores[hart].buffered)
		commit(hart, 0);
}

static void take_ipis(void)
{
	for (int from = 0; from < nr_cpu_ids && !me->irqs_off; from++) {
		typeof(*cores->ipis) *ipi = &cores[this_hart].ipis[from];
		bool was_in_eqs = me->in_eqs;

		if (!ipi->function)
			continue;
		me->irqs_off = true;
		me->in_irq = true;
		if (was_in_eqs)
			leave_eqs();
		ipi->function(ipi->arg);
		drain(this_hart);
		ipi->function = NULL;
		if (was_in_eqs)
			enter_eqs();
		me->in_irq = false;
		me->irqs_off = false;
	}
}

/* Let some other hart run. */
void relax(void)
{
	unsigned int from = this_hart;

	if (++idle_steps > MAX_IDLE_STEPS)
		fail("deadlock, with %s", describe_setup());

	this_hart = (from + 1 + random_below(nr_cpu_ids - 1)) % nr_cpu_ids;
	swapcontext(&cores[from].context, &cores[this_hart].context);
	take_ipis();
}

/* Let others run into a flush of reclaim's that has begun, and has reached no hart yet. */
void linger_in_reclaim(void)
{
	for (int turns = focus == ON_REFAULTS && me->reclaimer ? 64 : 0; turns; turns--)
		relax();
}

void made_progress(void)
{
	idle_steps = 0;
}

void step(void)
{
	unsigned int hart = random_below(nr_cpu_ids);

	if (cores[hart].buffered && one_in(laziness))
		commit(hart, random_below(cores[hart].buffered));
	tlb_speculate(one_in(2) ? hart : this_hart);
	if (one_in(burst))
		relax();
}

static bool stalls(void)
{
	return me->irqs_off ? one_in(16) : me->reclaimer && one_in(4);
}

unsigned long load(const void *from)
{
	const struct core *core = &cores[this_hart];
	unsigned long value;

	step();
	memcpy(&value, from, sizeof(value));
	for (int i = 0; i < core->buffered; i++)
		if (core->buffer[i].to == from)
			value = (value & core->buffer[i].kept_bits) | core->buffer[i].value;
	/* A load has passed a store. That matters only if others get far before the store lands. */
	for (int turns = core->buffered && stalls() ? 16 : 0; turns; turns--)
		relax();
	return value;
}

void store(void *to, unsigned long kept_bits, unsigned long value)
{
	struct core *core = &cores[this_hart];

	if (core->buffered == MAX_BUFFERED)
		commit(this_hart, 0);
	core->buffer[core->buffered].to = to;
	core->buffer[core->buffered].kept_bits = kept_bits;
	core->buffer[core->buffered++].value = value;
}

void barrier_full(void)
{
	step();
	drain(this_hart);
}

unsigned long clear_atomically(unsigned long *at, unsigned long bits)
{
	unsigned long old;

	barrier_full();
	old = *at;
	*at &= ~bits;
	return old;
}

void raw_spin_lock(raw_spinlock_t *lock)
{
	preempt_disable();
	for (step(); *lock;)
		relax();
	*lock = true;
}

unsigned long add_atomically(atomic_long_t *at, long n)
{
	step();
	return *at += n;
}

/* One that fails orders nothing. */
bool exchange_if(unsigned long *at, unsigned long *expected, unsigned long value)
{
	step();
	if (*at != *expected) {
		*expected = *at;
		return false;
	}
	drain(this_hart);
	*at = value;
	return true;
}

bool irqs_disabled(void)
{
	return me->irqs_off;
}

bool set_irqs_disabled(bool disabled)
{
	bool was = me->irqs_off;

	me->irqs_off = disabled;
	take_ipis();
	return was;
}

bool in_task(void)
{
	return !me->in_irq;
}

void preempt_disable(void)
{
	me->preempt_count++;
}

void preempt_enable(void)
{
	me->preempt_count--;
}

static bool is_preemptible(unsigned int hart)
{
	return !harts[hart].preempt_count && !harts[hart].irqs_off;
}

void synchronize_rcu(void)
{
	for (int hart = 0; hart < nr_cpu_ids; hart++) {
		while (!is_preemptible(hart))
			relax();
		drain(hart);
	}
}

/* All at the same moment, as for stop_machine(). */
void wait_for_all_preemptible(void)
{
	for (int hart = 0; hart < nr_cpu_ids; hart++) {
		if (!is_preemptible(hart)) {
			relax();
			hart = -1;
		}
	}
}

void on_each_cpu_mask(const struct cpumask *mask, void (*function)(void *), void *arg, bool wait)
{
	unsigned int hart, sender = this_hart;

	if (me->irqs_off || !me->preempt_count)
		fail("an IPI with interrupts off or preemption on, with %s", describe_setup());

	barrier_full();
	linger_in_reclaim();
	totals->ipis++;
	for_each_cpu(hart, mask) {
		if (hart == sender || !cpumask_test_cpu(hart, cpu_online_mask))
			continue;
		cores[hart].ipis[sender].function = function;
		cores[hart].ipis[sender].arg = arg;
	}
	if (cpumask_test_cpu(sender, mask)) {
		set_irqs_disabled(true);
		function(arg);
		set_irqs_disabled(false);
	}
	for (hart = 0; wait && hart < nr_cpu_ids; hart++)
		while (cores[hart].ipis[sender].function)
			relax();
}

int smp_call_function_single(int cpu, void (*function)(void *), void *arg, bool wait)
{
	struct cpumask mask = mask_of(BIT(cpu));

	preempt_disable();
	on_each_cpu_mask(&mask, function, arg, wait);
	preempt_enable();
	return 0;
}

void on_each_cpu(void (*function)(void *), void *arg, bool wait)
{
	preempt_disable();
	on_each_cpu_mask(cpu_online_mask, function, arg, wait);
	preempt_enable();
}

void harts_run(void (*life)(void))
{
	burst = 2 << random_below(6);
	laziness = 1 << random_below(8);

	for (struct core *core = cores; core < cores + nr_cpu_ids; core++) {
		core->per_cpu = calloc(1, __stop_percpu - __start_percpu);
		per_cpu_ptr(&context_tracking, core - cores)->state = CT_RCU_WATCHING;
		getcontext(&core->context);
		core->context.uc_stack = (stack_t) { malloc(STACK_SIZE), 0, STACK_SIZE };
		makecontext(&core->context, life, 0);
	}
	setcontext(&cores->context);
	abort();
}
