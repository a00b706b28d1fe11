// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <rvtlb/policy.h>
#include <rvtlb/unsupported.h>

#include "lib/progress.h"
#include "lib/util.h"
#include "stale/changes.h"
#include "stale/trial.h"
#include "stale/verification.h"
#include "sys/cpus.h"
#include "sys/module.h"
#include "sys/settings.h"
#include "sys/thp.h"
#include "sys/undo.h"

#define VERIFY_ROUNDS	4
#define MORE_HUGETLB	8	/* pages of each size: enough to copy and migrate on any node */
#define USUAL_THRESHOLD	64

/*
 * Between them they have each word that tune can recommend, and both ends of the threshold.
 * park=auto goes with transport=ipi, since with transport=sbi it is the same as park=on.
 */
static const char * const variations[] = {
	"threshold=511 fence=sinval transport=ipi fault_threshold=same batch=tracked park=on icache=lazy",
	"threshold=511 fence=sfence transport=sbi fault_threshold=off batch=whole park=off icache=stock",
	"threshold=0 transport=ipi fault_threshold=same park=auto",
};

/* Of the CONFIG that is being tested. */
static struct tally *tally;
static char *stamp;
static bool has_all_cases;

static bool kernel_batches;

/* Whether the CONFIG that is being tested leaves in place what the kernel has of that bug. */
static bool is_left_to_kernel(enum kernel_bug bug)
{
	const struct config *config = &tally->config;

	/* Only icache=lazy takes new pages of code out of the kernel's hands. */
	if (bug == SHARED_CODE_BUG)
		return has_word(config->idle_knobs, "icache") ||
		       strcmp(pairs_get(&config->settings, "icache"), "lazy") != 0;
	return bug == REFAULT_BUG && kernel_batches && !config_has(config, "flushes");
}

/* The report comes last, and a machine that loses flushes may not live to print it. */
static void count_outcome(const struct outcome *outcome, int done, int total)
{
	progress(tally->config.name, done, total);
	has_all_cases = done == total;
	if (outcome->stale && !tally->stale.count)
		notice("\"%s\" was stale under %s", outcome->name, tally->config.name);
	module_check_stamp(&tally->config.settings, stamp);

	if (is_left_to_kernel(outcome->like) && !pairs_get(&tally->stale, outcome->name)) {
		tally->kernels_own++;
		tally->by_shared_code |= outcome->like == SHARED_CODE_BUG;
		tally->by_refault |= outcome->like == REFAULT_BUG;
	}
	if (outcome->stale || *outcome->remark)
		pairs_set(outcome->stale ? &tally->stale : &tally->skipped, outcome->name,
			  outcome->remark);
	else
		tally->passed++;
}

/* If it cannot be had, those cases say that they were skipped. */
static void provide_huge_pages(void)
{
	static const char * const pools[] = {
		"/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages",
		"/sys/kernel/mm/hugepages/hugepages-64kB/nr_hugepages",
	};

	for (size_t i = 0; i < ARRAY_SIZE(pools); i++) {
		char *old = read_file(pools[i]), *more;

		if (!old)
			continue;
		more = xasprintf("%ld", strtol(old, NULL, 10) + MORE_HUGETLB);
		undo_add(pools[i], old);
		undo_write(pools[i], more);
		free(more);
		free(old);
	}
	if (thp_exists(HUGE_PAGE))
		thp_choose(HUGE_PAGE);
}

static void verify_config(long rounds, double deadline)
{
	const struct pairs *settings = &tally->config.settings;
	struct search search = {
		.rounds = rounds,
		.threshold = strtol(pairs_get(settings, "threshold"), NULL, 10) ?: USUAL_THRESHOLD,
		.nr_witnesses = NR_WITNESSES,
		.report = count_outcome,
		.deadline = deadline,
	};

	has_all_cases = false;
	tally->passed = 0;
	pairs_free(&tally->skipped);
	module_apply(settings);
	stamp = module_stamp(settings);
	progress(tally->config.name, 0, 1);
	find_stale(&search);
	free(stamp);
}

static void add_config(struct verification *found, const char *text, const struct pairs *start)
{
	found->tallies = xgrow(found->tallies, found->count + 1, sizeof(*tally));
	found->tallies[found->count++] = (struct tally) {
		.config = config_prepare(text, start),
	};
}

/* Of the knobs in @text, those that the module takes and that do something under @policy. */
static char *vary(const char *policy, const char *text, const struct pairs *start)
{
	struct pairs knobs = { }, wanted = { };
	char *config = xstrdup(policy);

	pairs_parse(&knobs, text, NULL);
	for_each_pair(knob, &knobs) {
		char *idle;

		pairs_merge(&wanted, start);
		pairs_set(&wanted, "policy", policy);
		pairs_set(&wanted, knob->name, knob->value);
		if (!strcmp(pairs_get(start, knob->name), knob->value) || module_try(&wanted))
			continue;
		idle = module_fact("idle_knobs");
		if (!has_word(idle, knob->name))
			append(&config, " %s=%s", knob->name, knob->value);
		free(idle);
	}
	pairs_free(&knobs);
	pairs_free(&wanted);
	return config;
}

/* The last built-in policy on offer under which rvtlb flushes, or NULL. */
static const char *best_policy(const char *policies)
{
	static const struct rvtlb_policy builtin[] = { RVTLB_BUILTIN_POLICIES };

	for (const struct rvtlb_policy *each = &builtin[RVTLB_LAZY]; each->flushes; each--)
		if (has_word(policies, each->name))
			return each->name;
	return NULL;
}

static void add_all_configs(struct verification *found, const struct pairs *start)
{
	char *policies = module_fact("policies"), *rest = policies, *policy;
	const char *best = best_policy(policies);

	while ((policy = strsep(&rest, " ")))
		add_config(found, policy, start);
	for (size_t i = 0; best && i < ARRAY_SIZE(variations); i++) {
		char *text = vary(best, variations[i], start);

		if (strcmp(text, best) != 0)
			add_config(found, text, start);
		free(text);
	}
	found->best_policy = best;
	free(policies);
}

static void note_harts(struct pairs *untested)
{
	long online = cpus_online();
	char *what = xasprintf("%ld of the %ld harts", online - cpus_count(), online);
	char *why = xasprintf("it used %d, since its cpuset or affinity has no more", cpus_count());

	if (cpus_count() == 1)
		pairs_set(untested, "remote flushes",
			  "it has one hart: give it more, or bring more online");
	if (cpus_count() < online)
		pairs_set(untested, what, why);
	free(what);
	free(why);
}

static struct verification prepare(char * const *texts, int count, const struct pairs *start)
{
	struct verification found = { };
	char *batching;

	module_restore_at_exit();
	for (int i = 0; i < count; i++)
		add_config(&found, texts[i], start);
	if (!count)
		add_all_configs(&found, start);

	batching = module_fact("batching");
	kernel_batches = !strcmp(batching, "kernel");
	free(batching);
	provide_huge_pages();
	if (module_only_observes())
		pairs_set(&found.untested, "any flush of rvtlb's own", RVTLB_ONLY_OBSERVES);
	note_harts(&found.untested);
	return found;
}

struct verification verify(char * const *texts, int count, const struct pairs *start, int rounds)
{
	struct verification found = prepare(texts, count, start);

	for (int i = 0; i < found.count; i++) {
		tally = &found.tallies[i];
		verify_config(rounds ?: VERIFY_ROUNDS, 0);
	}
	return found;
}

static void put_best_first(struct verification *found)
{
	for (int i = 0; found->best_policy && i < found->count; i++) {
		struct tally each = found->tallies[i];

		if (strcmp(each.config.name, found->best_policy) != 0)
			continue;
		memmove(found->tallies + 1, found->tallies, i * sizeof(each));
		*found->tallies = each;
	}
}

struct verification verify_until(char * const *texts, int count, const struct pairs *start,
				 int first, double deadline)
{
	struct verification found = prepare(texts, count, start);
	bool stale = false;
	int done;

	put_best_first(&found);
	for (int i = 0; i < first && found.count; i++, found.count--)
		found.tallies++;
	for (done = 0; done < VERIFY_ROUNDS * found.count; done++) {
		double begun = now();

		if (done && (begun + found.round_seconds > deadline || stale))
			break;
		tally = &found.tallies[done % found.count];
		verify_config(1, first ? deadline : 0);
		stale = is_stale_by_rvtlb(tally);
		if (!has_all_cases && !stale)
			break;
		found.round_seconds = fmax(found.round_seconds, now() - begun);
	}
	for (int i = done; i < found.count; i++, found.nr_left++)
		pairs_set(&found.untested, found.tallies[i].config.name,
			  stale ? "it stopped at a stale translation" :
				  "there was no time in this step");
	found.count -= found.nr_left;
	return found;
}

bool verification_is_stale(const struct verification *found)
{
	for_each_tally(tally, found)
		if (tally->stale.count)
			return true;
	return false;
}
