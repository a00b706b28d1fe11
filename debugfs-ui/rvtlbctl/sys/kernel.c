// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sys/kernel.h"
#include "util.h"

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

/* Lines of "ADDRESS TYPE NAME", in the order of their addresses. */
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

/* Returns a place in its line. */
static const char *find_symbol(const char *name)
{
	char *needle = xasprintf(" %s\n", name);
	const char *found = strstr(symbols(), needle);

	free(needle);
	return found;
}

bool has_symbol(const char *name)
{
	return find_symbol(name);
}

bool has_symbol_like(const char *part)
{
	return strstr(symbols(), part);
}

unsigned long symbol_size(const char *name)
{
	const char *found = find_symbol(name), *line;

	if (!found)
		return 0;
	for (line = found; line > symbols() && line[-1] != '\n';)
		line--;
	return strtoul(strchr(found, '\n'), NULL, 16) - strtoul(line, NULL, 16);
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
