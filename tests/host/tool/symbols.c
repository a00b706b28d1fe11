// SPDX-License-Identifier: GPL-2.0-only
/* explain's reader of symbols, on this program and on damaged copies of it. */

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "explain/symbols.h"
#include "ktap.h"
#include "lib/util.h"

#define SELF	"/proc/self/exe"

/* The program headers follow the file's header, and the code is mapped as it lies in the file. */
static unsigned long own_offset(void)
{
	return (unsigned long)own_offset + 1 - (getauxval(AT_PHDR) - sizeof(Elf64_Ehdr));
}

static struct stat status_of(const char *path)
{
	struct stat status;

	check(!stat(path, &status));
	return status;
}

static void an_offset_gives_its_function(void)
{
	struct symbols *symbols = symbols_read(SELF, status_of(SELF).st_ino);

	check(!strcmp(symbols_function(symbols, own_offset()), "own_offset"));
	check(symbols_near(symbols, own_offset(), "free own_offset"));
	check(!symbols_near(symbols, own_offset(), "free"));
	check(!symbols_function(symbols, 1) && !symbols_function(symbols, ~0UL));
	symbols_free(symbols);
}

static void another_file_of_that_name_gives_none(void)
{
	check(!symbols_read(SELF, status_of(SELF).st_ino + 1));
	check(!symbols_read("/dev/null", status_of("/dev/null").st_ino));
}

/* The sanitizers would end the test. */
static void a_damaged_file_is_read_within_its_bounds(void)
{
	char path[] = "/tmp/damaged-XXXXXX";
	int copy = mkstemp(path), self = open(SELF, O_RDONLY), lost = 0;
	off_t size = status_of(SELF).st_size;
	Elf64_Ehdr header;

	check(sendfile(copy, self, NULL, size) == size);
	check(pread(self, &header, sizeof(header), 0) == sizeof(header));
	for (off_t at = 0; at < size; at += sizeof(int)) {
		struct symbols *symbols;
		int word = -2;

		if (at == sizeof(header))
			at = (off_t)header.e_shoff;
		check(pwrite(copy, &word, sizeof(word), at) == sizeof(word));
		symbols = symbols_read(path, status_of(path).st_ino);
		lost += !symbols || !symbols_function(symbols, own_offset());
		if (symbols)
			symbols_free(symbols);
		check(pread(self, &word, sizeof(word), at) == sizeof(word));
		check(pwrite(copy, &word, sizeof(word), at) == sizeof(word));
	}
	check(lost > 8);
	unlink(path);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(an_offset_gives_its_function),
		TEST(another_file_of_that_name_gives_none),
		TEST(a_damaged_file_is_read_within_its_bounds),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}
