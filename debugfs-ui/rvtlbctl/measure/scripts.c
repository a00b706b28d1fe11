// SPDX-License-Identifier: GPL-2.0-only

#include <signal.h>

#include "lib/util.h"
#include "measure/process.h"
#include "measure/scripts.h"
#include "sys/undo.h"

#define PATIENCE	5	/* seconds, for a service that has been told to stop */

static pid_t setup_group;
static bool left_running;

void scripts_before_sample(const struct scripts *scripts)
{
	if (scripts->cleanup)
		undo_run(scripts->cleanup);
	if (scripts->setup)
		setup_group = process_run_script("--setup", scripts->setup, NULL);
	if (scripts->prepare)
		process_run_script("--prepare", scripts->prepare, NULL);
}

/* The next setup would find its port taken. But it is the user's service, so it is not killed. */
static void await_service(double seconds)
{
	double deadline = now() + seconds;

	while (!kill(-setup_group, 0) && now() < deadline)
		pause_for(0.01);
	left_running |= !kill(-setup_group, 0);
}

/* A signal in the middle of the cleanup has it run again, but its own failure does not. */
static void cleanup_ended(void)
{
	undo_run(NULL);
}

void scripts_after_sample(const struct scripts *scripts)
{
	if (scripts->cleanup)
		process_run_script("--cleanup", scripts->cleanup, cleanup_ended);
	if (scripts->setup)
		await_service(scripts->cleanup ? PATIENCE : 0);
}

bool scripts_left_running(void)
{
	return left_running;
}
