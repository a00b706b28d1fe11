// SPDX-License-Identifier: GPL-2.0-only

#include <linux/seq_buf.h>
#include <linux/string.h>
#include <rvtlb/interface.h>
#include <rvtlb/obstacles.h>
#include <rvtlb/rules.h>

#include "base/machine.h"
#include "config/knobs.h"
#include "config/policies.h"
#include "fault/patch.h"
#include "flush/icache.h"
#include "flush/state.h"
#include "hook/hooks.h"
#include "lazy/tables.h"

/* For "%*pE": a user's text, cut short and escaped, so that an error stays one line. */
#define QUOTE(text)	(int)strnlen(text, 24), text

bool rvtlb_observe_only;

/* Refuses @knob=@value if there is an @obstacle to it. */
static int refuse_for(const char *obstacle, const char *knob, const char *value,
		      struct rvtlb_error *why)
{
	return obstacle ? rvtlb_refuse(why, -EOPNOTSUPP, "%s=%s: %s", knob, value, obstacle) : 0;
}

static int policy_check(unsigned int value, struct rvtlb_error *why)
{
	const struct rvtlb_policy *policy = &rvtlb_policies[value];

	if (rvtlb_observe_only && policy->flushes)
		return rvtlb_refuse(why, -EPERM, "policy=%s: " RVTLB_ONLY_OBSERVES, policy->name);
	return refuse_for(rvtlb_policy_obstacle(policy, &rvtlb_machine), "policy", policy->name,
			  why);
}

static int threshold_check(unsigned int value, struct rvtlb_error *why)
{
	const char *obstacle = rvtlb_threshold_obstacle(&rvtlb_machine);

	if (value && obstacle)
		return rvtlb_refuse(why, -EOPNOTSUPP, "threshold must be 0: %s", obstacle);
	return 0;
}

static int fault_threshold_check(unsigned int value, struct rvtlb_error *why)
{
	return value == RVTLB_FAULT_OFF ? 0 : rvtlb_fault_patch_check(why);
}

static int batch_check(unsigned int value, struct rvtlb_error *why)
{
	if (value == RVTLB_BATCH_TRACKED)
		return refuse_for(rvtlb_batch_obstacle(&rvtlb_machine), "batch", "tracked", why);
	return 0;
}

static int fence_check(unsigned int value, struct rvtlb_error *why)
{
	if (value == RVTLB_FENCE_SINVAL)
		return refuse_for(rvtlb_sinval_obstacle(&rvtlb_machine), "fence", "sinval", why);
	return 0;
}

static int transport_check(unsigned int value, struct rvtlb_error *why)
{
	if (value == RVTLB_TRANSPORT_SBI)
		return refuse_for(rvtlb_sbi_obstacle(&rvtlb_machine), "transport", "sbi", why);
	if (value == RVTLB_TRANSPORT_IPI)
		return refuse_for(rvtlb_ipi_obstacle(&rvtlb_machine), "transport", "ipi", why);
	return 0;
}

static int park_check(unsigned int value, struct rvtlb_error *why)
{
	return value == RVTLB_PARK_ON ? refuse_for(rvtlb_tables_obstacle(), "park", "on", why) : 0;
}

#define WORDS(...)	((const char * const []) { __VA_ARGS__, NULL })
#define KNOB(knob, ...) \
	[RVTLB_KNOB_##knob] = { .name = #knob, __VA_ARGS__ }

const struct rvtlb_knob rvtlb_knobs[RVTLB_NR_KNOBS] = {
	KNOB(policy, .check = policy_check, .needs = RVTLB_NEEDS_NOTHING),
	KNOB(threshold, .words = WORDS("balance"), .max = RVTLB_MAX_THRESHOLD,
	     .check = threshold_check),
	KNOB(balance_shift, .max = 16, .needs = RVTLB_NEEDS_BALANCE),
	KNOB(tlb_entries, .min = 1, .max = 65536, .needs = RVTLB_NEEDS_BALANCE),
	KNOB(itlb_entries, .words = WORDS("same"), .min = 1, .max = 65536,
	     .needs = RVTLB_NEEDS_BALANCE),
	KNOB(fault_threshold, .words = WORDS("off", "same"), .min = 1, .max = RVTLB_MAX_THRESHOLD,
	     .check = fault_threshold_check),
	KNOB(batch, .words = WORDS("whole", "tracked"), .check = batch_check,
	     .needs = RVTLB_NEEDS_BATCHES),
	KNOB(fence, .words = WORDS("auto", "sfence", "sinval"), .check = fence_check),
	KNOB(transport, .words = WORDS("auto", "sbi", "ipi"), .check = transport_check),
	KNOB(profile, .words = WORDS("off", "on"), .needs = RVTLB_NEEDS_HOOKS),
	KNOB(park, .words = WORDS("on", "off"), .check = park_check,
	     .needs = RVTLB_NEEDS_FOLLOWING),
	KNOB(icache, .words = WORDS("lazy", "stock"), .needs = RVTLB_NEEDS_SPARING),
};

const char *rvtlb_knob_word(const struct rvtlb_knob *knob, unsigned int nth)
{
	if (knob == &rvtlb_knobs[RVTLB_KNOB_policy])
		return rvtlb_policies[nth].name;
	return knob->words ? knob->words[nth] : NULL;
}

void rvtlb_knobs_default(struct rvtlb_settings *settings)
{
	*settings = (struct rvtlb_settings) {
		.policy = RVTLB_OBSERVE,
		.threshold = rvtlb_machine.kernel_threshold,
		.balance_shift = 3,
		.tlb_entries = 512,
		.itlb_entries = RVTLB_ITLB_SAME,
		.fault_threshold = RVTLB_FAULT_OFF,
		.batch = rvtlb_batch_obstacle(&rvtlb_machine) ? RVTLB_BATCH_WHOLE :
								RVTLB_BATCH_TRACKED,
		.park = rvtlb_tables_obstacle() ? RVTLB_PARK_OFF : RVTLB_PARK_ON,
		.icache = rvtlb_hooks_obstacle(&rvtlb_icache_hooks) ? RVTLB_ICACHE_STOCK :
								      RVTLB_ICACHE_LAZY,
	};
}

bool rvtlb_knob_matters(enum rvtlb_knob_id id, const struct rvtlb_settings *settings)
{
	const struct rvtlb_policy *policy = &rvtlb_policies[settings->policy];

	switch (rvtlb_knobs[id].needs) {
	case RVTLB_NEEDS_FLUSHES:
		return policy->flushes;
	case RVTLB_NEEDS_HOOKS:
		return policy->hooks;
	case RVTLB_NEEDS_BATCHES:
		return policy->batches;
	case RVTLB_NEEDS_BALANCE:
		return policy->flushes && settings->threshold == RVTLB_THRESHOLD_BALANCE;
	case RVTLB_NEEDS_FOLLOWING:
		return rvtlb_needs_following(settings, policy);
	case RVTLB_NEEDS_SPARING:
		return policy->spares;
	default:
		return true;
	}
}

/* The @nth word of @knob or, if that is NULL, the name of the @nth knob. */
static const char *word(const struct rvtlb_knob *knob, unsigned int nth)
{
	if (knob)
		return rvtlb_knob_word(knob, nth);
	return nth < RVTLB_NR_KNOBS ? rvtlb_knobs[nth].name : NULL;
}

/* The index of @text among those words, or an error that lists them. */
static int match_word(const struct rvtlb_knob *knob, const char *text, struct rvtlb_error *why)
{
	const char *what = knob ? knob->name : "knob";
	struct seq_buf message;
	unsigned int i;

	for (i = 0; word(knob, i); i++)
		if (!strcasecmp(text, word(knob, i)))
			return i;

	seq_buf_init(&message, why->text, sizeof(why->text));
	seq_buf_printf(&message, "no such %s: \"%*pE\"; choose from", what, QUOTE(text));
	for (i = 0; word(knob, i); i++)
		seq_buf_printf(&message, " %s", word(knob, i));
	return -EINVAL;
}

/* The value that @text stands for, as a number or one of @knob's words; or an error. */
static int match_number(const struct rvtlb_knob *knob, const char *text, struct rvtlb_error *why)
{
	struct seq_buf message;
	int err, value, i;

	seq_buf_init(&message, why->text, sizeof(why->text));
	seq_buf_printf(&message, "%s takes ", knob->name);
	for (i = 0; word(knob, i); i++) {
		if (!strcasecmp(text, word(knob, i)))
			return RVTLB_FIRST_WORD + i;
		seq_buf_printf(&message, "%s%s", word(knob, i), word(knob, i + 1) ? ", " : " or ");
	}
	seq_buf_printf(&message, "a number from %u to %u, not \"%*pE\"", knob->min, knob->max,
		       QUOTE(text));

	err = kstrtoint(text, 10, &value);
	if (!err && (value < (int)knob->min || value > (int)knob->max))
		err = -ERANGE;
	return err ?: value;
}

int rvtlb_knob_parse(enum rvtlb_knob_id id, char *text, struct rvtlb_settings *settings,
		     struct rvtlb_error *why)
{
	const struct rvtlb_knob *knob = &rvtlb_knobs[id];
	int value;

	text = strim(text);
	value = knob->max ? match_number(knob, text, why) :
			    match_word(knob, text, why);
	if (value < 0)
		return value;

	settings->values[id] = value;
	return knob->check ? knob->check(value, why) : 0;
}

int rvtlb_knobs_parse(char *text, struct rvtlb_settings *settings, struct rvtlb_error *why)
{
	while (text) {
		char *name;
		int id, err;

		text += strspn(text, RVTLB_SEPARATORS);
		if (!*text)
			break;

		name = strim(strsep(&text, "="));
		if (!text)
			return rvtlb_refuse(why, -EINVAL, "expected knob=value, not \"%*pE\"",
					    QUOTE(name));

		id = match_word(NULL, name, why);
		if (id < 0)
			return id;

		text = skip_spaces(text);
		err = rvtlb_knob_parse(id, strsep(&text, RVTLB_SEPARATORS), settings, why);
		if (err)
			return err;
	}
	return 0;
}

const char *rvtlb_knob_format(enum rvtlb_knob_id id, const struct rvtlb_settings *settings,
			      char buf[RVTLB_VALUE_LEN])
{
	unsigned int value = settings->values[id];

	if (!rvtlb_knobs[id].max || value >= RVTLB_FIRST_WORD)
		return word(&rvtlb_knobs[id], value % RVTLB_FIRST_WORD);

	snprintf(buf, RVTLB_VALUE_LEN, "%u", value);
	return buf;
}
