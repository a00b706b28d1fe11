// SPDX-License-Identifier: GPL-2.0-only

#include <pthread.h>

#include "due.h"

#define NR_THREADS	65521	/* a prime, since threads lie at regular distances */
#define NR_FRAMES	262139	/* a prime too */

/* These are the guest's numbers, which the host's headers need not share. */
#define GUEST_MADVISE		233
#define GUEST_DONTNEED		4
#define GUEST_DONTNEED_LOCKED	24

/*
 * When each thread was last in user mode, and who last overwrote each frame. Two that
 * collide can only make a flush fall due later.
 */
static struct event {
	uint64_t thread, time, frame;
} returns[NR_THREADS], overwrites[NR_FRAMES];

/* Each holds a thread while that is in MADV_DONTNEED. */
static uint64_t discarders[NR_THREADS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t now;

struct change change_made(struct hart *hart, unsigned int offset)
{
	uint64_t thread = hart_read(hart, REG_TP);

	return (struct change) {
		.time = __atomic_add_fetch(&now, 1, __ATOMIC_RELAXED),
		.thread = thread, .pc = hart_pc(hart, offset), .hart = hart->id,
		.discards = thread && thread == __atomic_load_n(&discarders[thread % NR_THREADS],
								__ATOMIC_RELAXED),
	};
}

uint64_t last_change(void)
{
	return __atomic_load_n(&now, __ATOMIC_RELAXED);
}

void system_call_begins(struct hart *hart)
{
	uint64_t advice, thread;

	if (hart_read(hart, REG_A7) != GUEST_MADVISE)
		return;
	advice = hart_read(hart, REG_A2);
	thread = hart_read(hart, REG_SSCRATCH);
	if (advice == GUEST_DONTNEED || advice == GUEST_DONTNEED_LOCKED)
		__atomic_store_n(&discarders[thread % NR_THREADS], thread, __ATOMIC_RELAXED);
}

void changes_fall_due(struct hart *hart)
{
	uint64_t thread = hart_read(hart, REG_SSCRATCH), discarder = thread;

	__atomic_compare_exchange_n(&discarders[thread % NR_THREADS], &discarder, 0, false,
				    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
	pthread_mutex_lock(&lock);
	returns[thread % NR_THREADS] = (struct event) { thread, last_change(), 0 };
	pthread_mutex_unlock(&lock);
}

void frame_is_overwritten(struct hart *hart, uint64_t frame)
{
	uint64_t thread = hart_read(hart, REG_TP);

	pthread_mutex_lock(&lock);
	overwrites[frame % NR_FRAMES] = (struct event) { thread, last_change(), frame };
	pthread_mutex_unlock(&lock);
}

static bool follows(const struct event *event, const struct change *change)
{
	return event->thread == change->thread && event->time >= change->time;
}

bool change_is_due(const struct change *change, uint64_t frame)
{
	const struct event *overwrite = &overwrites[frame % NR_FRAMES];
	bool due;

	pthread_mutex_lock(&lock);
	due = follows(&returns[change->thread % NR_THREADS], change) ||
	      (overwrite->frame == frame && follows(overwrite, change));
	pthread_mutex_unlock(&lock);
	return due;
}
