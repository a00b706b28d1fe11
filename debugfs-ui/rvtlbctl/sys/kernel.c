// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>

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

/* A module says so in one of its strings, which may follow another without a break. */
char *module_release(const char *path)
{
	static const char mark[] = "vermagic=";
	FILE *file = fopen(path, "re");
	char *string = NULL, *release = NULL;
	size_t size = 0;

	while (file && !release && getdelim(&string, &size, '\0', file) > 0) {
		char *magic = strstr(string, mark);

		if (magic) {
			magic[strcspn(magic, " ")] = '\0';
			release = one_line(magic + strlen(mark));
		}
	}
	if (file)
		fclose(file);
	free(string);
	return release;
}
