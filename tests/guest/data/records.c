// SPDX-License-Identifier: GPL-2.0-only
/* What each page must hold. A private page follows its file until the process writes to it. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "data.h"

static struct record *record_of(const struct range *page)
{
	return &page->area->records[page->first];
}

__thread double spin_seconds;

static void take(pthread_mutex_t *mutex)
{
	for (double until = 0; pthread_mutex_trylock(mutex);) {
		until = until ?: now() + spin_seconds;
		if (now() >= until) {
			pthread_mutex_lock(mutex);
			break;
		}
	}
}

/* Nobody holds the locks of two areas, and all take them in this order. */
void lock(const struct range *range)
{
	for_each_page(page, range)
		take(&record_of(&page)->lock);
}

void unlock(const struct range *range)
{
	for_each_page(page, range)
		pthread_mutex_unlock(&record_of(&page)->lock);
}

struct copy *copy_of(const struct range *page, int process)
{
	return &record_of(page)->copies[process];
}

void record_write(const struct range *page, int process, uint64_t value)
{
	if (page->area->row.traits & PRIVATE)
		*copy_of(page, process) = (struct copy) { value, true, false };
	else
		record_of(page)->value = value;
}

static void check(const struct range *page, uint64_t seen, uint64_t expected, const char *how)
{
	if (seen == expected)
		return;
	flockfile(stdout);
	printf("WRONG: page %ld of %s, by %s in process %d, has %#" PRIx64 " and not %#" PRIx64
	       "\n", page->first, page->area->row.name, how, this_process, seen, expected);
	describe_round();
	fflush(stdout);
	_exit(EXIT_FAILURE);
}

void check_filed(const struct range *page, uint64_t seen, const char *how)
{
	check(page, seen, record_of(page)->value, how);
}

void check_mapped(const struct range *page, int process, uint64_t seen, const char *how)
{
	struct copy *copy = copy_of(page, process);
	bool is_private = page->area->row.traits & PRIVATE;

	/* Once anyone has seen that a freed page has gone, it has gone for all. */
	if (is_private && copy->freed && !seen)
		*copy = (struct copy) { };
	check(page, seen, is_private && copy->exists ? copy->value : record_of(page)->value, how);
}
