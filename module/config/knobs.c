// SPDX-License-Identifier: GPL-2.0-only

#include <linux/seq_buf.h>
#include <linux/string.h>
#include <rvtlb/interface.h>

#include "base/compat.h"
#include "base/machine.h"
#include "config/knobs.h"
#include "config/policies.h"
#include "fault/patch.h"
#include "fence/plan.h"

/* For "%*pE": a user's text, cut short and escaped, so that an error stays one line. */
#define QUOTE(text)	(int)strnlen(text, 24), text

bool rvtlb_observe_only;

static const char *policy_word(unsigned int value)
{
	return rvtlb_policies[value].name;
}

static int policy_check(unsigned int value, struct rvtlb_error *why)
{
	if (rvtlb_observe_only && rvtlb_policies[value].flushes)
		return rvtlb_refuse(why, -EPERM,
				    "policy=%s: the module was loaded with observe_only",
				    policy_word(value));
	if (!HAS_BATCH && value == RVTLB_BATCHED)
		return rvtlb_refuse(why, -EOPNOTSUPP, "policy=batched: this kernel cannot batch");
	/* There exec can be preempted between naming its address space and loading it. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT) && rvtlb_policies[value].spares)
		return rvtlb_refuse(why, -EOPNOTSUPP, "policy=%s: not safe with CONFIG_PREEMPT_RT",
				    policy_word(value));
	/* There the scheduler may have switch_mm() inline, out of reach of a hook. */
	if (IS_ENABLED(CONFIG_LTO) && rvtlb_policies[value].spares)
		return rvtlb_refuse(why, -EOPNOTSUPP, "policy=%s: not safe with CONFIG_LTO",
				    policy_word(value));
	return 0;
}

static int threshold_check(unsigned int value, struct rvtlb_error *why)
{
	if (value && !rvtlb_flushes_by_address(&rvtlb_machine))
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "threshold must be 0: an erratum of this CPU forbids flushing by address");
	return 0;
}

static int fault_threshold_check(unsigned int value, struct rvtlb_error *why)
{
	return value == RVTLB_FAULT_OFF ? 0 : rvtlb_fault_patch_check(why);
}

static int batch_check(unsigned int value, struct rvtlb_error *why)
{
	if (value == RVTLB_BATCH_TRACKED && !HAS_BATCH)
		return rvtlb_refuse(why, -EOPNOTSUPP, "batch=tracked: this kernel cannot batch");
	return 0;
}

static int fence_check(unsigned int value, struct rvtlb_error *why)
{
	if (value != RVTLB_FENCE_SINVAL)
		return 0;
	if (!rvtlb_machine.svinval)
		return rvtlb_refuse(why, -EOPNOTSUPP, "fence=sinval: this CPU lacks Svinval");
	if (!rvtlb_flushes_by_address(&rvtlb_machine))
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "fence=sinval: an erratum of this CPU forbids flushing by address");
	return 0;
}

static int transport_check(unsigned int value, struct rvtlb_error *why)
{
	const struct rvtlb_machine *machine = &rvtlb_machine;

	if (value == RVTLB_TRANSPORT_SBI && !machine->sbi_rfence)
		return rvtlb_refuse(why, -EOPNOTSUPP, "transport=sbi: the firmware lacks RFENCE");
	if (value == RVTLB_TRANSPORT_SBI && machine->tables_need_ipi)
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "transport=sbi: this kernel relies on the IPI to free page tables safely");
	if (value == RVTLB_TRANSPORT_IPI && machine->sg2044 && !machine->kernel_uses_ipi)
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "transport=ipi: it would bypass the firmware's SG2044 workaround");
	return 0;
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
};

/* NULL past the last. */
const char *rvtlb_knob_word(const struct rvtlb_knob *knob, unsigned int nth)
{
	if (knob == &rvtlb_knobs[RVTLB_KNOB_policy])
		return policy_word(nth);
	return knob->words ? knob->words[nth] : NULL;
}

void rvtlb_knobs_default(struct rvtlb_settings *settings)
{
	*settings = (struct rvtlb_settings) {
		.policy = rvtlb_observe_only ? RVTLB_OBSERVE :
			  HAS_BATCH ? RVTLB_BATCHED : RVTLB_EAGER,
		.threshold = rvtlb_machine.kernel_threshold,
		.balance_shift = 3,
		.tlb_entries = 512,
		.itlb_entries = RVTLB_ITLB_SAME,
		.fault_threshold = RVTLB_FAULT_OFF,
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
	default:
		return true;
	}
}

/* Of @knob, or with NULL the names of the knobs. */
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

/* Or one of the knob's words. */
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

/* Set one knob in @settings from @text, which is modified. */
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

/* The same for any number of "knob=value". Spaces may surround the sign. */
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

/* A knob's value as it would be written. The result may point into @buf. */
const char *rvtlb_knob_format(enum rvtlb_knob_id id, const struct rvtlb_settings *settings,
			      char buf[RVTLB_VALUE_LEN])
{
	unsigned int value = settings->values[id];

	if (!rvtlb_knobs[id].max || value >= RVTLB_FIRST_WORD)
		return word(&rvtlb_knobs[id], value % RVTLB_FIRST_WORD);

	snprintf(buf, RVTLB_VALUE_LEN, "%u", value);
	return buf;
}
