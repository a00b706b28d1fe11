/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of the kernel's vocabulary as the module's pure code uses. */
#ifndef KERNEL_BASICS_H
#define KERNEL_BASICS_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define KSYM_SYMBOL_LEN	512
#define PAGE_SHIFT	12
#define PAGE_SIZE	(1UL << PAGE_SHIFT)
#define PAGE_MASK	(~(PAGE_SIZE - 1))
#define PMD_SIZE	(PAGE_SIZE << 9)
#define PUD_SIZE	(PMD_SIZE << 9)

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define sizeof_field(type, field)	sizeof(((type *)0)->field)
#define BIT(n)			(1UL << (n))
#define likely(x)		(x)
#define unlikely(x)		(x)
#define __ffs			__builtin_ctzl
#define min(a, b)		((a) < (b) ? (a) : (b))
#define max(a, b)		((a) > (b) ? (a) : (b))
#define min_t(type, a, b)	min((type)(a), (type)(b))
#undef __always_inline
#define __always_inline		inline

static inline bool is_power_of_2(unsigned long n)
{
	return __builtin_popcountl(n) == 1;
}

static inline int64_t sign_extend64(u64 value, int sign_bit)
{
	return (int64_t)(value << (63 - sign_bit)) >> (63 - sign_bit);
}

/* A byte for each bit. */
#define DECLARE_BITMAP(name, bits)	unsigned char name[bits]
#define bitmap_zero(map, bits)		__builtin_memset(map, 0, bits)
#define for_each_set_bit(n, map, bits)	\
	for ((n) = 0; (n) < (bits); (n)++)	\
		if ((map)[n])

static inline bool __test_and_set_bit(unsigned long n, unsigned char *map)
{
	bool old = map[n];

	map[n] = true;
	return old;
}

static inline unsigned int bitmap_weight(const unsigned char *map, unsigned int bits)
{
	unsigned int weight = 0;

	while (bits--)
		weight += !!map[bits];
	return weight;
}

#endif
