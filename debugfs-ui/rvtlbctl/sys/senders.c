// SPDX-License-Identifier: GPL-2.0-only
/*
 * In a trace buffer of our own, which nobody else's tracing notices. It is small
 * and overwrites itself, so a busy machine gives a sample: the latest events.
 */

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/senders.h"
#include "sys/undo.h"

/* A line starts with the task's name, right-aligned in this many columns, and "-TGID". */
#define NAME_COLUMNS	16

static char *instance;

static int set(const char *file, const char *text)
{
	char *path = xasprintf("%s/%s", instance, file);
	int err = write_file(path, text);

	free(path);
	return err;
}

bool senders_watch(void)
{
	static const char * const mounts[] = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };

	for (size_t i = 0; !instance && i < ARRAY_SIZE(mounts); i++) {
		char *path = xasprintf("%s/instances/rvtlbctl-%d", mounts[i], getpid());

		if (mkdir(path, 0700))
			free(path);
		else
			instance = path;
	}
	if (!instance)
		return false;

	undo_add_rmdir(instance);
	set("options/record-tgid", "1");
	return !set("buffer_size_kb", "32") && !set("events/rvtlb/flush/filter",
						    "interrupted > 0") &&
	       !set("events/rvtlb/flush/enable", "1");
}

/* An open file would keep a signal handler from removing the instance. */
static char *take_events(void)
{
	char *path = xasprintf("%s/trace", instance), *text;
	sigset_t all, old;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	set("tracing_on", "0");
	text = read_file(path);
	close(open(path, O_WRONLY | O_TRUNC | O_CLOEXEC));
	set("tracing_on", "1");
	sigprocmask(SIG_SETMASK, &old, NULL);
	free(path);
	return text;
}

/* "            name-TID     (   TGID) [CPU] ...". A TGID that is not known is dashes. */
static bool parse_sender(char *line, struct sender *sender)
{
	char *rest, *name;

	if (*line == '#' || strlen(line) <= NAME_COLUMNS || line[NAME_COLUMNS] != '-')
		return false;
	sender->pid = strtol(line + NAME_COLUMNS + 1, &rest, 10);
	rest += strspn(rest, " ");
	if (*rest == '(')
		sender->pid = strtol(rest + 1, NULL, 10) ?: sender->pid;

	line[NAME_COLUMNS] = '\0';
	name = trim(one_line(line));
	snprintf(sender->name, sizeof(sender->name), "%s", name);
	free(name);
	return true;
}

static int by_share(const void *a, const void *b)
{
	double x = ((const struct sender *)a)->share, y = ((const struct sender *)b)->share;

	return (x < y) - (x > y);
}

int senders_take(struct sender top[MAX_SENDERS])
{
	char *text = take_events(), *rest = text, *line;
	struct sender *all = NULL, seen = { };
	int count = 0, events = 0;

	while ((line = strsep(&rest, "\n"))) {
		int i = 0;

		if (!parse_sender(line, &seen))
			continue;
		while (i < count && all[i].pid != seen.pid)
			i++;
		if (i == count) {
			all = xgrow(all, ++count, sizeof(*all));
			all[i] = seen;
		}
		all[i].share++;
		events++;
	}

	if (all)
		qsort(all, count, sizeof(*all), by_share);
	for (int i = 0; i < MIN(count, MAX_SENDERS); i++) {
		top[i] = all[i];
		top[i].share *= 100.0 / events;
	}
	free(all);
	free(text);
	return MIN(count, MAX_SENDERS);
}
