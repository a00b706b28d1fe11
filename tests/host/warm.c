// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: warm PAGES THRESHOLD
 *
 * QEMU drops its whole TLB on any fence; the strict model does not. Here two
 * harts cache a working set, and one has the module flush PAGES other pages.
 * Prints how much of the set is left on the sender, and on the other hart.
 */

#include <unistd.h>

#include "base/machine.h"
#include "config/change.h"
#include "config/policies.h"
#include "model/model.h"

#define WORKING_SET	128
#define READER		1

static struct rvtlb_settings settings = {
	.policy = RVTLB_BATCHED, .fault_threshold = RVTLB_FAULT_OFF,
};

static unsigned long pages;
static bool reader_ready;

static void flush_by(enum rvtlb_transport_knob transport)
{
	struct rvtlb_error why;

	settings.transport = transport;
	check(!rvtlb_settings_start(&settings, &why));
	for (int hart = 0; hart <= READER; hart++) {
		tlb_fence(hart, X0, X0);
		for (int page = 0; page < WORKING_SET; page++)
			tlb_load(hart, spaces, PUD_SIZE + page * PAGE_SIZE);
	}
	CALL(flush_tlb_mm_range, &spaces->mm, 0, pages * PAGE_SIZE, PAGE_SIZE);
}

static void live(void)
{
	if (this_hart <= READER)
		switch_to(spaces);
	reader_ready |= this_hart == READER;
	while (this_hart || !reader_ready)
		relax();

	flush_by(RVTLB_TRANSPORT_IPI);
	printf("{\"of\": %d, \"sender\": %d, \"by_ipi\": %d, ", WORKING_SET, tlb_count(0),
	       tlb_count(READER));
	flush_by(RVTLB_TRANSPORT_SBI);
	printf("\"by_sbi\": %d}\n", tlb_count(READER));
	exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	static struct totals unused;

	if (argc != 3)
		return 2;
	pages = strtoul(argv[1], NULL, 10);
	settings.threshold = strtoul(argv[2], NULL, 10);

	totals = &unused;
	speculating = false;
	rvtlb_machine.asid_bits = SATP_ASID_BITS;
	linux_boot(true);
	firmware_limit = PAGE_SIZE;	/* OpenSBI's default */
	harts_run(live);
}
