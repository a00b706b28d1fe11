// SPDX-License-Identifier: GPL-2.0-only

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "report.h"

#define LAST_FENCES	4
#define MAX_UNREAD	32	/* more are only counted */

static struct history {
	struct noted_fence {
		const char *instruction;
		struct fence fence;
		uint64_t pc;
	} last[LAST_FENCES];
	uint64_t count;
} histories[MAX_HARTS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char texts[MAX_UNREAD][REPORT_SIZE];
static uint64_t written, taken;

void note_fence(struct hart *hart, const char *instruction, const struct fence *fence, uint64_t pc)
{
	struct history *history = &histories[hart->id];

	history->last[history->count++ % LAST_FENCES] =
		(struct noted_fence) { instruction, *fence, pc };
}

static void print_operand(FILE *to, bool given, uint64_t value, const char *then)
{
	if (given)
		fprintf(to, "0x%lx%s", value, then);
	else
		fprintf(to, "x0%s", then);
}

/* The text is kept if fewer than @room reports are unread. */
static FILE *begin(struct hart *hart, uint64_t room)
{
	static char overflow[REPORT_SIZE];
	FILE *to;

	hart->counts.reports++;
	pthread_mutex_lock(&lock);
	to = fmemopen(written - taken < room ? texts[written++ % MAX_UNREAD] : overflow,
		      REPORT_SIZE, "w");
	fprintf(to, "judge: hart %u: ", hart->id);
	return to;
}

static void end(struct hart *hart, FILE *to)
{
	const struct history *history = &histories[hart->id];

	for (uint64_t back = 1; back <= LAST_FENCES && back <= history->count; back++) {
		const struct noted_fence *each =
			&history->last[(history->count - back) % LAST_FENCES];

		fprintf(to, "  %-14s%s ", back == 1 ? "last fence:" : "before that:",
			each->instruction);
		print_operand(to, each->fence.by_address, each->fence.addr, ", ");
		print_operand(to, each->fence.by_asid, each->fence.asid, " ");
		fprintf(to, "at pc 0x%lx\n", each->pc);
	}
	fclose(to);
	pthread_mutex_unlock(&lock);
}

void report_entry(struct hart *hart, const char *what, uint64_t addr, uint64_t pc,
		  const struct entry *entry, bool overdue)
{
	const struct step *step = &entry->step;
	/* Mainline's batch causes many that are not overdue, which must not hide the others. */
	FILE *to = begin(hart, overdue ? MAX_UNREAD : MAX_UNREAD / 2);

	fprintf(to, "stale %s at 0x%lx, ASID 0x%lx, pc 0x%lx\n", what, addr, satp_asid(hart->satp),
		pc);
	fprintf(to, "  cached:       %s%s PTE 0x%lx, for %lu KiB from 0x%lx\n",
		step->tag.global ? "global " : "", step->tag.leaf ? "leaf" : "non-leaf", step->pte,
		step->tag.size >> 10, step->tag.start);
	if (entry->change.time && (step->tag.global || entry->root == satp_root(hart->satp)))
		fprintf(to, "  changed:      %sby hart %u at pc 0x%lx\n",
			entry->cut_off ? "a table above it, " : "", entry->change.hart,
			entry->change.pc);
	else
		fputs("  changed:      satp, to other tables with the same ASID\n", to);
	if (!overdue)
		fprintf(to, "  replaced:     by PTE 0x%lx, with the flush still in flight\n",
			entry->replacement);
	end(hart, to);
}

void report_reserved_bits(struct hart *hart, uint64_t operand, uint64_t pc)
{
	FILE *to = begin(hart, MAX_UNREAD);

	fprintf(to, "reserved bits in a fence's ASID 0x%lx, pc 0x%lx\n", operand, pc);
	end(hart, to);
}

void report_code(struct hart *hart, uint64_t pc, uint32_t cached, uint32_t in_memory)
{
	/* Linux 6.12 causes many of these, which must not hide a stale translation. */
	FILE *to = begin(hart, MAX_UNREAD / 2);

	fprintf(to, "stale instruction at 0x%lx, ASID 0x%lx\n", pc, satp_asid(hart->satp));
	fprintf(to, "  cached:       0x%08x, with no fence.i since\n", cached);
	fprintf(to, "  changed:      to 0x%08x\n", in_memory);
	end(hart, to);
}

void report_take(char text[REPORT_SIZE])
{
	pthread_mutex_lock(&lock);
	strcpy(text, taken < written ? texts[taken++ % MAX_UNREAD] : "");
	pthread_mutex_unlock(&lock);
}

bool report_the_rest(void)
{
	uint64_t unread = written - taken;
	struct counts total = { };

	for (; taken < written; taken++)
		fputs(texts[taken % MAX_UNREAD], stderr);
	for (unsigned int id = 0; id < nr_harts; id++)
		add_counts(&total, &harts[id].counts);
	fprintf(stderr, "judge: accesses=%lu in_flight=%lu evictions=%lu reports=%lu unread=%lu\n",
		total.accesses, total.in_flight, total.evictions, total.reports, unread);
	return total.accesses && !unread;
}
