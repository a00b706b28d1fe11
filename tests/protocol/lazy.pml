/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The protocol of module/lazy/lazy.h, for spin. tests/host/protocol.sh runs it.
 *
 * What must hold:
 *   stale_leaf   no hart can use an old translation once its flush has returned
 *   freed_table  no hart can walk through a freed table, even speculatively
 *   wrong_tables no task runs on the tables of a parked hart, or on another's entries
 * and nothing deadlocks. In the scenario CODE a leaf stands for some instructions.
 *
 * -DSCENARIO=NAME gives the harts their roles. -DWRONG=NAME plants a fault.
 *
 * Left to the strict model: kernel addresses (never deferred), mm_cpumask, harts without
 * ASIDs, the reuse of an mm, reclaim's batch, deferred ranges and new pages of code.
 */

#define NONE			1
#define DEFERRED_NOT_RUN	2
#define NOT_RUN_IF_SAME_MM	3
#define NO_BARRIER_A		4
#define NO_BARRIER_B		5
#define NO_BARRIER_C		6
#define NO_BARRIER_D		7
#define NO_BARRIER_STOP		8
#define DEFERRED_ON_HOLDER	9
#define RELEASED_EARLY		10
#define DEFERRED_RUN_LATE	11
#define DEFERRED_DROPPED	12
#define OLD_TABLES_RESTORED	13
#define WAITS_MASKED		14
#define PARKED_EARLY		15
#define NOT_RESTORED		16
#define RESTORED_EARLY		17
#define LEFT_PARKED		18
#define HOLDERS_NOT_JOINED	19
#define SHARED_BUCKET_LEFT	20
#define DEFERRED_MEANS_ASLEEP	21
#define LOST_AT_HOTPLUG		22
#define FORGOTTEN_AT_ROLLOVER	23
#define NO_FLUSH_AT_ROLLOVER	24
#define ASID_READ_EARLY		25

#ifndef WRONG
#define WRONG NONE
#elif !WRONG
#error "WRONG names no variant"
#endif

#include "scenarios.pml"
#include "machine.pml"
#include "asids.pml"

#define SPEND(budget)		budget = (budget == FOREVER -> FOREVER : budget - 1)
#define HOLDER(h, bucket)	new_holder[(h) * 2 + (bucket)]

bool tracked[HARTS] = true;
byte saved_satp[HARTS];		/* what the kernel has put in a parked hart's satp */
bool lazy = true;
byte in_flight;			/* senders that found the policy lazy */
byte to_start, to_flush, to_stop;	/* the harts that a policy change waits for */

/* For the assertions; the protocol reads none of these. */
byte using[HARTS];		/* whose user mappings the hart may touch now */
short freed;			/* entries whose flush has returned */
byte flushes_begun;
bool stale_leaf, freed_table, wrong_tables;

inline run_deferred(h)
{
	asid = asid_of[next];
	if
	:: stale[asid] & BIT(h) && WRONG != DEFERRED_NOT_RUN &&
	   (WRONG != NOT_RUN_IF_SAME_MM || active_mm[h] != next) ->
		d_step { smp_mb(h); stale[asid] = stale[asid] & ~BIT(h) };	/* fetch_andnot */
		d_step { fence(h, asid, ALL_ENTRIES); asid = 0 }
	:: else -> asid = 0
	fi
}

inline unpark(h)
{
	new_satp[h] = (saved_satp[h] -> saved_satp[h] : new_satp[h]);
	saved_satp[h] = NOTHING
}

/* rvtlb_lazy_satp_written() */
inline satp_written(h, mm)
{
#if WRONG != NO_BARRIER_D
	wmb(h);
#endif
	new_held[h] = mm;
	if
	:: bucket != EMPTY &&
	   (mm == NOTHING || bucket != BUCKET(mm) || WRONG == SHARED_BUCKET_LEFT) ->
		HOLDER(h, bucket) = 0
	:: else
	fi;
	bucket = (mm == NOTHING -> EMPTY : BUCKET(mm))
}

inline park(h)
{
#if WRONG == PARKED_EARLY
	d_step { satp_written(h, NOTHING) };
#endif
	d_step { saved_satp[h] = satp[h]; new_satp[h] = NOTHING };
	d_step { satp_written(h, NOTHING) }
}

/* The hart's own accesses follow its write to satp in program order. */
inline return_to_user(h)
{
	d_step {
		drain_satp(h);
		wrong_tables = MM_IN(satp[h]) != next;
#ifndef ICACHE
		wrong_tables = wrong_tables || IN_USE(h) & ~ENTRIES_OF(next);
#endif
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
	:: d_step {
		tracked[h];
		saved_satp[h] = (active_mm[h] == next || WRONG == OLD_TABLES_RESTORED ->
				 saved_satp[h] : NOTHING);
		release(h);
		new_running[h] = next;
		new_held[h] = (WRONG == RELEASED_EARLY -> next : ANY);
#if WRONG != HOLDERS_NOT_JOINED
		HOLDER(h, BUCKET(next)) = 1
#endif
	   };
#if WRONG != NO_BARRIER_C
		d_step { smp_mb(h) };
#endif
#if WRONG == RESTORED_EARLY
		d_step { unpark(h) };
#endif
#if WRONG != DEFERRED_RUN_LATE
		run_deferred(h);
#endif
#if WRONG == NOT_RESTORED
		saved_satp[h] = NOTHING;
#elif defined(PARKER)
		d_step { unpark(h) };
#endif
		kernel_switch_mm(h);
#if WRONG == DEFERRED_RUN_LATE
		run_deferred(h);
#endif
		d_step { satp_written(h, next) }
	:: !tracked[h] -> kernel_switch_mm(h)
	fi;
	return_to_user(h)
}

/* Also to a kernel thread. satp stays, and the walker may go on using it. */
inline go_idle(h)
{
	if
	:: tracked[h] && using[h] != NOTHING -> release(h); new_running[h] = NOTHING
	:: else
	fi;
	using[h] = NOTHING
}

#if WRONG == DEFERRED_ON_HOLDER
#define WORD(h)		running[h]
#else
#define WORD(h)		(entry & TABLES -> held[h] : running[h])
#endif
#define MM		SPACE_OF(entry)
#define NEEDS(h)	(WORD(h) == MM || WORD(h) == ANY)
#define RECORDED		stale[request_asid[me]]

/* Remove the harts that need the fence now from those whose flush is deferred. */
inline look_at_the_holders(h)
{
	d_step {
		seen = deferred & holders[BUCKET(MM)];
#if WRONG == DEFERRED_MEANS_ASLEEP
		seen = seen & ~RECORDED
#endif
	};
	d_step { deferred = deferred & ~(seen & NEEDS((h + 1) % HARTS) << (h + 1) % HARTS) };
	d_step {
		deferred = deferred & ~(seen & NEEDS((h + 2) % HARTS) << (h + 2) % HARTS);
		seen = 0
	}
}

inline defer_flush(h)
{
	look_at_the_holders(h);
	if
	:: d_step { deferred; new_stale[h] = deferred & ~RECORDED };
#if WRONG == NO_BARRIER_B
		/* A load may pass a load too: the second look may see what the first did. */
		if
		:: look_at_the_holders(h)
		:: skip
		fi
#else
		d_step { smp_mb(h) };
		look_at_the_holders(h)
#endif
	:: !deferred
	fi
}

inline flush(h)
{
	atomic {
		flushes -> flushes--;
		assert(flushes_begun < MAX_FLUSHES);
		/* Hart 1 starts in A, so a first flush of B is one of A, some switches later. */
		if
		:: entry = ENTRY(A, LEAF, flushes_begun)
		:: flushes_begun -> entry = ENTRY(B, LEAF, flushes_begun)
#ifndef ICACHE
		:: entry = ENTRY(A, TABLE, flushes_begun)
		:: flushes_begun -> entry = ENTRY(B, TABLE, flushes_begun)
#endif
		fi;
		flushes_begun++;
		new_pte[h] = entry;
#if WRONG == ASID_READ_EARLY
		request_asid[h] = asid_of[MM]
#endif
	};
	/* Every policy, and the kernel's own code, needs A before it reads the ASID. */
	d_step {
#if WRONG != NO_BARRIER_A
		smp_mb(h);
#endif
#if WRONG != ASID_READ_EARLY
		request_asid[h] = asid_of[MM];
#endif
		was_lazy = lazy;
		in_flight = in_flight + lazy;
		deferred = lazy * (ALL_HARTS - BIT(h))
	};
	defer_flush(h);
	d_step {
		unanswered[h] = ALL_HARTS - BIT(h) - deferred;
		if
		:: unanswered[h] -> smp_mb(h)
		/* sfence.vma orders the hart's own stores. */
		:: else -> drain_pte(h); drain_stale(h)
		fi;
		request[h] = entry;
		deferred = 0;
		fence(h, request_asid[h], COVER(entry));
		interrupts_off[h] = (WRONG == WAITS_MASKED)
	};
	d_step {
		!unanswered[h];
		freed = freed | entry;
		in_flight = in_flight - was_lazy;
		interrupts_off[h] = false;
		was_lazy = false;
		request[h] = 0;
		request_asid[h] = 0;
		entry = 0
	}
}

inline start_tracking(h)
{
	using[h] = NOTHING;
	tracked[h] = true;
	release(h);
	new_running[h] = NOTHING;
	bucket = EMPTY;
	satp_written(h, active_mm[h]);
	HOLDER(h, 1 - bucket) = 0
}

inline stop_tracking(h)
{
	d_step {
		tracked[h] = false;
		new_running[h] = ANY;
		new_held[h] = ANY;
		HOLDER(h, 0) = 1;
		HOLDER(h, 1) = 1;
		bucket = EMPTY
	};
#if WRONG != NO_BARRIER_STOP
	d_step { smp_mb(h) };
#endif
#if WRONG != LOST_AT_HOTPLUG
	d_step { flush_everything(h) };
#endif
#if defined(PARKER) && WRONG != LEFT_PARKED
	d_step { unpark(h) };
	d_step { drain_satp(h) }
#endif
}

proctype hart(byte me; byte flushes; byte switches; byte bucket)
{
	byte next, asid, deferred, seen;
	short entry;
	bool was_lazy;

end:	do
	:: switch_mm(me)
	:: d_step { switches && using[me] != NOTHING; SPEND(switches); go_idle(me) }
	:: flush(me)
#ifdef POLICY_CHANGES
	/* Telling the writer of the policy that the hart is done is a release. */
	:: d_step { to_start & BIT(me); start_tracking(me) };
		d_step { release(me); to_start = to_start & ~BIT(me) }
	:: to_stop & BIT(me) -> stop_tracking(me);
		d_step { release(me); to_stop = to_stop & ~BIT(me) }
	:: d_step {
		to_flush & BIT(me);
#if WRONG != DEFERRED_DROPPED
		flush_everything(me);
#endif
		to_flush = to_flush & ~BIT(me)
	   }
#endif
#ifdef PARKER
	:: me == PARKER && tracked[me] && using[me] == NOTHING && !saved_satp[me] -> park(me)
#endif
#ifdef UNPLUGGED
	:: me == UNPLUGGED && tracked[me] -> stop_tracking(me)
	:: d_step { me == UNPLUGGED && !tracked[me]; start_tracking(me) }
#endif
	od
}

#ifdef POLICY_CHANGES
/* Each hart in turn, as the hotplug threads do it. */
inline on_each_hart(waiting)
{
	waiting = BIT(0);
	d_step { !waiting; waiting = BIT(1) };
	d_step { !waiting; waiting = BIT(2) };
	!waiting
}

proctype policy()
{
	byte changes = POLICY_CHANGES;

end:	do
	:: d_step { changes && lazy; SPEND(changes); lazy = false };
		!in_flight;
		on_each_hart(to_flush);
		d_step { stale[1] = 0; stale[2] = 0 }
	/* With profile=on the harts are still tracked. Unloading stops that. */
	:: changes && !lazy && tracked[0] -> on_each_hart(to_stop)
	:: changes && !lazy && !tracked[0] -> on_each_hart(to_start)
	:: d_step { changes && !lazy && tracked[0]; SPEND(changes); lazy = true }
	od
}
#endif

#ifdef ROLLOVERS
proctype other_processes()
{
end:	do
	:: d_step { roll_over() }
	od
}
#endif

#define CAN_USE(h)	(IN_USE(h) & freed & ENTRIES_OF(using[h]) & ~TABLES)
#define CAN_WALK(h)	(IN_USE(h) & freed & TABLES)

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
	TLB(h, A) = ENTRIES_OF(A);
	TLB(h, B) = TLB(h, B) | ENTRIES_OF(B);
	satp[h] = SATP(mm, mm);
	active_mm[h] = mm;
	held[h] = mm;
	running[h] = user;
	using[h] = user;
	holders[BUCKET(A)] = holders[BUCKET(A)] | (mm == A) << h;
	run hart(h, FLUSHES(h), SWITCHES(h), (mm == A -> BUCKET(A) : EMPTY))
}

init
{
	atomic {
		asid_of[A] = A;
		asid_of[B] = B;
		boot(1, A, A);
#ifdef ROLLOVERS
		boot(0, NOTHING, NOTHING);
		boot(2, NOTHING, NOTHING);
		run other_processes();
#else
		boot(0, A, A);
		boot(2, A, NOTHING);
#endif
		run hardware();
		run monitor();
#ifdef POLICY_CHANGES
		run policy()
#endif
	}
}
