// SPDX-License-Identifier: GPL-2.0-only
/* What the module refuses and doctor predicts, also on machines that no guest can be. */

#include <string.h>
#include <rvtlb/rules.h>

#include "ktap.h"
#include "lib/util.h"

#define MACHINE(...)	(&(struct rvtlb_machine) { __VA_ARGS__ })

static const struct rvtlb_policy policies[] = { RVTLB_BUILTIN_POLICIES };

static bool names(const char *obstacle, const char *cause)
{
	return obstacle && strstr(obstacle, cause);
}

static void only_sparing_is_unsafe_with_preempt_rt_or_lto(void)
{
	for (int i = RVTLB_STOCK; i <= RVTLB_LAZY; i++) {
		const struct rvtlb_policy *row = &policies[i];
		const char *rt = rvtlb_policy_obstacle(row, MACHINE(.batches = 1, .preempt_rt = 1));
		const char *lto = rvtlb_policy_obstacle(row, MACHINE(.batches = 1, .lto = 1));

		check(i == RVTLB_LAZY ? names(rt, "PREEMPT_RT") && names(lto, "LTO") : !rt && !lto);
	}
}

static void only_batched_needs_a_kernel_that_batches(void)
{
	for (int i = RVTLB_STOCK; i <= RVTLB_LAZY; i++)
		check(!rvtlb_policy_obstacle(&policies[i], MACHINE()) == (i != RVTLB_BATCHED));
}

static void either_erratum_rules_out_all_that_names_an_address(void)
{
	for (int errata = 0; errata < 4; errata++) {
		struct rvtlb_machine machine = {
			.svinval = true, .cip_1200 = errata & 1, .sg2044 = errata & 2,
		};

		check(names(rvtlb_threshold_obstacle(&machine), "erratum") == !!errata);
		check(names(rvtlb_sinval_obstacle(&machine), "erratum") == !!errata);
		check(names(rvtlb_fault_obstacle(&machine), "erratum") == !!errata);
	}
}

static void a_transport_that_the_kernel_uses_is_never_refused(void)
{
	check(!rvtlb_sbi_obstacle(MACHINE(.sbi_rfence = 1, .sg2044 = 1)));
	check(names(rvtlb_ipi_obstacle(MACHINE(.sbi_rfence = 1, .sg2044 = 1)), "SG2044"));
	check(!rvtlb_ipi_obstacle(MACHINE(.kernel_uses_ipi = 1, .sg2044 = 1)));
	check(names(rvtlb_sbi_obstacle(MACHINE(.kernel_uses_ipi = 1)), "RFENCE"));
	check(names(rvtlb_sbi_obstacle(MACHINE(.sbi_rfence = 1, .tables_need_ipi = 1)), "tables"));
}

static void the_fault_path_is_left_alone_with_svvptc_or_preempt_rt(void)
{
	check(names(rvtlb_fault_obstacle(MACHINE(.svvptc = 1)), "Svvptc"));
	check(names(rvtlb_fault_obstacle(MACHINE(.preempt_rt = 1)), "PREEMPT_RT"));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(only_sparing_is_unsafe_with_preempt_rt_or_lto),
		TEST(only_batched_needs_a_kernel_that_batches),
		TEST(either_erratum_rules_out_all_that_names_an_address),
		TEST(a_transport_that_the_kernel_uses_is_never_refused),
		TEST(the_fault_path_is_left_alone_with_svvptc_or_preempt_rt),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}
