/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The protocol of module/lazy/eqs.h. Two senders each change one mapping of the kernel's, while a
 * hart goes in and out of an extended quiescent state (EQS), and the knob may be turned off. A
 * sender's stores wait in a buffer until a barrier, and the hart's TLB fills at any time.
 */

#define NONE			0
#define NO_BARRIER_A		1
#define NO_BARRIER_B		2
#define NO_SECOND_LOOK		3
#define NO_FENCE_ON_WAKING	4
#define LOOKS_BEFORE_LEAVING	5
#define INTERRUPT_UNSEEN	6
#define TABLE_DEFERRED		7
#define LOST_AT_UNHOOKING	8

bool changed[2], buffered[2];	/* each sender's PTE, in memory and in its buffer */
bool note, note_buffered[2];
bool old_entry[2];		/* in the hart's TLB */
bool freed[2], frees_table[2];	/* the flush has returned */
bool watching = true, in_kernel = true;
bool defers = true, hooked = true;
byte senders;			/* that have preemption off */
bool ipi;

inline mb(me)
{
	atomic {
		changed[me] = changed[me] || buffered[me];
		note = note || note_buffered[me];
		buffered[me] = false;
		note_buffered[me] = false
	}
}

inline sfence()
{
	atomic { old_entry[0] = false; old_entry[1] = false }
}

inline run_noted_fences()
{
	if
	:: atomic { note -> note = false }; sfence()
	:: else
	fi
}

/* The hook on ct_kernel_enter_state(). */
inline leave_eqs(seen)
{
#if WRONG == LOOKS_BEFORE_LEAVING
	run_noted_fences();
	watching = true;
#else
	watching = true;
	if
	:: hooked && seen && WRONG != NO_FENCE_ON_WAKING -> run_noted_fences()
	:: else
	fi;
#endif
	in_kernel = true
}

inline enter_eqs()
{
	in_kernel = false;
	watching = false
}

active [2] proctype sender()
{
	bool deferred, allowed;

	if
	:: frees_table[_pid] = true
	:: skip
	fi;
	buffered[_pid] = true;
	atomic { senders++; allowed = defers && (!frees_table[_pid] || WRONG == TABLE_DEFERRED) };
#if WRONG != NO_BARRIER_A
	mb(_pid);
#endif
	if
	:: allowed && !watching ->
		if
		:: !note -> note_buffered[_pid] = true
		:: else
		fi;
#if WRONG == NO_BARRIER_A
		atomic { note = note || note_buffered[_pid]; note_buffered[_pid] = false };
#elif WRONG != NO_BARRIER_B
		mb(_pid);
#endif
		deferred = !watching || WRONG == NO_SECOND_LOOK
	:: else
	fi;
	mb(_pid);
	if
	:: !deferred -> sfence()	/* by the firmware */
	:: else
	fi;
	atomic { freed[_pid] = true; senders-- }
}

active proctype hart()
{
end:	do
	:: atomic { ipi && in_kernel -> ipi = false; run_noted_fences() }
	:: enter_eqs();
		do
		:: leave_eqs(WRONG != INTERRUPT_UNSEEN); enter_eqs()	/* an interrupt, as when it polls */
		:: break
		od;
		leave_eqs(true)
	od
}

active proctype knob()
{
	defers = false;
	senders == 0;
#if WRONG != LOST_AT_UNHOOKING
	ipi = true;
end:	!ipi;
#endif
	hooked = false
}

/* A leaf is used only by the kernel's code. A table may be walked at any time. */
#define stale_leaf	(in_kernel && (old_entry[0] && freed[0] || old_entry[1] && freed[1]))
#define freed_table	(old_entry[0] && freed[0] && frees_table[0])

active proctype memory()
{
end:	do
	:: atomic { !changed[0] -> old_entry[0] = true }
	:: atomic { !changed[1] -> old_entry[1] = true }
	:: atomic { buffered[0] -> changed[0] = true; buffered[0] = false }
	:: atomic { buffered[1] -> changed[1] = true; buffered[1] = false }
	:: atomic { note_buffered[0] -> note = true; note_buffered[0] = false }
	:: atomic { note_buffered[1] -> note = true; note_buffered[1] = false }
	:: assert(!freed_table)
	:: assert(!stale_leaf)
	od
}
