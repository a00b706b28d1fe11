// SPDX-License-Identifier: GPL-2.0-only
/* What the module refuses and doctor predicts, also on machines that no guest can be. */

#include <string.h>
#include <rvtlb/rules.h>

#include "ktap.h"
#include "lib/util.h"

#define MACHINE(...)	(&(struct rvtlb_machine) { __VA_ARGS__ })

static const struct rvtlb_policy policies[] = { RVTLB_BUILTIN_POLICIES };

static bool names(const char *reason, const char *cause)
{
	return reason && strstr(reason, cause);
}

static void preempt_rt_allows_every_policy(void)
{
	for (int i = RVTLB_STOCK; i <= RVTLB_LAZY; i++)
		check(!rvtlb_policy_unsupported(&policies[i],
						MACHINE(.preempt_rt = 1, .table_search = 1)));
}

static void deferring_needs_text_patches(void)
{
	const struct rvtlb_policy *lazy = &policies[RVTLB_LAZY];

	check(!rvtlb_policy_unsupported(lazy, MACHINE(.table_search = 1)));
	check(names(rvtlb_policy_unsupported(lazy, MACHINE()), "DEAD_CODE"));
	check(names(rvtlb_policy_unsupported(lazy, MACHINE(.table_search = 1, .kprobes = 1)),
		    "kprobes"));
}

static void cip_1200_goes_by_the_cores_age(void)
{
	check(rvtlb_has_cip_1200(1, 0) && rvtlb_has_cip_1200(0x8000000000000007, 0x20181004));
	/* The JH7110's, the one old core with the fix, and a T-Head. */
	check(!rvtlb_has_cip_1200(0x8000000000000007, 0x4210427));
	check(!rvtlb_has_cip_1200(1, 0x1200626) && !rvtlb_has_cip_1200(0, 0));
}

static void only_batched_needs_somebody_who_can_batch(void)
{
	const struct rvtlb_machine *machine = MACHINE(.table_search = 1, .batch_unsupported = "no");

	check(rvtlb_implied_policy(MACHINE()) == RVTLB_BATCHED);
	check(rvtlb_implied_policy(machine) == RVTLB_EAGER);
	for (int i = RVTLB_STOCK; i <= RVTLB_LAZY; i++)
		check(!rvtlb_policy_unsupported(&policies[i], machine) == (i != RVTLB_BATCHED));
}

static void either_erratum_rules_out_all_that_names_an_address(void)
{
	for (int errata = 0; errata < 4; errata++) {
		struct rvtlb_machine machine = {
			.svinval = true, .cip_1200 = errata & 1, .sg2044 = errata & 2,
		};

		check(names(rvtlb_threshold_unsupported(&machine), "erratum") == !!errata);
		check(names(rvtlb_sinval_unsupported(&machine), "erratum") == !!errata);
		check(names(rvtlb_fault_unsupported(&machine), "erratum") == !!errata);
	}
}

static void a_transport_that_the_kernel_uses_is_never_refused(void)
{
	check(!rvtlb_sbi_unsupported(MACHINE(.sbi_rfence = 1, .sg2044 = 1)));
	check(names(rvtlb_ipi_unsupported(MACHINE(.sbi_rfence = 1, .sg2044 = 1)), "SG2044"));
	check(!rvtlb_ipi_unsupported(MACHINE(.kernel_uses_ipi = 1, .sg2044 = 1)));
	check(names(rvtlb_sbi_unsupported(MACHINE(.kernel_uses_ipi = 1)), "RFENCE"));
	check(names(rvtlb_sbi_unsupported(MACHINE(.sbi_rfence = 1, .tables_need_ipi = 1)),
		    "tables"));
}

static void the_fault_path_is_left_alone_with_svvptc_or_preempt_rt(void)
{
	check(names(rvtlb_fault_unsupported(MACHINE(.svvptc = 1)), "Svvptc"));
	check(names(rvtlb_fault_unsupported(MACHINE(.preempt_rt = 1)), "PREEMPT_RT"));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(preempt_rt_allows_every_policy),
		TEST(deferring_needs_text_patches),
		TEST(cip_1200_goes_by_the_cores_age),
		TEST(only_batched_needs_somebody_who_can_batch),
		TEST(either_erratum_rules_out_all_that_names_an_address),
		TEST(a_transport_that_the_kernel_uses_is_never_refused),
		TEST(the_fault_path_is_left_alone_with_svvptc_or_preempt_rt),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}
