// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <sys/param.h>

#include "measure/result.h"

double result_count(const struct result *result, enum count count)
{
	const struct config *config = result->config;
	bool counted = true;

	if (count >= COUNT_SBI_CALLS && count <= COUNT_SBI_FENCE_I)
		counted = config->firmware_sees;
	else if (count == COUNT_remote || count == COUNT_harts_interrupted ||
		 count == COUNT_icache_remote)
		counted = config_has(config, "hooks");
	else if (count < COUNT_SBI_CALLS)
		counted = config_has(config, "flushes");
	return counted ? result->counts.of[count] / result->operations : NAN;
}

double result_fence_i_calls(const struct result *result)
{
	return result_count(result, result->config->firmware_sees ? COUNT_SBI_FENCE_I :
								    COUNT_icache_remote);
}

/* The flushes are counted by whoever counts their harts, so that the two figures agree. */
double result_remote_calls(const struct result *result)
{
	enum count flushes = config_has(result->config, "hooks") ? COUNT_remote : COUNT_SBI_CALLS;

	return result_count(result, flushes) + result_fence_i_calls(result);
}

/*
 * The firmware counts the sender's own fence too, and the stock kernel nearly
 * always asks for it.
 */
double result_harts_interrupted(const struct result *result)
{
	double harts = result_count(result, COUNT_harts_interrupted);

	if (!isnan(harts))
		return harts;
	harts = result_count(result, COUNT_SBI_FENCES) - result_count(result, COUNT_SBI_CALLS);
	return isnan(harts) ? NAN : MAX(harts, result_count(result, COUNT_SBI_CALLS));
}
