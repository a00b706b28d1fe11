/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Masks of harts, a word at a time. With NR_CPUS above 64, as distributions
 * have it, each of the kernel's own helpers is a call. A flush that is deferred
 * on every hart would spend much of its time in those calls.
 */
#ifndef RVTLB_MASKS_H
#define RVTLB_MASKS_H

#include <linux/bitops.h>
#include <linux/cpumask.h>
#include <linux/smp.h>

/* The strict TLB model has fewer, so that its few harts make several words. */
#ifndef HARTS_PER_WORD
#define HARTS_PER_WORD	BITS_PER_LONG
#endif

#define MAX_MASK_WORDS	ARRAY_SIZE(cpu_online_mask->bits)

#define has_mask_word(word)	\
	((word) < MAX_MASK_WORDS && (!(word) || unlikely((word) * HARTS_PER_WORD < nr_cpu_ids)))
#define for_each_mask_word(word)	for ((word) = 0; has_mask_word(word); (word)++)

/* As BIT_WORD(), but constant where a mask has one word. */
#define rvtlb_word_of(cpu)	(MAX_MASK_WORDS > 1 ? BIT_WORD(cpu) : 0)

/* As cpumask_test_cpu(), for this hart. */
static __always_inline bool rvtlb_has_this_hart(const struct cpumask *mask)
{
	unsigned int cpu = smp_processor_id();

	return *(cpumask_bits(mask) + rvtlb_word_of(cpu)) & BIT_MASK(cpu);
}

/* One word of rvtlb_other_harts(). */
static __always_inline unsigned long rvtlb_others_in(const struct cpumask *mask, unsigned long word)
{
	unsigned long bits = *(cpumask_bits(mask) + word) & *(cpumask_bits(cpu_online_mask) + word);
	unsigned int cpu = smp_processor_id();

	return word == rvtlb_word_of(cpu) ? bits & ~BIT_MASK(cpu) : bits;
}

/**
 * rvtlb_other_harts() - the online harts of a mask, without this one
 * @others: the result
 * @mask: the mask, which may be changing
 *
 * A hart that is offline flushes everything when it comes back, and some firmware
 * refuses a call that names it.
 *
 * Context: Preemption is off, which keeps them online.
 * Return: Whether there are any.
 */
static __always_inline bool rvtlb_other_harts(struct cpumask *others, const struct cpumask *mask)
{
	unsigned long word, any = 0;

	for_each_mask_word(word) {
		cpumask_bits(others)[word] = rvtlb_others_in(mask, word);
		any |= cpumask_bits(others)[word];
	}
	return any;
}

/* How many those are. A mask on the stack would cost an entry point the stack protector. */
static __always_inline unsigned long rvtlb_nr_others(const struct cpumask *mask)
{
	unsigned long word, bits, count = 0;

	for_each_mask_word(word)
		for (bits = rvtlb_others_in(mask, word); bits; bits &= bits - 1)
			count++;
	return count;
}

/* As !cpumask_empty(). */
static __always_inline bool rvtlb_any_harts(const struct cpumask *mask)
{
	unsigned int word;

	for_each_mask_word(word)
		if (cpumask_bits(mask)[word])
			return true;
	return false;
}

/* As cpumask_weight(), for harts that are interrupted: each costs far more than a turn here. */
static __always_inline unsigned long rvtlb_nr_harts(const struct cpumask *mask)
{
	unsigned long word, bits, count = 0;

	for_each_mask_word(word)
		for (bits = cpumask_bits(mask)[word]; bits; bits &= bits - 1)
			count++;
	return count;
}

/* As cpumask_or(to, to, from). */
static __always_inline void rvtlb_add_harts(struct cpumask *to, const struct cpumask *from)
{
	unsigned int word;

	for_each_mask_word(word)
		cpumask_bits(to)[word] |= cpumask_bits(from)[word];
}

#endif
