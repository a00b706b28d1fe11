// SPDX-License-Identifier: GPL-2.0-only
/* The planner, at its edges and at random. */

#include "fence/plan.h"
#include "ktap.h"

#define ASID	0x1234UL
#define USER	0x2000000000UL
#define KERNEL	0xffffffc800000000UL

static const unsigned long strides[] = { PAGE_SIZE, PMD_SIZE, PUD_SIZE, PUD_SIZE << 9 };

static struct rvtlb_settings settings = { .threshold = 64 };
static struct rvtlb_machine machine = { .asid_bits = 16 };

static struct rvtlb_limits limits(void)
{
	return rvtlb_plan_limits(&settings, &machine);
}

static struct rvtlb_plan plan_of(struct rvtlb_request req)
{
	struct rvtlb_limits given = limits();
	struct rvtlb_plan result;

	rvtlb_plan_fences(&result, &req, ASID, given.threshold, &given);
	return result;
}

static struct rvtlb_plan plan(unsigned long start, unsigned long size, unsigned long stride)
{
	return plan_of((struct rvtlb_request) { .start = start, .size = size, .stride = stride });
}

static bool is_full_flush(struct rvtlb_plan plan, unsigned long asid)
{
	return !plan.count && !plan.sinval && plan.asid == asid;
}

static bool is_range(struct rvtlb_plan plan, unsigned long start, unsigned int count,
		     unsigned long stride)
{
	return plan.start == start && plan.count == count && plan.stride == stride;
}

static void each_threshold_is_the_last_count_flushed_by_address(void)
{
	for (unsigned int limit = 0; limit <= RVTLB_MAX_THRESHOLD; limit++) {
		settings.threshold = limit;
		for (size_t i = 0; i < ARRAY_SIZE(strides); i++) {
			unsigned long stride = strides[i];

			for (unsigned int n = limit > 1 ? limit - 1 : 1; n <= limit; n++)
				check(is_range(plan(0, n * stride, stride), 0, n, stride));
			check(is_full_flush(plan(0, (limit + 1) * stride, stride), ASID));
		}
	}
}

static void a_tables_worth_is_a_full_flush_at_any_threshold(void)
{
	settings.threshold = RVTLB_MAX_THRESHOLD;
	check(is_full_flush(plan(USER, PMD_SIZE, PAGE_SIZE), ASID));
	check(is_full_flush(plan(USER, PUD_SIZE, PMD_SIZE), ASID));
	check(is_full_flush(plan(KERNEL, PMD_SIZE, PAGE_SIZE), RVTLB_NO_ASID));
}

static void no_range_is_a_full_flush_of_the_address_space(void)
{
	check(is_full_flush(plan(0, RVTLB_NO_RANGE, PAGE_SIZE), ASID));
}

static void an_empty_range_flushes_the_address_it_names(void)
{
	check(is_range(plan(USER, 0, PAGE_SIZE), USER, 1, PAGE_SIZE));
	check(is_range(plan(0, 0, PAGE_SIZE), 0, 1, PAGE_SIZE));
	check(plan(0, 0, PAGE_SIZE).asid == ASID);
}

static void an_unaligned_range_is_rounded_outwards(void)
{
	check(is_range(plan(USER + PAGE_SIZE - 1, 2, PAGE_SIZE), USER, 2, PAGE_SIZE));
	check(is_range(plan(USER + 1, PAGE_SIZE - 1, PAGE_SIZE), USER, 1, PAGE_SIZE));
	check(is_range(plan(USER + PAGE_SIZE, PMD_SIZE, PMD_SIZE), USER, 2, PMD_SIZE));
	check(is_full_flush(plan(USER + 1, 64 * PAGE_SIZE, PAGE_SIZE), ASID));
}

static void a_wrapping_range_flushes_everything(void)
{
	check(is_full_flush(plan(-PAGE_SIZE, PAGE_SIZE + 1, PAGE_SIZE), RVTLB_NO_ASID));
	check(is_full_flush(plan(USER, -PAGE_SIZE, PAGE_SIZE), RVTLB_NO_ASID));
	/* One that ends with the last byte does not wrap. */
	check(is_range(plan(-PAGE_SIZE, PAGE_SIZE, PAGE_SIZE), -PAGE_SIZE, 1, PAGE_SIZE));
}

static void a_stride_that_makes_no_sense_gets_a_full_flush(void)
{
	check(is_full_flush(plan(USER, PAGE_SIZE, 0), ASID));
	check(is_full_flush(plan(USER, PAGE_SIZE, PAGE_SIZE / 2), ASID));
	check(is_full_flush(plan(USER, PAGE_SIZE, 3 * PAGE_SIZE), ASID));
}

static void kernel_addresses_are_flushed_without_an_asid(void)
{
	check(plan(USER, PAGE_SIZE, PAGE_SIZE).asid == ASID);
	check(plan(KERNEL, PAGE_SIZE, PAGE_SIZE).asid == RVTLB_NO_ASID);
	check(is_range(plan(KERNEL, 2 * PAGE_SIZE, PAGE_SIZE), KERNEL, 2, PAGE_SIZE));
	check(is_full_flush(plan(USER, KERNEL - USER + 1, PAGE_SIZE), RVTLB_NO_ASID));
}

static void a_kernel_range_that_may_follow_a_new_table_gets_a_full_flush(void)
{
	machine.vmap_flushes = true;
	check(is_full_flush(plan(KERNEL, PAGE_SIZE, PAGE_SIZE), RVTLB_NO_ASID));
	check(is_full_flush(plan(KERNEL, 2 * PMD_SIZE, PMD_SIZE), RVTLB_NO_ASID));
	check(is_range(plan(USER, 2 * PAGE_SIZE, PAGE_SIZE), USER, 2, PAGE_SIZE));
}

static void a_napot_page_has_the_stride_of_its_entries(void)
{
	check(rvtlb_plan_huge_stride(16) == PAGE_SIZE);
	check(rvtlb_plan_huge_stride(21) == PMD_SIZE);
	check(rvtlb_plan_huge_stride(25) == PMD_SIZE);
	check(rvtlb_plan_huge_stride(30) == PUD_SIZE);
}

static void sinval_is_used_as_the_knob_says(void)
{
	check(!plan(USER, 2 * PAGE_SIZE, PAGE_SIZE).sinval);
	machine.svinval = true;
	check(plan(USER, 2 * PAGE_SIZE, PAGE_SIZE).sinval);
	check(!plan(USER, PAGE_SIZE, PAGE_SIZE).sinval);
	settings.fence = RVTLB_FENCE_SINVAL;
	check(plan(USER, PAGE_SIZE, PAGE_SIZE).sinval);
	check(is_full_flush(plan(USER, PMD_SIZE, PAGE_SIZE), ASID));
	settings.fence = RVTLB_FENCE_SFENCE;
	check(!plan(USER, 2 * PAGE_SIZE, PAGE_SIZE).sinval);
}

static void errata_overrule_the_knobs(void)
{
	machine = (struct rvtlb_machine) { .sg2044 = true, .svinval = true, .asid_bits = 16 };
	check(is_full_flush(plan(USER, PAGE_SIZE, PAGE_SIZE), ASID));
	machine = (struct rvtlb_machine) { .cip_1200 = true, .asid_bits = 16 };
	check(is_full_flush(plan(USER, PAGE_SIZE, PAGE_SIZE), RVTLB_NO_ASID));
	check(is_full_flush(plan(0, RVTLB_NO_RANGE, PAGE_SIZE), RVTLB_NO_ASID));
}

static void no_asid_is_named_where_the_kernel_uses_none(void)
{
	machine.asid_bits = 0;
	check(is_full_flush(plan(0, RVTLB_NO_RANGE, PAGE_SIZE), RVTLB_NO_ASID));
	check(is_range(plan(USER, PAGE_SIZE, PAGE_SIZE), USER, 1, PAGE_SIZE));
	check(plan(USER, PAGE_SIZE, PAGE_SIZE).asid == RVTLB_NO_ASID);
}

static void a_short_range_that_may_have_freed_tables_gets_a_full_flush_on_holders(void)
{
	struct rvtlb_plan result = plan_of((struct rvtlb_request) {
		.start = USER, .size = PAGE_SIZE, .stride = PAGE_SIZE, .freed_tables = true,
	});

	check(is_full_flush(result, ASID) && result.targets == RVTLB_TO_HOLDERS);
}

static void the_transport_is_the_kernels_unless_the_knob_names_one(void)
{
	check(limits().transport == RVTLB_VIA_SBI);
	settings.transport = RVTLB_TRANSPORT_IPI;
	check(limits().transport == RVTLB_VIA_IPI);
	machine.kernel_uses_ipi = true;
	settings.transport = RVTLB_TRANSPORT_AUTO;
	check(limits().transport == RVTLB_VIA_IPI);
	settings.transport = RVTLB_TRANSPORT_SBI;
	check(limits().transport == RVTLB_VIA_SBI);
}

static void a_range_with_a_large_page_in_it_is_flushed_at_its_stride_or_in_full(void)
{
	settings.threshold = RVTLB_MAX_THRESHOLD;
	check(is_range(plan(USER, 2 * PMD_SIZE, PMD_SIZE), USER, 2, PMD_SIZE));
	check(is_full_flush(plan(USER - PAGE_SIZE, PMD_SIZE + PAGE_SIZE, PAGE_SIZE), ASID));
}

static void the_balance_point_follows_its_formula(void)
{
	settings = (struct rvtlb_settings) {
		.tlb_entries = 512, .itlb_entries = RVTLB_ITLB_SAME, .balance_shift = 3,
	};
	check(rvtlb_plan_balance(~0UL, false, &settings) == 64);
	check(rvtlb_plan_balance(512, true, &settings) == 64);
	check(rvtlb_plan_balance(511, false, &settings) == 63);
	check(rvtlb_plan_balance(7, false, &settings) == 0);
	settings.itlb_entries = 32;
	check(rvtlb_plan_balance(512, true, &settings) == 4);
	check(rvtlb_plan_balance(512, false, &settings) == 64);
	settings.tlb_entries = 65536;
	check(rvtlb_plan_balance(4095, false, &settings) == 511);
	check(rvtlb_plan_balance(4096, false, &settings) == RVTLB_MAX_THRESHOLD);
	settings.balance_shift = 16;
	check(rvtlb_plan_balance(1UL << 32, false, &settings) == 1);
}

static void the_fault_threshold_is_its_own_or_follows(void)
{
	settings.fault_threshold = 7;
	check(limits().fault_threshold == 7);
	settings.fault_threshold = RVTLB_FAULT_SAME;
	check(limits().fault_threshold == 64);
	settings.fault_threshold = RVTLB_FAULT_OFF;
	check(limits().fault_threshold == RVTLB_MAX_THRESHOLD);
}

static void several_address_spaces_make_one_sbi_call_for_all(void)
{
	struct rvtlb_plan first = plan(USER, PAGE_SIZE, PAGE_SIZE), second = first;

	rvtlb_plan_for_one_call(&first, RVTLB_VIA_SBI);
	check(first.count == 1);
	first.next = &second;
	rvtlb_plan_for_one_call(&first, RVTLB_VIA_IPI);
	check(first.next == &second && first.count == 1);
	rvtlb_plan_for_one_call(&first, RVTLB_VIA_SBI);
	check(!first.next && is_full_flush(first, RVTLB_NO_ASID));
}

static enum rvtlb_targets targets(unsigned long start, unsigned long size, unsigned long stride)
{
	return plan(start, size, stride).targets;
}

static void only_a_change_of_user_leaves_can_wait(void)
{
	check(targets(USER, 511 * PAGE_SIZE, PAGE_SIZE) == RVTLB_TO_RUNNING);
	check(targets(USER, 511 * PMD_SIZE, PMD_SIZE) == RVTLB_TO_RUNNING);
	check(targets(USER, 512 * PAGE_SIZE, PAGE_SIZE) == RVTLB_TO_HOLDERS);
	check(targets(USER, 512 * PMD_SIZE, PMD_SIZE) == RVTLB_TO_HOLDERS);
	check(targets(USER, PAGE_SIZE, 0) == RVTLB_TO_HOLDERS);
	check(targets(0, RVTLB_NO_RANGE, PAGE_SIZE) == RVTLB_TO_HOLDERS);
	check(targets(KERNEL, PAGE_SIZE, PAGE_SIZE) == RVTLB_TO_ALL);
	check(targets(USER, -PAGE_SIZE, PAGE_SIZE) == RVTLB_TO_ALL);
}

/* Of any magnitude, and as often near the top of the address space as near 0. */
static unsigned long random_address(void)
{
	unsigned long bits = random_bits() >> random_below(64);

	return random_below(2) ? bits : -bits;
}

/* The expectation is worked out another way: in 128 bits, where nothing wraps. */
static void random_requests_are_covered_exactly(void)
{
	unsigned int ranges = 0;

	for (int i = 0; i < 1000000; i++) {
		unsigned long stride = strides[random_below(ARRAY_SIZE(strides))];
		unsigned long start = random_address();
		unsigned long size = i % 4 ? random_below(600 * stride) : random_address();
		__uint128_t end = (__uint128_t)start + (size ?: 1);
		unsigned long entries = (end + stride - 1) / stride - start / stride;
		unsigned long asid = end > 1UL << 63 ? RVTLB_NO_ASID : ASID;
		struct rvtlb_plan got;

		if (size == RVTLB_NO_RANGE)
			continue;
		settings.threshold = random_below(RVTLB_MAX_THRESHOLD + 1);
		got = plan(start, size, stride);
		ranges += !!got.count;

		if (entries > settings.threshold || (end - 1) >> 64 ? is_full_flush(got, asid) :
		    got.asid == asid && is_range(got, start - start % stride, entries, stride))
			continue;
		fail("start %#lx size %#lx stride %#lx threshold %u: %lu from %#lx, ASID %#lx",
		     start, size, stride, settings.threshold, got.count, got.start, got.asid);
	}
	check(ranges > 100000);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(each_threshold_is_the_last_count_flushed_by_address),
		TEST(a_tables_worth_is_a_full_flush_at_any_threshold),
		TEST(no_range_is_a_full_flush_of_the_address_space),
		TEST(an_empty_range_flushes_the_address_it_names),
		TEST(an_unaligned_range_is_rounded_outwards),
		TEST(a_wrapping_range_flushes_everything),
		TEST(a_stride_that_makes_no_sense_gets_a_full_flush),
		TEST(kernel_addresses_are_flushed_without_an_asid),
		TEST(a_kernel_range_that_may_follow_a_new_table_gets_a_full_flush),
		TEST(a_napot_page_has_the_stride_of_its_entries),
		TEST(sinval_is_used_as_the_knob_says),
		TEST(errata_overrule_the_knobs),
		TEST(no_asid_is_named_where_the_kernel_uses_none),
		TEST(a_short_range_that_may_have_freed_tables_gets_a_full_flush_on_holders),
		TEST(the_transport_is_the_kernels_unless_the_knob_names_one),
		TEST(a_range_with_a_large_page_in_it_is_flushed_at_its_stride_or_in_full),
		TEST(the_balance_point_follows_its_formula),
		TEST(the_fault_threshold_is_its_own_or_follows),
		TEST(several_address_spaces_make_one_sbi_call_for_all),
		TEST(only_a_change_of_user_leaves_can_wait),
		TEST(random_requests_are_covered_exactly),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}
