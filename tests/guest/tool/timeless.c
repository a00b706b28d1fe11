// SPDX-License-Identifier: GPL-2.0-only
/*
 * rvtlbctl, with a report whose outcome no clock decides. Each part finds its deadline past, and
 * so does the least that it can, but is never stopped. A workload is twice as fast if it makes
 * no remote calls.
 */

#include "lib/util.h"

#define now()	(-1e6)
#include "cmd/report.c"
#undef now

#define sample_workload	really_sample
#include "measure/sample.c"
#undef sample_workload

struct sample sample_workload(const struct workload *workload, long milliseconds);

struct sample sample_workload(const struct workload *workload, long milliseconds)
{
	struct sample sample = really_sample(workload, milliseconds);

	sample.value = 2 * sample.counts.of[COUNT_SBI_CALLS] < sample.operations ? 2 : 1;
	return sample;
}
