/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of "report". Each starts from the default settings, in a process of its own. */
#ifndef RVTLBCTL_PARTS_H
#define RVTLBCTL_PARTS_H

#include "report/board.h"

/*
 * A part aims to end when now() is @deadline. It notes in @summary what the conclusion and the
 * later parts need, and prints its findings to @out.
 */
typedef void part_function(struct summary *summary, double deadline, FILE *out, bool json);

part_function part_doctor, part_costs, part_suite, part_tune, part_verify_candidate;

/* It goes on with the CONFIGs that are still untested. */
part_function part_verify;

#endif
