/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the files of "data" share. An area is a mapping, which each process has at the same
 * address. The first word of each of its pages is the data. A record says what that word
 * must be, and its lock is held by whoever reads or changes either.
 */
#ifndef DATA_H
#define DATA_H

#include <pthread.h>
#include <stdint.h>

#include "lib/util.h"

#define PAGE		4096L
#define MAX_PAGES	512
#define NR_PROCESSES	2

struct record {
	pthread_mutex_t lock;
	uint64_t value;		/* in the file or shared memory; 0 behind anonymous memory */
	struct copy {
		uint64_t value;
		bool exists;
		bool freed;	/* by MADV_FREE, so it may go at any time */
	} copies[NR_PROCESSES];	/* that a write to a private area has made */
};

/* What an area is. A way or a move that names some of these is only for areas with them all. */
enum trait {
	PRIVATE = 1 << 0, WRITABLE = 1 << 1, ANONYMOUS = 1 << 2, IN_FILE = 1 << 3,
	ON_DISK = 1 << 4, THP = 1 << 5, HUGETLB = 1 << 6, MERGEABLE = 1 << 7,
	SAME_FILE = 1 << 8,	/* as the area before it */
};

/* The start of each area, way and move. */
struct row {
	const char *name;
	const char *needs;	/* what the command line may say is missing, or NULL */
	int traits, unless;
	long *count;		/* how often it was used; NULL if it is left out */
};

struct area {
	struct row row;
	char *start;
	long pages;
	struct record *records;
	char path[32];		/* by which to open its file */
};

/* Some pages of an area. */
struct range {
	struct area *area;
	long first, count;
};

/* A way to reach the data. It has one of the two functions. */
struct way {
	struct row row;
	uint64_t (*read)(const struct range *page, int process);
	void (*write)(const struct range *page, int process, uint64_t value);
	bool by_file;		/* it does not go through a mapping */
	bool by_any_process;	/* it can go through another process's mapping */
	bool locks_area;
};

/* Something that moves, copies, drops or protects pages. */
struct move {
	struct row row;
	bool (*make)(const struct range *range);	/* returns whether it has worked */
	enum { UNLOCKED, LOCKS_RANGE, LOCKS_AREA } locks;
	int weight;		/* how often it is drawn, up to MAX_WEIGHT */
	bool comes_late;	/* a kernel may treat a process differently ever after */
};

#define NR_AREAS	12
#define NR_WAYS		10
#define NR_MOVES	19
#define MAX_WEIGHT	32

/* The first two ways. */
enum { LOAD, STORE };

extern struct area areas[NR_AREAS];
extern struct way ways[NR_WAYS];
extern struct move moves[NR_MOVES];

extern int this_process;
extern pid_t *pids;

static inline bool suits(const struct row *row, const struct area *area)
{
	return row->count && (area->row.traits & row->traits) == row->traits &&
	       !(area->row.traits & row->unless);
}

static inline void count_use(const struct row *row)
{
	__atomic_add_fetch(row->count, 1, __ATOMIC_RELAXED);
}

static inline uint64_t *address_of(const struct range *range)
{
	return (uint64_t *)(range->area->start + range->first * PAGE);
}

static inline struct range whole(struct area *area)
{
	return (struct range) { area, 0, area->pages };
}

/* The body gets each page of @range as a range of its own. */
#define for_each_page(page, range)						\
	for (struct range page = { (range)->area, (range)->first, 1 };		\
	     page.first < (range)->first + (range)->count; page.first++)

/* areas.c */
void *shared_memory(size_t size);
void map_areas(const char *disk);
int open_file(const struct area *area, int flags);

/* records.c. All functions but the first two need the locks. */
extern __thread double spin_seconds;	/* before this thread sleeps on a lock */
void lock(const struct range *range);
void unlock(const struct range *range);
struct copy *copy_of(const struct range *page, int process);
void record_write(const struct range *page, int process, uint64_t value);
void check_mapped(const struct range *page, int process, uint64_t seen, const char *how);
void check_filed(const struct range *page, uint64_t seen, const char *how);

/*
 * ways.c. Each takes the locks, and checks what it reads. The mapping is that of @process if
 * the way can reach it, and else the caller's. Only a write uses @value.
 */
void use_page(const struct way *way, const struct range *page, int process, uint64_t value);
void touch_range(const struct range *range);

/* moves.c. MADV_DONTNEED, which needs the locks. */
bool discard(const struct range *range);

/* daemons.c */
bool press_cgroup(const struct range *range);
bool wake_kswapd(const struct range *range);
bool compact(const struct range *range);
bool merge(const struct range *range);
long major_faults(void);
long stolen_by_kswapd(void);

/* random.c. Each thread has a sequence of its own. */
void reseed(uint64_t seed);
uint64_t random_bits(void);
long below(long limit);

/* rounds.c. A round has the move that is @wanted, unless that is NULL. */
void prepare_rounds(void);
_Noreturn void work(void);
void run_round(long number, const struct move *wanted, bool late);
void end_rounds(void);
void describe_round(void);

#endif
