/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of the search share. */
#ifndef RVTLBCTL_CHANGES_H
#define RVTLBCTL_CHANGES_H

#include <semaphore.h>
#include <stdbool.h>
#include <sys/types.h>

#define SMALL_PAGE	(4UL << 10)
#define HUGE_PAGE	(2UL << 20)
#define MAX_PROBES	8

#define NO_SWAP	"the pages stayed in memory: is there swap? Add some with swapon (zram will do)"

/* What a byte may hold, or an access come to. */
enum { OLD = 1, NEW, NEIGHBOUR, DECOY, FAULT = -1 };

/* In shared memory: fork must not copy what the threads talk through. */
struct trial {
	char *arena, *start;		/* at start + 2 * HUGE_PAGE there is room to move to */
	size_t size;
	char *probes[MAX_PROBES];	/* the addresses that the witness tries */
	char *neighbours[2];		/* pages on either side, which must not change; or NULL */
	int nr_probes;
	unsigned int turn;		/* counts trials, and varies them */
	int hart;
	bool asleep, was_changed;
	sem_t begin, cached, changed, judged, child_may_look, decoy_begin, decoy_done;
	int spin_over;
	bool stale;
	bool is_huge, napot, not_copied;
	pid_t child;
	long faults_before;
	int crash;			/* the signal for a fault that nothing expected */
	int lost_to;			/* the signal that ended or stopped one of its processes */
};

struct change {
	const char *name;
	const char *(*make)(void);	/* returns why it could not be made, or NULL */
	bool (*is_stale)(char *probe);	/* on the witness */
	const char *(*conclude)(void);	/* on the main thread; returns as make() does */
	const char *(*prepare)(void);	/* the same, before the witness comes */
	void (*use)(char *probe);	/* on the witness, before the change; else it writes */
	const char *(*try_alone)(void);	/* in place of all those */
	const struct refault *refault;	/* or this, for try_refault() */
	bool never_hugetlb, only_small;
	bool takes_tables;		/* it changes all that the range's tables map */
};

extern struct trial *trial;
extern const struct change changes[], refaults[];	/* each ends with a row that has no name */

/*
 * Cases that have processes and threads of their own kind. Each makes one trial, on
 * trial->hart, and returns why it could not or NULL.
 */
const char *try_shared_code(void);
const char *try_pressure(void);
const char *try_refault(const struct refault *refault);

/* Before and after the pressure case, in its parent. The first returns as they do. */
const char *pressure_begin(void);
void pressure_end(void);

/* Whether the cases of @change compact memory on this machine. */
bool change_compacts(const struct change *change);

/* Whether the page at @probe has a PTE. */
bool is_present(const char *probe);

/* From now on the calling thread runs only while its hart has nothing else to do. */
void give_way(void);

/* Keep this hart busy until trial->spin_over is set. */
void spin(void);

/* From now on, a fault in try_access() is one of its results, and any other is a crash. */
void catch_faults(void);

/* Write @value unless it is 0, then read. Returns the byte, or FAULT. */
int try_access(char *probe, char value);

#endif
