// SPDX-License-Identifier: GPL-2.0-only

#include <pthread.h>

#include "due.h"

#define NR_THREADS	65521	/* a prime, since threads lie at regular distances */

/* When each was last in user mode. Two that collide can only make a flush fall due later. */
static struct last_return {
	uint64_t thread, time;
} returns[NR_THREADS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t now;

struct change change_made(struct hart *hart, unsigned int offset)
{
	return (struct change) {
		.time = __atomic_add_fetch(&now, 1, __ATOMIC_RELAXED),
		.thread = hart_read(hart, REG_TP), .pc = hart_pc(hart, offset), .hart = hart->id,
	};
}

uint64_t last_change(void)
{
	return __atomic_load_n(&now, __ATOMIC_RELAXED);
}

void changes_fall_due(struct hart *hart)
{
	uint64_t thread = hart_read(hart, REG_SSCRATCH);

	pthread_mutex_lock(&lock);
	returns[thread % NR_THREADS] = (struct last_return) { thread, last_change() };
	pthread_mutex_unlock(&lock);
}

bool change_is_due(const struct change *change)
{
	struct last_return last;

	pthread_mutex_lock(&lock);
	last = returns[change->thread % NR_THREADS];
	pthread_mutex_unlock(&lock);
	return last.thread == change->thread && last.time >= change->time;
}
