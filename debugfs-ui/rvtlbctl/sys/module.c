// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/module.h"

/* Once it has answered, there is only one reason why it would not. */
static bool has_answered;

bool module_is_built_in(void)
{
	return !access(SYSFS "parameters", F_OK) && access(SYSFS "holders", F_OK);
}

/* If it is built in, its parameters exist even after it has refused to start. */
bool module_is_loaded(void)
{
	if (module_is_built_in())
		return !access(PROCFS "info", F_OK);
	return !access(SYSFS "parameters", F_OK);
}

bool module_only_observes(void)
{
	return file_has(SYSFS "parameters/observe_only", "Y");
}

bool module_has_debugfs(void)
{
	return !access(DEBUGFS "info", F_OK);
}

bool module_is_readable(void)
{
	return !access(MODULE_FILE("info"), R_OK);
}

const char *module_absence(void)
{
	return module_is_built_in() ?
	       "rvtlb is built in, and has refused to start: see the kernel log" :
	       "the module is not loaded: run insmod rvtlb.ko, or first rvtlbctl doctor";
}

void module_die_unreachable(const char *path, int err)
{
	if (has_answered && (err == EIO || access(PROCFS "info", F_OK)))
		die("the module was unloaded during the run");
	if (!module_is_loaded())
		die("%s", module_absence());
	if (err == EACCES)
		die("%s: permission denied: run this as root", path);
	if (err == ENOENT)
		die("%s is missing: load the module that was built with this rvtlbctl", path);
	if (err == EPERM)
		die("%s: the kernel is locked down: use the files in " SYSFS "parameters", path);
	die("%s: %s", path, strerror(err));
}

char *module_peek(const char *path)
{
	char *text = peek_file(path);

	if (!text)
		module_die_unreachable(path, errno);
	has_answered = true;
	return text;
}

char *module_read(const char *path)
{
	return xstrdup(trim(module_peek(path)));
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
	char *text = module_read(path);
	struct pairs lines = { };

	pairs_parse_lines(&lines, text);
	free(text);
	return lines;
}

struct pairs module_info(void)
{
	return read_lines(MODULE_FILE("info"));
}

struct pairs module_histogram(void)
{
	return read_lines(MODULE_FILE("histogram"));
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
