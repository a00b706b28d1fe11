/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The machine under lazy.pml: three harts with store buffers, TLBs and remote fences.
 */

#define HARTS		3
#define BIT(n)		(1 << (n))
#define ALL_HARTS	(BIT(HARTS) - 1)

/* The address spaces, and what else a hart may publish in place of one. */
#define NOTHING		0
#define A		1
#define B		2
#define ANY		3

/* At first each address space has the ASID of its own number. */
#define ASIDS		4
#define SATP(mm, asid)	((mm) | (asid) << 2)
#define MM_IN(satp)	((satp) & 3)

/*
 * Each flush changes a page-table entry of its own, so a set of entries is a
 * bit mask, and stands for the values they had before the change. Each
 * address space has three leaves, and three entries that point to tables.
 */
#define MAX_FLUSHES	3
#define LEAF		0
#define TABLE		3
#define ENTRY(mm, kind, n)	BIT(((mm) - 1) * 6 + (kind) + (n))
#define ENTRIES_OF(mms)	(((mms) & A) * 63 | ((mms) & B) / B * 63 << 6)
#define ALL_ENTRIES	ENTRIES_OF(A | B)
#define TABLES		(7 << TABLE | 7 << (6 + TABLE))
#define SPACE_OF(entry)	((entry) & ENTRIES_OF(A) -> A : B)

/* Shared memory, as every other hart sees it. The last two are masks of harts. */
byte running[HARTS], held[HARTS];
byte holders[2], stale[ASIDS];
short mapped = ALL_ENTRIES;

/* Which tables the hart's walker is reading, and what it has cached under each ASID. */
byte satp[HARTS];
short tlb[HARTS * ASIDS];

#ifdef ICACHE
#define TLB(h, asid)	tlb[(h) * ASIDS]	/* it goes by physical address */
#else
#define TLB(h, asid)	tlb[(h) * ASIDS + (asid)]
#endif
#define IN_USE(h)	TLB(h, satp[h] >> 2)

/*
 * A store waits in a buffer for its location, and the buffers drain in any
 * order: a store may pass a store, and a load a store. A second store to a
 * location replaces the first, unless that has drained. No hart loads a word
 * that it has buffered, so there is nothing to forward.
 *
 * So does an atomic operation that returns nothing, and a write to satp: CSR writes are
 * not ordered with stores.
 */
#define EMPTY		255
byte new_running[HARTS] = EMPTY, new_held[HARTS] = EMPTY, new_satp[HARTS] = EMPTY;
byte new_holder[HARTS * 2] = EMPTY;	/* by hart and bucket: its bit */
byte new_stale[HARTS];			/* harts to add, under the sender's ASID */
short new_pte[HARTS];

bool interrupts_off[HARTS];
/* By sender: the entry to fence, its ASID, and the harts that have yet to. */
short request[HARTS];
byte request_asid[HARTS], unanswered[HARTS];

/*
 * A hart may fill its TLB from satp at any time, and keeps an entry until a
 * fence covers it. Nothing in the protocol reads a TLB, and a fuller one can
 * only break more assertions. So one schedule stands for all: fill everything
 * as early as possible, which is after each fence and each change of satp.
 */
inline fill(h)
{
#ifdef ICACHE
	IN_USE(h) = IN_USE(h) | mapped
#else
	IN_USE(h) = IN_USE(h) | (mapped & ENTRIES_OF(MM_IN(satp[h])))
#endif
}

/* A macro: spin cannot parse these expressions as the arguments of an inline. */
#define fence(h, asid, entries)	TLB(h, asid) = TLB(h, asid) & ~(entries); fill(h)

inline flush_everything(h)
{
	TLB(h, 1) = 0;
	TLB(h, 2) = 0;
	TLB(h, 3) = 0;
	fill(h)
}

#ifdef ICACHE
#define COVER(entry)	ALL_ENTRIES
#else
/* A fence by address covers that leaf only; a table needs a full flush of the ASID. */
#define COVER(entry)	((entry) & TABLES -> ALL_ENTRIES : (entry))
#endif

inline drain(buffer, word)
{
	word = (buffer == EMPTY -> word : buffer);
	buffer = EMPTY
}

#define drain_holder(h, bucket) \
	holders[bucket] = (new_holder[(h) * 2 + bucket] == EMPTY -> holders[bucket] : \
			   holders[bucket] & ~BIT(h) | new_holder[(h) * 2 + bucket] << (h)); \
	new_holder[(h) * 2 + bucket] = EMPTY

inline drain_stale(h)
{
	stale[request_asid[h]] = stale[request_asid[h]] | new_stale[h];
	new_stale[h] = 0
}

inline drain_pte(h)
{
	mapped = mapped & ~new_pte[h];
	new_pte[h] = 0
}

inline drain_satp(h)
{
	drain(new_satp[h], satp[h]);
	fill(h)
}

/* fence rw,rw. It does not order a CSR write. */
inline smp_mb(h)
{
	drain(new_running[h], running[h]);
	drain(new_held[h], held[h]);
	drain_holder(h, 0);
	drain_holder(h, 1);
	drain_stale(h);
	drain_pte(h)
}

/*
 * fence ow,ow, and the ordering half of a store-release. Draining also orders
 * later loads, which these do not. That hides nothing as long as a full
 * barrier comes before the hart's next load of a shared word.
 */
inline wmb(h)
{
	smp_mb(h);
	drain_satp(h)
}

inline release(h)
{
	smp_mb(h)
}

/* Firmware answers at any time; an IPI waits until interrupts are on. */
#ifdef IPI
#define LISTENING(h)	(!interrupts_off[h])
#else
#define LISTENING(h)	true
#endif

#define ANSWER(h, sender) \
	d_step { \
		(unanswered[sender] & BIT(h)) && LISTENING(h); \
		fence(h, request_asid[sender], COVER(request[sender])); \
		unanswered[sender] = unanswered[sender] & ~BIT(h) \
	}

#define STEPS_OF(h) \
	:: d_step { new_running[h] != EMPTY; drain(new_running[h], running[h]) } \
	:: d_step { new_held[h] != EMPTY; drain(new_held[h], held[h]) } \
	:: d_step { new_holder[h * 2] != EMPTY; drain_holder(h, 0) } \
	:: d_step { new_holder[h * 2 + 1] != EMPTY; drain_holder(h, 1) } \
	:: d_step { new_stale[h]; drain_stale(h) } \
	:: d_step { new_satp[h] != EMPTY; drain_satp(h) } \
	:: d_step { new_pte[h]; drain_pte(h) } \
	:: ANSWER(h, (h + 1) % HARTS) \
	:: ANSWER(h, (h + 2) % HARTS)

proctype hardware()
{
end:	do
	STEPS_OF(0)
	STEPS_OF(1)
	STEPS_OF(2)
	od
}
