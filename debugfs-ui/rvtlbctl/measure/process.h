/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Running the user's programs: with no input or terminal, where they could run at our start, and
 * in a group that ends with us. If one fails or is stopped, this program ends and calls it @what.
 */
#ifndef RVTLBCTL_PROCESS_H
#define RVTLBCTL_PROCESS_H

#include "lib/pairs.h"
#include "parse/output.h"

struct ending {
	double seconds;		/* that it ran for */
	bool left_running;	/* a process that it started outlived it */
};

/* Run a command, and take in all that it prints. What is left of its group is killed. */
struct ending process_run(const char *what, char * const *argv, struct output *output);

/*
 * Run a shell script, which may leave a service behind. @ended, unless it is NULL, is called
 * once it has, whether it failed or not. Returns its process group.
 */
pid_t process_run_script(const char *what, const char *script, void (*ended)(void));

/* The ids of our children, as the names of a list. */
struct pairs process_children(void);

/* As a subreaper, kill all our descendants, but for the children in @spared and theirs. */
void process_kill_descendants(const struct pairs *spared);

#endif
