/* SPDX-License-Identifier: GPL-2.0-only */
/* What "tune WORK" recommends: the climb of math/climb.h, on this machine and the user's work. */
#ifndef RVTLBCTL_ADVICE_H
#define RVTLBCTL_ADVICE_H

#include "math/climb.h"
#include "measure/comparison.h"

struct advice {
	struct climb climb;		/* with its steps, and the best that it found */
	struct comparison last;		/* of stock and that best, in fresh rounds */
	bool recommended;		/* they bore it out */
	struct pairs settings;		/* every knob, under the best */
};

/* @work is a comparison with no configurations yet. The last settings stay in effect. */
void advice_find(struct advice *advice, const struct comparison *work);

/* Free what it holds. */
void advice_free(struct advice *advice);

#endif
