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

#define for_each_mask_word(word) \
	for ((word) = 0; (word) * BITS_PER_LONG < nr_cpu_ids; (word)++)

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
	unsigned int word, cpu = smp_processor_id();
	unsigned long any = 0;

	for_each_mask_word(word) {
		unsigned long bits = cpumask_bits(mask)[word] & cpumask_bits(cpu_online_mask)[word];

		if (word == BIT_WORD(cpu))
			bits &= ~BIT_MASK(cpu);
		cpumask_bits(others)[word] = bits;
		any |= bits;
	}
	return any;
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

/* As hweight_long(), for harts that are interrupted: each costs far more than a turn here. */
static __always_inline unsigned int rvtlb_nr_bits(unsigned long bits)
{
	unsigned int count;

	for (count = 0; bits; count++)
		bits &= bits - 1;
	return count;
}

/* As cpumask_weight(), for the same. */
static __always_inline unsigned int rvtlb_nr_harts(const struct cpumask *mask)
{
	unsigned int word, count = 0;

	for_each_mask_word(word)
		count += rvtlb_nr_bits(cpumask_bits(mask)[word]);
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
