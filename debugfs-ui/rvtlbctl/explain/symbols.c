// SPDX-License-Identifier: GPL-2.0-only

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "explain/symbols.h"
#include "lib/util.h"

#define MAX_TABLE	(256UL << 20)	/* bytes; a file with a larger one counts as stripped */

/* A part of the file, with a NUL after it. */
struct table {
	void *at;
	size_t size;
};

/* @functions is sorted by address. */
struct symbols {
	struct table sections, functions, names;
};

#define for_each_entry(type, each, table)				\
	for (typeof(const type *) each = (table).at;			\
	     each < (const type *)(table).at + (table).size / sizeof(type); each++)

/* It is empty if the file is too short. */
static struct table read_table(int fd, size_t file_size, size_t offset, size_t size)
{
	struct table table = { };

	if (offset <= file_size && size <= file_size - offset && size <= MAX_TABLE)
		table.size = size;
	table.at = xcalloc(table.size + 1, 1);
	if (pread(fd, table.at, table.size, (off_t)offset) != (ssize_t)table.size)
		table.size = 0;
	return table;
}

static const Elf64_Shdr *nth_section(const struct symbols *symbols, size_t nth)
{
	static const Elf64_Shdr none;
	const Elf64_Shdr *sections = symbols->sections.at;

	return nth < symbols->sections.size / sizeof(none) ? &sections[nth] : &none;
}

static const char *string_at(struct table strings, size_t offset)
{
	return offset < strings.size ? (const char *)strings.at + offset : "";
}

static int by_address(const void *a, const void *b)
{
	const Elf64_Sym *x = a, *y = b;

	return (x->st_value > y->st_value) - (x->st_value < y->st_value);
}

static void keep_functions(struct table *table)
{
	Elf64_Sym *kept = table->at;
	size_t count = 0;

	for_each_entry(Elf64_Sym, symbol, *table)
		if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF)
			memmove(&kept[count++], symbol, sizeof(*symbol));
	qsort(kept, count, sizeof(*kept), by_address);
	table->size = count * sizeof(*kept);
}

static struct symbols *read_tables(int fd, size_t size, const Elf64_Ehdr *header)
{
	struct symbols *symbols = xcalloc(1, sizeof(*symbols));
	const Elf64_Shdr *best, *strings;

	symbols->sections = read_table(fd, size, header->e_shoff,
				       header->e_shnum * sizeof(Elf64_Shdr));
	best = nth_section(symbols, SHN_UNDEF);
	for_each_entry(Elf64_Shdr, section, symbols->sections)
		if (section->sh_type == SHT_SYMTAB ||
		    (section->sh_type == SHT_DYNSYM && best->sh_type != SHT_SYMTAB))
			best = section;
	strings = nth_section(symbols, best->sh_link);
	symbols->functions = read_table(fd, size, best->sh_offset, best->sh_size);
	symbols->names = read_table(fd, size, strings->sh_offset, strings->sh_size);
	keep_functions(&symbols->functions);
	return symbols;
}

static bool is_file(const struct stat *status, unsigned long inode)
{
	return S_ISREG(status->st_mode) && status->st_ino == inode;
}

/* The path is another process's, and here it may name a device. So it is not opened unseen. */
struct symbols *symbols_read(const char *path, unsigned long inode)
{
	struct symbols *symbols = NULL;
	struct stat status;
	Elf64_Ehdr header;
	int fd;

	if (stat(path, &status) || !is_file(&status, inode))
		return NULL;
	fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	if (!fstat(fd, &status) && is_file(&status, inode) &&
	    read(fd, &header, sizeof(header)) == sizeof(header) &&
	    !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64)
		symbols = read_tables(fd, status.st_size, &header);
	close(fd);
	return symbols;
}

void symbols_free(struct symbols *symbols)
{
	free(symbols->sections.at);
	free(symbols->functions.at);
	free(symbols->names.at);
	free(symbols);
}

/* Returns 0 if there is no code at that @offset. */
static unsigned long address_of(const struct symbols *symbols, unsigned long offset)
{
	for_each_entry(Elf64_Shdr, section, symbols->sections)
		if (section->sh_flags & SHF_EXECINSTR &&
		    offset - section->sh_offset < section->sh_size)
			return section->sh_addr + offset - section->sh_offset;
	return 0;
}

/* The symbols of the function at @address, or else of the next. One may have several names. */
static struct table find_aliases(const struct symbols *symbols, unsigned long address)
{
	const Elf64_Sym *all = symbols->functions.at;
	size_t count = symbols->functions.size / sizeof(*all), first = 0, end = count;

	while (first < end) {
		size_t middle = (first + end) / 2;

		if (all[middle].st_value <= address)
			first = middle + 1;
		else
			end = middle;
	}
	if (first && address - all[first - 1].st_value < all[first - 1].st_size)
		for (first--; first && all[first - 1].st_value == all[first].st_value;)
			first--;
	for (end = first; address && end < count && all[end].st_value == all[first].st_value;)
		end++;
	return (struct table) { (void *)&all[first], (end - first) * sizeof(*all) };
}

const char *symbols_function(const struct symbols *symbols, unsigned long offset)
{
	unsigned long address = address_of(symbols, offset);
	struct table aliases = find_aliases(symbols, address);
	const char *shortest = NULL;

	for_each_entry(Elf64_Sym, alias, aliases) {
		const char *name = string_at(symbols->names, alias->st_name);

		if (alias->st_value <= address && *name &&
		    (!shortest || strlen(name) < strlen(shortest)))
			shortest = name;
	}
	return shortest;
}

/* A compiler's copies of a function have a suffix, such as ".isra.0". */
bool symbols_near(const struct symbols *symbols, unsigned long offset, const char *names)
{
	struct table aliases = find_aliases(symbols, address_of(symbols, offset));
	bool found = false;

	for_each_entry(Elf64_Sym, alias, aliases) {
		char *name = xstrdup(string_at(symbols->names, alias->st_name));

		name[strcspn(name, ". ")] = '\0';
		found |= has_word(names, name);
		free(name);
	}
	return found;
}

bool symbols_have_function(const struct symbols *symbols, const char *name)
{
	for_each_entry(Elf64_Sym, symbol, symbols->functions)
		if (!strcmp(string_at(symbols->names, symbol->st_name), name))
			return true;
	return false;
}
