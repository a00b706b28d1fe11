// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/module.h"
#include "sys/undo.h"

#define DEBUGFS		"/sys/kernel/debug/" RVTLB_NAME "/"
#define SYSFS		"/sys/module/" RVTLB_NAME "/"
#define TAMPERED	"something else changed the settings or loaded the module " \
			"during the run, so it did not test what it names"

/* Once it has answered, there is only one reason why it would not. */
static bool has_answered;

bool module_is_loaded(void)
{
	return !access(SYSFS "parameters", F_OK);
}

bool module_only_observes(void)
{
	return file_has(SYSFS "parameters/observe_only", "Y");
}

static bool modprobe(void)
{
	pid_t child = undo_fork();

	if (!child) {
		setenv("PATH", "/usr/sbin:/usr/bin:/sbin:/bin", true);
		execlp("modprobe", "modprobe", "-q", RVTLB_NAME, "policy=observe", NULL);
		_exit(EXIT_FAILURE);
	}
	return !wait_for(child);
}

char *module_load(void)
{
	int fd = open(BUILT_MODULE, O_RDONLY | O_CLOEXEC), err;

	if (geteuid())
		return xstrdup("run this as root");
	if (fd < 0)
		return modprobe() ? NULL : xstrdup("no " BUILT_MODULE ", and modprobe failed");

	err = syscall(SYS_finit_module, fd, "", 0) ? errno : 0;
	close(fd);
	return err ? xasprintf("insmod " BUILT_MODULE ": %s", strerror(err)) : NULL;
}

void module_unload(void)
{
	if (syscall(SYS_delete_module, RVTLB_NAME, O_NONBLOCK) && errno != ENOENT)
		notice("the module stays loaded: %s", strerror(errno));
}

static bool has_debugfs(void)
{
	return !access(DEBUGFS "info", F_OK);
}

/* The path of one of the read-only files. */
#define REPORT(name)	(has_debugfs() ? DEBUGFS name : PROCFS name)

bool module_is_readable(void)
{
	return !access(REPORT("info"), R_OK);
}

void module_die_unreachable(const char *path, int err)
{
	if (has_answered && (err == EIO || access(PROCFS "info", F_OK)))
		die("the module was unloaded during the run");
	if (!module_is_loaded())
		die("the module is not loaded: run insmod rvtlb.ko, or first rvtlbctl doctor");
	if (err == EACCES)
		die("%s: permission denied: run this as root", path);
	if (err == ENOENT)
		die("%s is missing: load the module that was built with this rvtlbctl", path);
	if (err == EPERM)
		die("%s: the kernel is locked down: use the files in " SYSFS "parameters", path);
	die("%s: %s", path, strerror(err));
}

static char *must_read(const char *path)
{
	char *text = read_file(path);

	if (!text)
		module_die_unreachable(path, errno);
	has_answered = true;
	return text;
}

char *module_ask(const char *path, const char *question)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	char answer[300] = "";

	if (fd < 0 || write(fd, question, strlen(question)) < 0 ||
	    read(fd, answer, sizeof(answer) - 1) < 0)
		module_die_unreachable(path, errno);
	has_answered = true;
	close(fd);
	return xstrdup(trim(answer));
}

static struct pairs read_lines(const char *path)
{
	char *text = must_read(path);
	struct pairs lines = { };

	pairs_parse_lines(&lines, text);
	free(text);
	return lines;
}

struct pairs module_info(void)
{
	return read_lines(REPORT("info"));
}

struct pairs module_histogram(void)
{
	return read_lines(REPORT("histogram"));
}

char *module_fact(const char *name)
{
	struct pairs info = module_info();
	char *value;

	if (!pairs_get(&info, name))
		die("this module does not report %s: load the one built with this rvtlbctl", name);
	value = xstrdup(pairs_get(&info, name));
	pairs_free(&info);
	return value;
}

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

static size_t count_words(const char *text, const char *separators)
{
	size_t count = 0;

	for (; *(text += strspn(text, separators)); text += strcspn(text, separators))
		count++;
	return count;
}

static char *next_word(char **rest)
{
	char *word = strtok_r(NULL, " \n", rest);

	if (!word)
		die("%s ends early", REPORT("stats"));
	return word;
}

struct stats module_stats(void)
{
	char *text = must_read(REPORT("stats")), *rest = text;
	size_t lines = count_words(text, "\n");
	struct stats stats;

	if (lines < 2)
		die("%s has no rows", REPORT("stats"));
	stats.rows = lines - 1;
	stats.columns = count_words(text, " \n") / lines - 1;
	stats.row_names = xcalloc(stats.rows, sizeof(char *));
	stats.column_names = xcalloc(stats.columns, sizeof(char *));
	stats.cells = xcalloc(stats.rows * stats.columns, sizeof(uint64_t));

	next_word(&rest);
	for (size_t column = 0; column < stats.columns; column++)
		stats.column_names[column] = xstrdup(next_word(&rest));
	for (size_t row = 0; row < stats.rows; row++) {
		uint64_t *cells = &stats.cells[row * stats.columns];

		stats.row_names[row] = xstrdup(next_word(&rest));
		for (size_t column = 0; column < stats.columns; column++)
			cells[column] = strtoull(next_word(&rest), NULL, 10);
	}
	free(text);
	return stats;
}

uint64_t stats_cell(const struct stats *stats, size_t row, size_t column)
{
	return stats->cells[row * stats->columns + column];
}

size_t stats_column(const struct stats *stats, const char *name)
{
	for (size_t i = 0; i < stats->columns; i++)
		if (!strcmp(stats->column_names[i], name))
			return i;
	die("this module does not count %s: load the one built with this rvtlbctl", name);
}

uint64_t stats_total(const struct stats *stats, const char *column)
{
	return stats_cell(stats, stats->rows - 1, stats_column(stats, column));
}

void stats_free(struct stats *stats)
{
	for (size_t i = 0; i < stats->rows; i++)
		free(stats->row_names[i]);
	for (size_t i = 0; i < stats->columns; i++)
		free(stats->column_names[i]);
	free(stats->row_names);
	free(stats->column_names);
	free(stats->cells);
}
