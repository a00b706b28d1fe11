// SPDX-License-Identifier: GPL-2.0-only

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>
#include <rvtlb/interface.h>

#include "lib/util.h"
#include "machine/kernel.h"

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

/* A file, or a part of one. It has no start if it does not exist. */
struct bytes {
	const char *start;
	size_t size;
};

static struct bytes part_of(struct bytes all, size_t offset, size_t size)
{
	if (!all.start || offset > all.size || size > all.size - offset)
		return (struct bytes) { };
	return (struct bytes) { all.start + offset, size };
}

/* Returns false if @all ends too early. Nothing in a file need be aligned. */
static bool copy_part(void *to, struct bytes all, size_t offset, size_t size)
{
	struct bytes part = part_of(all, offset, size);

	return part.start && memcpy(to, part.start, size);
}

/* The string at @offset, or NULL if it does not end within @all. */
static const char *string_at(struct bytes all, size_t offset)
{
	if (offset >= all.size || !memchr(all.start + offset, '\0', all.size - offset))
		return NULL;
	return all.start + offset;
}

/* A module's section of that name. Like the kernel, this sees only those that are loaded. */
static struct bytes section(struct bytes module, const char *name)
{
	struct bytes table, names;
	Elf64_Ehdr header;
	Elf64_Shdr each;

	if (!copy_part(&header, module, 0, sizeof(header)) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_RISCV)
		return (struct bytes) { };
	table = part_of(module, header.e_shoff, header.e_shnum * sizeof(each));
	if (!copy_part(&each, table, header.e_shstrndx * sizeof(each), sizeof(each)))
		return (struct bytes) { };

	names = part_of(module, each.sh_offset, each.sh_size);
	for (size_t at = 0; copy_part(&each, table, at, sizeof(each)); at += sizeof(each))
		if (each.sh_flags & SHF_ALLOC &&
		    !strcmp(string_at(names, each.sh_name) ?: "", name))
			return part_of(module, each.sh_offset, each.sh_size);
	return (struct bytes) { };
}

static char *read_vermagic(struct bytes module)
{
	static const char mark[] = "vermagic=";
	struct bytes info = section(module, ".modinfo");
	const char *string;

	for (size_t at = 0; (string = string_at(info, at)); at += strlen(string) + 1)
		if (starts_with(string, mark))
			return one_line(string + strlen(mark));
	return NULL;
}

static bool checks_versions(void)
{
	return has_symbol("check_modstruct_version");
}

/* The kernel skips the release if it has symbol versions to go by. */
static char *compare_vermagic(char *vermagic, bool has_versions)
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
		{ "MODVERSIONS", has_word(vermagic ?: "", "modversions"), checks_versions() },
	};

	if (!(has_versions && checks_versions()) && strcmp(release, kernel_name()->release) != 0)
		return xasprintf("is for Linux %.64s, not %s", release, kernel_name()->release);
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (options[i].module_has != options[i].kernel_has)
			return xasprintf("is for a kernel with%s CONFIG_%s, unlike this one",
					 options[i].module_has ? "" : "out", options[i].option);
	return NULL;
}

static char *read_from_headers(const char *name)
{
	char *path = xasprintf("/lib/modules/%s/build/%s", kernel_name()->release, name);
	char *text = read_file(path);

	free(path);
	return text;
}

static bool headers_define(const char *header, const char *string)
{
	char *text = read_from_headers(header), *quoted = xasprintf("\"%s\"", string);
	bool found = text && strstr(text, quoted);

	free(quoted);
	free(text);
	return found;
}

/*
 * The running kernel's lines of "CRC\tNAME\tOWNER...", or NULL. A module agrees with the headers
 * that it was built with, so they prove something only if they are of this very build.
 */
static char *read_symvers(void)
{
	if (!headers_define("include/generated/utsrelease.h", kernel_name()->release) ||
	    !headers_define("include/generated/utsversion.h", kernel_name()->version))
		return NULL;
	return read_from_headers("Module.symvers");
}

static void compare_version(struct module_fit *fit, const char *symvers, const char *name,
			    uint64_t crc)
{
	char *words = xasprintf("\t%s\tvmlinux\t", name), *end = NULL;
	const char *found = strstr(symvers, words), *line = found;
	uint64_t theirs = 0;

	while (line && line > symvers && line[-1] != '\n')
		line--;
	if (line)
		theirs = strtoull(line, &end, 16);
	if (!line || end != found)
		fit->unknown = "the headers' Module.symvers does not list all that it imports";
	else if (theirs != crc && !fit->mismatch)
		fit->mismatch = xasprintf("has another version of %.64s than this kernel", name);
	free(words);
}

/* An entry of __versions is a long and a name. Since 6.14 two other tables may take its place. */
static void compare_versions(struct module_fit *fit, struct bytes module, const char *symvers)
{
	enum { ENTRY_SIZE = 64, CRC_SIZE = 4 };
	struct bytes crcs = section(module, "__version_ext_crcs");
	struct bytes names = section(module, "__version_ext_names");
	struct bytes entries = section(module, "__versions");
	bool has_layout = false;
	size_t next_name = 0;

	for (size_t i = 0; ; i++) {
		struct bytes entry = crcs.start ? part_of(crcs, i * CRC_SIZE, CRC_SIZE) :
						  part_of(entries, i * ENTRY_SIZE, ENTRY_SIZE);
		uint64_t crc = 0;
		const char *name = crcs.start ? string_at(names, next_name) :
						string_at(entry, sizeof(crc));

		if (!name || !copy_part(&crc, entry, 0, MIN(entry.size, sizeof(crc))))
			break;
		compare_version(fit, symvers, name, crc);
		has_layout |= !strcmp(name, "module_layout");
		next_name += strlen(name) + 1;
	}
	/* Some kernels then refuse it, and others only warn. */
	if (!has_layout)
		fit->unknown = "it has no version for module_layout";
}

struct module_fit module_fit(const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct bytes module = { MAP_FAILED, 0 };
	struct module_fit fit = { };
	char *vermagic, *symvers;
	struct stat file;

	if (fd < 0)
		return (struct module_fit) { .unknown = "it cannot be read" };
	if (!fstat(fd, &file))
		module = (struct bytes) {
			mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, fd, 0), file.st_size
		};
	close(fd);

	vermagic = module.start == MAP_FAILED ? NULL : read_vermagic(module);
	fit.mismatch = vermagic ? compare_vermagic(vermagic, section(module, "__versions").start) :
				  xstrdup("is cut short, or no RISC-V kernel module");
	if (!fit.mismatch && checks_versions()) {
		symvers = read_symvers();
		if (symvers)
			compare_versions(&fit, module, symvers);
		else
			fit.unknown = "to compare symbol versions, install this build's headers";
		free(symvers);
	}
	if (module.start != MAP_FAILED)
		munmap((void *)module.start, module.size);
	free(vermagic);
	return fit;
}
