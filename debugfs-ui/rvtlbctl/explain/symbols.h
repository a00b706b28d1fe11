/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions of a program or a library. The file may hold anything. */
#ifndef RVTLBCTL_SYMBOLS_H
#define RVTLBCTL_SYMBOLS_H

#include <stdbool.h>

struct symbols;

/* Returns NULL unless @path is a 64-bit ELF file with that @inode number. */
struct symbols *symbols_read(const char *path, unsigned long inode);
void symbols_free(struct symbols *symbols);

/* The function that has the code at @offset of the file, or NULL. It stays the table's. */
const char *symbols_function(const struct symbols *symbols, unsigned long offset);

/*
 * Whether one of @names, which spaces part, is that of this function or else of the next. A
 * stripped library keeps only its exports, and a static function lies among those of its source.
 */
bool symbols_near(const struct symbols *symbols, unsigned long offset, const char *names);

bool symbols_have_function(const struct symbols *symbols, const char *name);

#endif
