// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <syslog.h>
#include <unistd.h>
#include <rvtlb/interface.h>

#include "lib/util.h"
#include "sys/kernel.h"

const struct utsname *kernel_name(void)
{
	static struct utsname name;

	if (!*name.release)
		uname(&name);
	return &name;
}

bool kernel_is_before(const char *release)
{
	return strverscmp(kernel_name()->release, release) < 0;
}

/* Lines of "ADDRESS TYPE NAME". */
static const char *symbols(void)
{
	static char *text;

	if (!text) {
		text = read_file("/proc/kallsyms");
		append(&text, "\n");
	}
	return text;
}

bool has_symbols(void)
{
	return symbols()[1];
}

bool has_symbol(const char *name)
{
	char *line_end = xasprintf(" %s\n", name);
	bool found = has_symbol_like(line_end);

	free(line_end);
	return found;
}

bool has_symbol_like(const char *part)
{
	return strstr(symbols(), part);
}

bool kernel_has_lto(void)
{
	return has_symbol_like(".llvm.");
}

char *kernel_log(void)
{
	enum { KLOG_READ_ALL = 3, KLOG_SIZE = 10 };
	int size = klogctl(KLOG_SIZE, NULL, 0);
	char *log = xcalloc(size > 0 ? size + 1 : 1, 1);

	if (size > 0)
		klogctl(KLOG_READ_ALL, log, size);
	return log;
}

int kernel_log_follow(void)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (log >= 0)
		lseek(log, 0, SEEK_END);
	return log;
}

/* A warning names its source file, whose path may name a user. */
static void drop_folders(char *line)
{
	for (char *path = line; (path = strstr(path, " /")); path++) {
		char *name = (char *)memrchr(path + 1, '/', strcspn(path + 1, " ")) + 1;

		memmove(path + 1, name, strlen(name) + 1);
	}
}

/* A record is "LEVEL,...;TEXT". EPIPE says that some were overwritten. */
bool kernel_log_take(int log, char **lines)
{
	static const char * const complaints[] = { "WARNING:", "BUG:", "Oops", " stall" };
	bool complained = false;
	char record[8192];
	ssize_t got;

	while ((got = read(log, record, sizeof(record) - 1)) > 0 || (got < 0 && errno == EPIPE)) {
		bool matters = false;
		char *text;

		record[got < 0 ? 0 : got] = '\0';
		record[strcspn(record, "\n")] = '\0';
		text = strchr(record, ';');
		if (!text++ || LOG_PRI(strtol(record, NULL, 10)) > LOG_WARNING)
			continue;

		for (size_t i = 0; i < ARRAY_SIZE(complaints); i++)
			matters |= !!strstr(text, complaints[i]);
		complained |= matters;
		matters |= starts_with(text, RVTLB_NAME ": ") && !strstr(text, "taint");
		drop_folders(text);
		if (matters && (!*lines || strlen(*lines) < sizeof(record)))
			append(lines, "%s\n", text);
	}
	return complained;
}

/* A module has it in one of its strings, which may follow another without a break. */
static char *read_vermagic(const char *path)
{
	static const char mark[] = "vermagic=";
	FILE *file = fopen(path, "re");
	char *string = NULL, *vermagic = NULL;
	size_t size = 0;

	while (file && !vermagic && getdelim(&string, &size, '\0', file) > 0)
		if (strstr(string, mark))
			vermagic = one_line(strstr(string, mark) + strlen(mark));
	if (file)
		fclose(file);
	free(string);
	return vermagic;
}

static char *compare_vermagic(char *vermagic)
{
	const char *version = kernel_name()->version, *release = strsep(&vermagic, " ");
	const struct {
		const char *option;
		bool module_has, kernel_has;
	} options[] = {
		{ "SMP", has_word(vermagic ?: "", "SMP"), has_word(version, "SMP") },
		{ "PREEMPT", strstr(vermagic ?: "", "preempt"), strstr(version, " PREEMPT") },
		{ "MODULE_UNLOAD", has_word(vermagic ?: "", "mod_unload"),
		  has_symbol("module_refcount") },
		{ "MODVERSIONS", has_word(vermagic ?: "", "modversions"),
		  has_symbol("check_modstruct_version") },
	};

	if (strcmp(release, kernel_name()->release) != 0)
		return xasprintf("is for Linux %.64s, not %s", release, kernel_name()->release);
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (options[i].module_has != options[i].kernel_has)
			return xasprintf("is for a kernel with%s CONFIG_%s, unlike this one",
					 options[i].module_has ? "" : "out", options[i].option);
	return NULL;
}

char *module_mismatch(const char *path)
{
	char *vermagic = read_vermagic(path);
	char *mismatch = vermagic ? compare_vermagic(vermagic) : xstrdup("is no kernel module");

	free(vermagic);
	return mismatch;
}
