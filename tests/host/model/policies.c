// SPDX-License-Identifier: GPL-2.0-only
/* Every policy and knob, on every kind of machine. */

#include "base/machine.h"
#include "config/change.h"
#include "config/policies.h"
#include "lazy/lazy.h"
#include "model.h"

struct rvtlb_machine rvtlb_machine;
typeof(rvtlb_notify_secondary_tlbs) rvtlb_notify_secondary_tlbs;
struct rvtlb_extent rvtlb_batched_pending;
struct totals *totals;
enum focus focus;

static struct rvtlb_settings settings;

/* The model hands over settings, never text. */
int rvtlb_knob_parse(enum rvtlb_knob_id id, char *text, struct rvtlb_settings *to,
		     struct rvtlb_error *why)
{
	abort();
}

int rvtlb_knobs_parse(char *text, struct rvtlb_settings *to, struct rvtlb_error *why)
{
	abort();
}

void choose_machine(void)
{
	rvtlb_machine = (struct rvtlb_machine) {
		.table_search = true,
		.sees_refaults = true,
		.svinval = one_in(2),
		.kernel_batches = one_in(2),
		.kernel_uses_ipi = one_in(2),
		.vmap_flushes = one_in(8),
		.cip_1200 = one_in(16),
		.sg2044 = one_in(16),
		.asid_bits = one_in(4) ? 0 : SATP_ASID_BITS,
	};
	harts_per_word = one_in(2) ? nr_cpu_ids : 1 + random_below(nr_cpu_ids - 1);
	rvtlb_isolated_harts = mask_of(one_in(3) ? random_below(BIT(nr_cpu_ids)) : 0);
	rvtlb_machine.isolates = harts_of(&rvtlb_isolated_harts);
	linux_boot();
}

static unsigned int choose_policy(void)
{
	unsigned int count = 0;

	while (rvtlb_policies[count].name)
		count++;
	/* Leaving lazy flushes everything, which would hide a batch that is lost then. */
	if (focus == ON_LONG_BATCHES && one_in(2))
		return one_in(3) ? RVTLB_EAGER : RVTLB_BATCHED;
	/* The last row is the newest idea, and the boldest. */
	return one_in(2) ? count - 1 : random_below(count);
}

void change_settings(void)
{
	static const unsigned int thresholds[] = {
		0, 1, 2, 16, 64, 64, RVTLB_MAX_THRESHOLD, RVTLB_THRESHOLD_BALANCE,
	};
	static const unsigned int for_faults[] = { RVTLB_FAULT_OFF, RVTLB_FAULT_SAME, 1, 4, 64 };
	bool by_address = rvtlb_flushes_by_address(&rvtlb_machine);
	bool sinval = rvtlb_machine.svinval;
	struct rvtlb_error why;

	totals->settings++;
	if (one_in(10)) {
		settings = (struct rvtlb_settings) { };
		totals->unloads += !!harts_with_deferred(X0);
		rvtlb_settings_stop();
		for (int hart = 0; hart < nr_cpu_ids; hart++)
			drain(hart);
		rvtlb_deferred_free();
	} else {
		totals->policy_changes += !!harts_with_deferred(X0);
		settings = (struct rvtlb_settings) {
			.policy = choose_policy(),
			.threshold = thresholds[random_below(ARRAY_SIZE(thresholds))],
			.balance_shift = random_below(4),
			.tlb_entries = 1 + random_below(1024),
			.itlb_entries = one_in(2) ? RVTLB_ITLB_SAME : 1 + random_below(64),
			.fault_threshold =
				for_faults[by_address ? random_below(ARRAY_SIZE(for_faults)) : 0],
			.batch = random_below(RVTLB_BATCH_TRACKED + 1),
			.fence = random_below(sinval ? RVTLB_FENCE_SINVAL + 1 : RVTLB_FENCE_SINVAL),
			.transport = random_below(RVTLB_TRANSPORT_IPI + 1),
			.profile = one_in(4),
			.park = random_below(RVTLB_PARK_OFF + 1),
			.icache = one_in(4) ? RVTLB_ICACHE_STOCK : RVTLB_ICACHE_LAZY,
			.kernel_flushes = one_in(4) ? RVTLB_KERNEL_STOCK : RVTLB_KERNEL_LAZY,
		};
		check(!rvtlb_settings_start(&settings, &why));
	}

	settle_batches();
	if (!rvtlb_policies[settings.policy].defers && harts_with_deferred(X0))
		fail("a deferred flush was never run, with %s", describe_setup());
}

const char *describe_setup(void)
{
	static char text[200];

	snprintf(text, sizeof(text),
		 "policy=%s threshold=%u batch=%u fence=%u transport=%u park=%u, %u ASID bits, groups of %u, operation %lu",
		 rvtlb_policies[settings.policy].name, settings.threshold, settings.batch,
		 settings.fence, settings.transport, settings.park, rvtlb_machine.asid_bits,
		 harts_per_word, totals->operations);
	return text;
}
