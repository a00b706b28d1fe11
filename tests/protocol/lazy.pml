/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The protocol of module/lazy/lazy.c, for spin. tests/host/protocol.sh runs it.
 *
 * What must hold:
 *   stale_leaf   no hart can use an old translation once its flush has returned
 *   freed_table  no hart can walk through a freed table, even speculatively
 *   wrong_tables no task runs on the tables of a parked hart
 *   pending_left no flush is pending after leaving lazy
 * and nothing deadlocks. In the scenario CODE a leaf stands for some instructions.
 *
 * -DSCENARIO=NAME gives the harts their roles. -DWRONG=NAME plants a fault.
 *
 * Left out: kernel addresses (never spared), mm_cpumask, harts without ASIDs,
 * ASID rollover, the reuse of an mm, reclaim's batch, lockless walkers in
 * software, what an offline hart does with an interrupt, the collapse of pending
 * flushes, pending ranges, and the catch-up by IPI that comes before following stops.
 */

#define NONE			1
#define NO_CATCH_UP		2
#define NO_CATCH_UP_IF_SAME	3
#define NO_BARRIER_PTE		4
#define NO_BARRIER_PENDING	5
#define NO_BARRIER_ENTER	6
#define NO_BARRIER_RELEASE	7
#define NO_BARRIER_STOP		8
#define HOLDER_SPARED		9
#define RELEASED_EARLY		10
#define CATCH_UP_LATE		11
#define PENDING_DROPPED		12
#define PENDING_LEFT		13
#define WAITS_MASKED		14
#define PARKED_EARLY		15
#define NOT_RESTORED		16
#define RESTORED_EARLY		17
#define LEFT_PARKED		18

#ifndef WRONG
#define WRONG NONE
#elif !WRONG
#error "WRONG names no variant"
#endif

/*
 * Each hart has a number of flushes and of context switches to spend, in any
 * order. A flush is of a leaf or a table, in either address space; a switch is
 * to either address space, or to idle.
 *
 * A hart that switches FOREVER can always move, and so hides a deadlock from
 * spin. The scenarios without one are there to look for that.
 */
#define FOREVER			255
#define BY_HART(h, a, b, c)	((h) == 0 -> (a) : ((h) == 1 -> (b) : (c)))

#define ONE_SENDER		1
#define TWO_SENDERS		2
#define TWO_SWITCHERS		3
#define POLICY			4
#define HOTPLUG			5
#define CROSSFIRE		6
#define PARKING			7
#define CODE			8

#if SCENARIO == ONE_SENDER
/* Pending flushes pile up, and later senders find them there. */
#define FLUSHES(h)		BY_HART(h, 3, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#elif SCENARIO == TWO_SENDERS
/* A sender relies on a pending flush that another has only just recorded. */
#define FLUSHES(h)		BY_HART(h, 1, 0, 1)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#elif SCENARIO == TWO_SWITCHERS
#define FLUSHES(h)		BY_HART(h, 1, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, FOREVER)
#elif SCENARIO == POLICY
#define FLUSHES(h)		BY_HART(h, 2, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define POLICY_CHANGES		FOREVER
#elif SCENARIO == HOTPLUG
/* Hart 1 stops and starts following at will, with senders in flight. */
#define FLUSHES(h)		BY_HART(h, 3, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define UNPLUGGED		1
#elif SCENARIO == CROSSFIRE
/* Senders interrupt each other, and switch, while lazy is left and entered. */
#define FLUSHES(h)		BY_HART(h, 1, 1, 0)
#define SWITCHES(h)		BY_HART(h, 1, 1, 0)
#define POLICY_CHANGES		2
#define IPI
#elif SCENARIO == PARKING
/* An idle hart parks at will, while lazy is left and entered. */
#define FLUSHES(h)		BY_HART(h, 2, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define POLICY_CHANGES		FOREVER
#define PARKER			1
#elif SCENARIO == CODE
/* Two senders change code. One pending fence.i serves every address space. */
#define FLUSHES(h)		BY_HART(h, 1, 0, 1)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define PARKER			1
#define ICACHE
#else
#error "SCENARIO names no scenario"
#endif

#include "machine.pml"

#define SPEND(budget)	budget = (budget == FOREVER -> FOREVER : budget - 1)

bool followed[HARTS] = true;
byte borrowed[HARTS];		/* what the kernel takes to be in a parked hart's satp */
bool lazy = true;
byte in_flight;			/* senders that found the policy lazy */
byte to_start, to_stop;		/* the harts that a policy change waits for */

/* For the assertions; the protocol reads none of these. */
byte using[HARTS];		/* whose user mappings the hart may touch now */
short freed;			/* entries whose flush has returned */
byte flushes_begun;
bool stale_leaf, freed_table, wrong_tables, pending_left;

inline catch_up(h)
{
	if
	:: pending[h] ->
		d_step { smp_mb(h); taken = pending[h]; pending[h] = 0 };	/* xchg */
		d_step { fence(h, ENTRIES_OF(taken)); taken = 0 }
	:: else
	fi
}

inline catch_up_in_switch(h)
{
#if WRONG == NO_CATCH_UP
	skip
#elif WRONG == NO_CATCH_UP_IF_SAME
	if
	:: (borrowed[h] -> borrowed[h] : satp[h]) != next -> catch_up(h)
	:: else
	fi
#else
	catch_up(h)
#endif
}

/* The kernel's own switch_mm. With ASIDs it fences nothing. */
inline write_satp(h)
{
	d_step {
		if
		:: (borrowed[h] -> borrowed[h] : satp[h]) != next -> new_satp[h] = next
		:: else
		fi;
		borrowed[h] = NOTHING
	}
}

inline park(h)
{
#if WRONG == PARKED_EARLY
	new_held[h] = NOTHING;
#endif
	d_step { borrowed[h] = satp[h]; new_satp[h] = NOTHING };
	d_step { wmb(h); new_held[h] = NOTHING }
}

inline restore_satp(h)
{
	new_satp[h] = (borrowed[h] -> borrowed[h] : EMPTY)
}

/* For a hart that is not about to switch. */
inline unpark(h)
{
	restore_satp(h);
	d_step { drain_satp(h); borrowed[h] = NOTHING }
}

/* The hart's own accesses follow its write to satp in program order. */
inline return_to_user(h)
{
	d_step {
		drain_satp(h);
		wrong_tables = satp[h] != next;
		assert(!wrong_tables);
		using[h] = next;
		next = 0;
		interrupts_off[h] = false
	}
}

inline switch_mm(h)
{
	atomic {
		switches -> SPEND(switches);
		if
		:: next = A
		:: next = B
		fi;
		using[h] = NOTHING;
		interrupts_off[h] = true
	};
	if
	:: d_step { followed[h]; new_held[h] = ANY; new_running[h] = next };
#if WRONG != NO_BARRIER_ENTER
		d_step { smp_mb(h) };			/* BARRIER_ENTER */
#endif
#if WRONG == RESTORED_EARLY
		restore_satp(h);
#endif
#if WRONG != CATCH_UP_LATE
		catch_up_in_switch(h);
#endif
#if defined(PARKER) && WRONG != NOT_RESTORED
		restore_satp(h);
#endif
#if WRONG == RELEASED_EARLY
		new_held[h] = next;
#endif
		write_satp(h);
#if WRONG == CATCH_UP_LATE
		catch_up_in_switch(h);
#endif
		d_step {
#if WRONG != NO_BARRIER_RELEASE
			wmb(h);				/* BARRIER_RELEASE */
#endif
			new_held[h] = next
		}
	:: d_step { !followed[h]; write_satp(h) }
	fi;
	return_to_user(h)
}

/* Also to a kernel thread. satp stays, and the walker may go on using it. */
inline go_idle(h)
{
	if
	:: followed[h] && using[h] != NOTHING -> release(h); new_running[h] = NOTHING
	:: else
	fi;
	using[h] = NOTHING
}

#if WRONG == HOLDER_SPARED
#define WORD(h)		running[h]
#else
#define WORD(h)		(entry & TABLES -> held[h] : running[h])
#endif
#define MM		SPACE_OF(entry)
#define NEEDS(h)	(WORD(h) == MM || WORD(h) == ANY)

/*
 * A load may also pass a load. That matters in one place: the second read of
 * the word may be satisfied along with the first, before the pending flushes
 * are read, unless a barrier comes between. read_early says that it still may be.
 */
inline full_barrier(h)
{
	smp_mb(h);
	read_early = false
}

inline spare_or_interrupt(h, other)
{
	if
	:: d_step { NEEDS(other); targets = targets | BIT(other) }
	:: d_step { !NEEDS(other); read_early = true };
		if
		:: pending[other] & MM
		:: else ->
			/* A cmpxchg that loses to one for the same ASID orders nothing. */
			d_step {
				if
				:: pending[other] & MM
				:: else -> full_barrier(h); pending[other] = pending[other] | PENDING_FOR(MM)
				fi
			}
		fi;
#if WRONG != NO_BARRIER_PENDING
		d_step { full_barrier(h) };		/* BARRIER_PENDING */
#endif
		if
		:: d_step { read_early; read_early = false }
		:: d_step { targets = targets | NEEDS(other) << other; read_early = false }
		fi
	fi
}

inline flush(h)
{
	atomic {
		flushes -> flushes--;
		assert(flushes_begun < MAX_FLUSHES);
		/* Which of the two address spaces is flushed first is a matter of naming. */
		if
		:: entry = ENTRY(A, LEAF, flushes_begun)
		:: flushes_begun -> entry = ENTRY(B, LEAF, flushes_begun)
#ifndef ICACHE
		:: entry = ENTRY(A, TABLE, flushes_begun)
		:: flushes_begun -> entry = ENTRY(B, TABLE, flushes_begun)
#endif
		fi;
		flushes_begun++;
		new_pte[h] = entry
	};
	if
	:: d_step { lazy; in_flight++; was_lazy = true };
#if WRONG != NO_BARRIER_PTE
		d_step { smp_mb(h) };			/* BARRIER_PTE */
#endif
		spare_or_interrupt(h, (h + 1) % HARTS);
		spare_or_interrupt(h, (h + 2) % HARTS)
	:: d_step { !lazy; targets = BIT(HARTS) - 1 - BIT(h) }
	fi;
	d_step {
		if
		:: targets -> smp_mb(h)
		:: else -> drain_pte(h)	/* sfence.vma orders the hart's own store */
		fi;
		request[h] = entry;
		unanswered[h] = targets;
		targets = 0;
		fence(h, COVER(entry));
		interrupts_off[h] = (WRONG == WAITS_MASKED)
	};
	d_step {
		!unanswered[h];
		freed = freed | entry;
		in_flight = in_flight - was_lazy;
		interrupts_off[h] = false;
		was_lazy = false;
		request[h] = 0;
		entry = 0
	}
}

inline start_following(h)
{
	go_idle(h);
	new_held[h] = satp[h];
	new_running[h] = NOTHING;
	followed[h] = true
}

inline stop_following(h)
{
	d_step { followed[h] = false; new_running[h] = ANY; new_held[h] = ANY };
#if WRONG != NO_BARRIER_STOP
	d_step { smp_mb(h) };
#endif
#if WRONG == PENDING_DROPPED
	pending[h] = 0
#elif WRONG == PENDING_LEFT
	skip
#else
	catch_up(h)
#endif
#if defined(PARKER) && WRONG != LEFT_PARKED
	; unpark(h)
#endif
}

proctype hart(byte me; byte flushes; byte switches)
{
	byte next, taken, targets;
	short entry;
	bool was_lazy, read_early;

end:	do
	:: switch_mm(me)
	:: d_step { switches && using[me] != NOTHING; SPEND(switches); go_idle(me) }
	:: flush(me)
#ifdef POLICY_CHANGES
	/* Telling the writer of the policy that the hart is done is a release. */
	:: d_step { to_start & BIT(me); start_following(me) };
		d_step { release(me); to_start = to_start & ~BIT(me) }
	:: to_stop & BIT(me) -> stop_following(me);
		d_step { release(me); to_stop = to_stop & ~BIT(me) }
#endif
#ifdef PARKER
	:: me == PARKER && followed[me] && using[me] == NOTHING && !borrowed[me] -> park(me)
#endif
#ifdef UNPLUGGED
	/*
	 * A sender in flight may leave a flush pending after this. It then
	 * reads ANY and interrupts the hart, so nothing is really taken, but the
	 * word is not 0: pending_left cannot be asserted here.
	 */
	:: me == UNPLUGGED && followed[me] -> stop_following(me)
	:: d_step { me == UNPLUGGED && !followed[me]; start_following(me) }
#endif
	od
}

#ifdef POLICY_CHANGES
/* Each hart in turn, as a loop over work_on_cpu() would. */
inline on_each_hart(waiting)
{
	waiting = BIT(0);
	d_step { !waiting; waiting = BIT(1) };
	d_step { !waiting; waiting = BIT(2) }
}

proctype policy()
{
	byte changes = POLICY_CHANGES;

end:	do
	:: d_step { changes && lazy; SPEND(changes); lazy = false };
		!in_flight;
		on_each_hart(to_stop);
		d_step {
			!to_stop;
			pending_left = pending[0] || pending[1] || pending[2];
			assert(!pending_left)
		}
	:: d_step { changes && !lazy; SPEND(changes) };
		on_each_hart(to_start);
		d_step { !to_start; lazy = true }
	od
}
#endif

#define CAN_USE(h)	(tlb[h] & freed & ENTRIES_OF(using[h]) & ~TABLES)
#define CAN_WALK(h)	(tlb[h] & freed & ENTRIES_OF(satp[h]) & TABLES)

proctype monitor()
{
end:	if
	:: d_step {
		CAN_USE(0) || CAN_USE(1) || CAN_USE(2);
		stale_leaf = true;
		assert(!stale_leaf)
	}
	:: d_step {
		CAN_WALK(0) || CAN_WALK(1) || CAN_WALK(2);
		freed_table = true;
		assert(!freed_table)
	}
	fi
}

/* Every hart has run both address spaces, and has all of them in its TLB. */
inline boot(h, mm, user)
{
	tlb[h] = ALL_ENTRIES;
	satp[h] = mm;
	held[h] = mm;
	running[h] = user;
	using[h] = user;
	run hart(h, FLUSHES(h), SWITCHES(h))
}

init
{
	atomic {
		boot(0, A, A);
		boot(1, A, A);
		boot(2, A, NOTHING);
		run hardware();
		run monitor();
#ifdef POLICY_CHANGES
		run policy()
#endif
	}
}
