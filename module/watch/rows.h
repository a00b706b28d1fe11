/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of one watch. */
#ifndef RVTLB_ROWS_H
#define RVTLB_ROWS_H

#include "fence/stats.h"
#include "watch/key.h"

#define RVTLB_WATCH_ID(name)	RVTLB_WATCH_##name,
enum { RVTLB_CAUSE_STATS(RVTLB_WATCH_ID) RVTLB_NR_WATCH_STATS };

#define RVTLB_WATCH_FIELD(name)	u64 name;

/**
 * struct rvtlb_watch_counts - the counters that a watch keeps
 * @stats: in the order of RVTLB_CAUSE_STATS; each is also a field with its name
 */
struct rvtlb_watch_counts {
	union {
		u64 stats[RVTLB_NR_WATCH_STATS];
		/* private: from kernel-doc, which cannot expand the table */
		struct { RVTLB_CAUSE_STATS(RVTLB_WATCH_FIELD) };
		/* public: */
	};
};

/**
 * struct rvtlb_row - the flushes of one key on one CPU
 * @key: what they have in common
 * @mapping_size: of the largest VMA that they fell in
 * @evicted: how many rows have been added to this one for lack of room; 0 in any other row
 * @counts: their sums
 * @sizes: the histogram of the requests
 * @remote_sizes: that of the remote ones
 */
struct rvtlb_row {
	struct rvtlb_key key;
	unsigned long mapping_size, evicted;
	struct rvtlb_watch_counts counts;
	u64 sizes[RVTLB_NR_BUCKETS], remote_sizes[RVTLB_NR_BUCKETS];
};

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
