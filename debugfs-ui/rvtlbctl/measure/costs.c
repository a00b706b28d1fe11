// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/progress.h"
#include "lib/util.h"
#include "measure/costs.h"
#include "sys/cpus.h"
#include "sys/module.h"
#include "sys/siblings.h"
#include "sys/undo.h"

#define REMOTE(primitive, by)									\
	{ primitive "-one-idle", by ", to one idle hart", primitive, ONE_IDLE, { }, "" },	\
	{ primitive "-one-busy", by ", to one busy hart", primitive, ONE_BUSY, { }, "" },	\
	{ primitive "-all-idle", by ", to all others, idle", primitive, ALL_IDLE, { }, "" },	\
	{ primitive "-all-busy", by ", to all others, busy", primitive, ALL_BUSY, { }, "" }
#define LOCAL(primitive, words)	{ primitive, words, primitive, NO_TARGETS, { }, "" }

static const struct cost unmeasured[] = {
	LOCAL("address", "sfence.vma of one address"),
	LOCAL("asid", "sfence.vma of one ASID"),
	LOCAL("everything", "sfence.vma of everything"),
	LOCAL("sinval", "sinval.vma, each in a run of 16"),
	LOCAL("fence.i", "fence.i"),
	LOCAL("refill", "refill of one TLB entry"),
	REMOTE("sbi", "remote flush by SBI"),
	REMOTE("ipi", "remote flush by IPI"),
	{ }
};

static int nr_targets(enum targets targets)
{
	if (targets == NO_TARGETS || cpus_count() == 1)
		return 0;
	return targets == ONE_IDLE || targets == ONE_BUSY ? 1 : cpus_count() - 1;
}

/* Returns NAN if this machine lacks it. */
static double take_sample(struct cost *cost)
{
	static const char mark[] = "unsupported ";
	char *question = xstrdup(cost->primitive), *answer;
	double nanoseconds = NAN;

	for (int i = 1; i <= nr_targets(cost->targets); i++)
		append(&question, "%c%d", i == 1 ? ' ' : ',', cpus_nth(i));
	answer = module_ask(PROCFS "costs", question);
	if (starts_with(answer, mark))
		snprintf(cost->unsupported, sizeof(cost->unsupported), "%s", answer + strlen(mark));
	else
		nanoseconds = strtod(answer, NULL) / 1000;
	free(question);
	free(answer);
	return nanoseconds;
}

/* Round -1 is the warm-up. The primitives take turns, so that drift meets them alike. */
static void measure_with(struct cost *costs, enum targets targets, int rounds, double deadline)
{
	double *samples = xcalloc(ARRAY_SIZE(unmeasured) * rounds, sizeof(*samples));
	int round;

	if (targets >= ONE_BUSY)
		siblings_start(nr_targets(targets), nr_targets(targets), NULL);
	for (round = -1; round < rounds && (round < 2 || !deadline || now() < deadline); round++)
		for (int i = 0; costs[i].name; i++)
			if (costs[i].targets == targets)
				samples[i * rounds + MAX(round, 0)] = take_sample(&costs[i]);

	for (size_t i = 0; costs[i].name; i++)
		if (costs[i].targets == targets)
			costs[i].nanoseconds = estimate_mean(&samples[i * rounds], round, 1);
	free(samples);
}

const struct cost *costs_measure(int rounds, double deadline)
{
	struct cost *costs = xmap(NULL, sizeof(unmeasured), PROT_READ | PROT_WRITE, MAP_SHARED);

	memcpy(costs, unmeasured, sizeof(unmeasured));
	cpus_pin(0);
	/* Siblings last as long as their process. */
	for (int targets = NO_TARGETS; targets <= ALL_BUSY; targets++) {
		double share = (deadline - now()) / (ALL_BUSY + 1 - targets);
		pid_t child;

		progress("costs", targets, ALL_BUSY + 1);
		child = undo_fork();
		if (!child) {
			measure_with(costs, targets, rounds, deadline ? now() + share : 0);
			_exit(EXIT_SUCCESS);
		}
		await_success(child, "the timing");
	}
	progress("costs", 1, 1);
	return costs;
}
