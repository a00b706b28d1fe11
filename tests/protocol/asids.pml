/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's ASID allocator, under lazy.pml. A rollover leaves their ASIDs to the
 * address spaces that a hart holds, as far as the kernel knows. Any other gets one at its
 * next switch_mm(), and each hart flushes everything at its next change of address space.
 */

byte asid_of[3];
byte active_mm[HARTS];		/* the address space that the kernel has last put in satp */
byte outdated;			/* the address spaces whose ASID is of an old generation */
byte must_flush;		/* harts */

#define IS_FREE(asid, mm)	(outdated & (ANY - (mm)) || asid_of[ANY - (mm)] != (asid))

/* switch_mm() itself. With ASIDs it fences nothing, but after a rollover: in one step with satp. */
inline kernel_switch_mm(h)
{
	atomic {
		if
		:: active_mm[h] == next
		:: else ->
			if
			:: outdated & next && IS_FREE(1, next) -> asid_of[next] = 1
			:: outdated & next && IS_FREE(2, next) -> asid_of[next] = 2
			:: outdated & next && IS_FREE(3, next) -> asid_of[next] = 3
			:: else
			fi;
			d_step {
				outdated = outdated & ~next;
				active_mm[h] = next;
				new_satp[h] = SATP(next, asid_of[next]);
				if
				:: must_flush & BIT(h) && WRONG != NO_FLUSH_AT_ROLLOVER ->
					must_flush = must_flush & ~BIT(h);
					wmb(h);
					flush_everything(h)
				:: else
				fi
			}
		fi
	}
}

inline roll_over()
{
	outdated = (A | B) & ~(active_mm[0] | active_mm[1] | active_mm[2]);
	must_flush = ALL_HARTS;
#if WRONG == FORGOTTEN_AT_ROLLOVER
	stale[1] = 0;
	stale[2] = 0;
	stale[3] = 0
#endif
}
