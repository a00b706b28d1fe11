// SPDX-License-Identifier: GPL-2.0-only

#include <linux/seq_buf.h>
#include <linux/string.h>
#include <rvtlb/interface.h>
#include <rvtlb/rules.h>
#include <rvtlb/unsupported.h>

#include "base/machine.h"
#include "config/knobs.h"
#include "config/policies.h"
#include "flush/state.h"

/* For "%*pE": a user's text, cut short and escaped, so that an error stays one line. */
#define QUOTE(text)	(int)strnlen(text, 24), text

bool rvtlb_observe_only;

const struct rvtlb_knob rvtlb_knobs[RVTLB_NR_KNOBS] = { RVTLB_KNOBS(RVTLB_KNOB_ROW) };

const char *rvtlb_knob_word(const struct rvtlb_knob *knob, unsigned int nth)
{
	if (knob == &rvtlb_knobs[RVTLB_KNOB_policy])
		return rvtlb_policies[nth].name;
	return knob->words ? knob->words[nth] : NULL;
}

int rvtlb_knob_check(enum rvtlb_knob_id id, const struct rvtlb_settings *settings,
		     struct rvtlb_error *why)
{
	const struct rvtlb_policy *policy = &rvtlb_policies[settings->policy];
	const char *reason = rvtlb_knob_unsupported(id, settings->values[id], &rvtlb_machine);
	char buf[RVTLB_VALUE_LEN];

	if (id == RVTLB_KNOB_policy && rvtlb_observe_only && policy->flushes)
		return rvtlb_refuse(why, -EPERM, "policy=%s: " RVTLB_ONLY_OBSERVES, policy->name);
	if (id == RVTLB_KNOB_policy)
		reason = rvtlb_policy_unsupported(policy, &rvtlb_machine);
	if (!reason)
		return 0;
	return rvtlb_refuse(why, -EOPNOTSUPP, "%s=%s: %.160s", rvtlb_knobs[id].name,
			    rvtlb_knob_format(id, settings, buf), reason);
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
	case RVTLB_NEEDS_TRACKING:
		return rvtlb_needs_tracking(settings, policy);
	case RVTLB_NEEDS_DEFERRAL:
		return policy->defers;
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
	return rvtlb_knob_check(id, settings, why);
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
