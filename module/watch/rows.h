/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of one watch. */
#ifndef RVTLB_ROWS_H
#define RVTLB_ROWS_H

#include "watch/watch.h"

struct rvtlb_rows;

/* Room for about so many keys, for kvfree(); or NULL. It sleeps. */
struct rvtlb_rows *rvtlb_rows_alloc(unsigned int keys);

/* Add @counts to the row of @key. @req is as for rvtlb_watches_add(). Any context. */
void rvtlb_rows_add(struct rvtlb_rows *rows, const struct rvtlb_key *key,
		    unsigned long mapping_size, const struct rvtlb_request *req,
		    const struct rvtlb_watch_counts *counts);

/* As rvtlb_watch_read(). */
bool rvtlb_rows_read(struct rvtlb_rows *rows, unsigned long *nth, struct rvtlb_row *row);

#endif
