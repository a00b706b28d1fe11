/* SPDX-License-Identifier: GPL-2.0-only */
/* What "doctor" finds: which hooks, policies and knobs will work here. It needs no module. */
#ifndef RVTLBCTL_CHECKUP_H
#define RVTLBCTL_CHECKUP_H

struct check {
	const char *kind, *name;
	const char *reason;	/* NULL if it will work */
	const char *choice;	/* what "auto" comes to */
	const char *unknown;	/* without a reason: why it may fail all the same */
};

struct checkup {
	const struct check *checks;
	int count;
	const char *no_insmod;	/* why the module cannot load, or NULL */
};

/* Call it once in a process. */
struct checkup check_machine(void);

#endif
