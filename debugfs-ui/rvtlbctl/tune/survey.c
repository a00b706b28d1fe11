// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "lib/util.h"
#include "measure/comparison.h"
#include "tune/survey.h"

#define READS		8192	/* in one operation, and the most pages */
#define FEWEST_PAGES	8
#define SIZES_AN_OCTAVE	4
#define NR_REACH_SIZES	(10 * SIZES_AN_OCTAVE + 1)

/* Pages that are only read all map the one page of zeros, so the caches have no say. */
static void forget_pages(struct arena *arena)
{
	madvise(arena->memory, arena->size, MADV_DONTNEED);
}

/* Each address waits for the last load, and a stride of many pages defeats prefetching. */
static void read_pages(struct arena *arena)
{
	size_t stride = 8209 * arena->page_size % arena->size, at = 0;

	for (int i = 0; i < READS; i++) {
		at += stride + READ_ONCE(arena->memory[at]);
		at -= at >= arena->size ? arena->size : 0;
	}
}

static const struct workload_type reach = { .prepare = forget_pages, .operate = read_pages };

/* Against a deadline, it gets that @share of the time that is left. */
static struct comparison run(const struct survey *survey, const char *title, double share,
			     struct config *configs, int nr_configs,
			     const struct workload *workloads, int nr_workloads)
{
	struct comparison all = {
		.title = title, .workloads = workloads, .nr_workloads = nr_workloads,
		.configs = configs, .nr_configs = nr_configs, .rounds = survey->rounds,
		.milliseconds = survey->milliseconds,
		.seconds = survey->deadline ? fmax(0.001, share * (survey->deadline - now())) : 0,
	};

	comparison_run(&all);
	return all;
}

/* Of one operation under one configuration, as fit.h wants them. */
static double *costs_of(const struct comparison *all, int config)
{
	double *costs = xcalloc((size_t)all->nr_workloads * all->rounds, sizeof(*costs));

	for (int i = 0; i < all->nr_workloads; i++)
		for (int round = 0; round < all->rounds; round++)
			costs[i * all->rounds + round] =
				1e9 / all->results[i * all->nr_configs + config].samples[round];
	return costs;
}

double survey_reach(const struct survey *survey)
{
	struct survey brief = {
		{ }, (survey->rounds + 3) / 4, survey->milliseconds, survey->deadline
	};
	struct workload workloads[NR_REACH_SIZES];
	struct config config = config_as_found();
	double sizes[NR_REACH_SIZES], *costs, pages;
	struct comparison all;

	for (int i = 0; i < NR_REACH_SIZES; i++) {
		sizes[i] = round(FEWEST_PAGES * exp2((double)i / SIZES_AN_OCTAVE));
		workloads[i] = (struct workload) {
			.name = "reach", .type = &reach, .pages = (long)sizes[i], .threads = 1,
		};
	}
	all = run(&brief, "TLB reach", 0.25, &config, 1, workloads, NR_REACH_SIZES);
	costs = costs_of(&all, 0);
	pages = fit_reach(&(struct curve) { sizes, NR_REACH_SIZES, all.rounds }, costs);
	free(costs);
	comparison_free(&all);
	return pages;
}

/* mprotect flushes without faults, whose cost would drown that of the fences. */
struct crossover survey_crossover(const struct survey *survey, long working_set)
{
	static const double sizes[] = { 1, 2, 4, 8, 16, 32, 64, 128, 256, 480 };
	struct config configs[] = {
		config_prepare("threshold=511", &survey->base),
		config_prepare("threshold=0", &survey->base),
	};
	struct workload one = workload_parse("mprotect:siblings=none");
	struct workload workloads[ARRAY_SIZE(sizes)];
	double *by_address, *whole;
	struct comparison all;
	struct crossover found;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		workloads[i] = one;
		workloads[i].pages = (long)sizes[i];
		workloads[i].working_set = working_set;
	}
	all = run(survey, "by address and whole", 0.4, configs, 2, workloads, ARRAY_SIZE(sizes));
	by_address = costs_of(&all, 0);
	whole = costs_of(&all, 1);
	found = fit_crossover(&(struct curve) { sizes, ARRAY_SIZE(sizes), all.rounds }, by_address,
			      whole);
	free(by_address);
	free(whole);
	free(one.name);
	comparison_free(&all);
	return found;
}

struct estimate survey_compare(const struct survey *survey, const char *from, const char *to,
			       const struct workload *workload)
{
	struct survey longer = {
		{ }, 2 * survey->rounds, 2 * survey->milliseconds, survey->deadline
	};
	struct config configs[] = {
		config_prepare(from, &survey->base), config_prepare(to, &survey->base),
	};
	struct comparison all = run(&longer, to, 0.4, configs, 2, workload, 1);
	struct estimate speedup = estimate_ratio(all.results[1].samples, all.results[0].samples,
						 all.rounds, MAX_TRIALS);

	comparison_free(&all);
	return speedup;
}
