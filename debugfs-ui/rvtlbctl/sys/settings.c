// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "sys/module.h"
#include "sys/settings.h"
#include "sys/undo.h"

#define TAMPERED	"something else changed the settings or loaded the module " \
			"during the run, so it did not test what it names"

struct pairs module_settings(void)
{
	char *text = module_fact("config");
	struct pairs settings = { };

	pairs_parse(&settings, text, NULL);
	free(text);
	return settings;
}

char *module_stamp(const struct pairs *settings)
{
	char *wanted, *stamp;
	struct pairs info;

	if (!settings->count)
		return NULL;

	wanted = pairs_format(settings);
	info = module_info();
	if (strcmp(pairs_get(&info, "config") ?: "", wanted) != 0)
		die(TAMPERED);
	stamp = xstrdup(pairs_get(&info, "changed_ns") ?: "");
	pairs_free(&info);
	free(wanted);
	return stamp;
}

void module_check_stamp(const struct pairs *settings, const char *stamp)
{
	char *latest = module_stamp(settings);

	if (latest ? strcmp(latest, stamp) != 0 : module_is_readable())
		die(TAMPERED);
	free(latest);
}

/* There may be no debugfs, and lockdown keeps everyone from opening a file that can be written. */
static bool needs_parameters(void)
{
	char *text = read_file(DEBUGFS "config");

	free(text);
	return !text && (errno == EPERM || errno == ENOENT);
}

static int write_parameter(const struct pair *knob)
{
	char *path = xasprintf(SYSFS "parameters/%s", knob->name);
	int err = undo_write(path, knob->value);

	free(path);
	return err;
}

/* One knob at a time, so a refusal has to take the others back. */
static int write_parameters(const struct pairs *settings)
{
	struct pairs old = module_settings();
	int err = 0;

	for_each_pair(knob, settings)
		if (!pairs_get(&old, knob->name))
			die_usage("no such knob: \"%s\"; rvtlbctl status lists them", knob->name);
	for_each_pair(knob, settings)
		if (!err && strcmp(knob->value, pairs_get(&old, knob->name)) != 0)
			err = write_parameter(knob);
	if (err)
		for_each_pair(knob, &old)
			write_parameter(knob);
	pairs_free(&old);
	return err;
}

int module_try(const struct pairs *settings)
{
	char *text = pairs_format(settings);
	bool by_parameters = needs_parameters();
	int err = by_parameters ? write_parameters(settings) : undo_write(DEBUGFS "config", text);

	free(text);
	if (err == EACCES || err == ENOENT || err == EIO)
		module_die_unreachable(by_parameters ? SYSFS "parameters" : DEBUGFS "config", err);
	return err;
}

void module_apply(const struct pairs *settings)
{
	int err = module_try(settings);

	if (err == EINVAL || err == ERANGE || err == E2BIG)
		die_usage("%s", module_fact("last_error"));
	if (err)
		die("%s", module_fact("last_error"));
}

void module_restore_at_exit(void)
{
	struct pairs settings = module_settings();
	char *text = pairs_format(&settings);

	if (!needs_parameters()) {
		undo_add(DEBUGFS "config", text);
	} else {
		for_each_pair(knob, &settings) {
			char *path = xasprintf(SYSFS "parameters/%s", knob->name);

			undo_add(path, knob->value);
			free(path);
		}
	}
	free(text);
	pairs_free(&settings);
}
