/* SPDX-License-Identifier: GPL-2.0-only */
/* One JSON document at a time. A key is NULL inside an array. */
#ifndef RVTLBCTL_JSON_H
#define RVTLBCTL_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "lib/pairs.h"

/* Open the document on @file and print its schema; json_end() closes it. */
void json_begin(FILE *file);
void json_end(void);

/* Open an object or an array, which json_close() closes. */
void json_object(const char *key);
void json_array(const char *key);
void json_close(void);

/* Print one value. A NULL text is null, and so is a number that is NAN. */
void json_string(const char *key, const char *text);
void json_number(const char *key, double value);
void json_count(const char *key, uint64_t value);
void json_bool(const char *key, bool value);

/* Print another document of ours, or null, as a value. */
void json_document(const char *key, const char *document);

/* Print a list as an object of strings. */
void json_pairs(const char *key, const struct pairs *pairs);

#endif
