/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The roles of the harts in lazy.pml.
 *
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
#define COLLISION		9
#define ROLLOVER		10

#if SCENARIO == ONE_SENDER
/* Deferred flushes pile up, and later senders find them there. */
#define FLUSHES(h)		BY_HART(h, 3, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#elif SCENARIO == TWO_SENDERS
/* A sender relies on a deferred flush that another sender has only just recorded. */
#define FLUSHES(h)		BY_HART(h, 1, 0, 1)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#elif SCENARIO == TWO_SWITCHERS
#define FLUSHES(h)		BY_HART(h, 1, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 2)
#elif SCENARIO == POLICY
#define FLUSHES(h)		BY_HART(h, 2, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define POLICY_CHANGES		FOREVER
#elif SCENARIO == HOTPLUG
/* Tracking of hart 1 stops and starts at any time, with senders in flight. */
#define FLUSHES(h)		BY_HART(h, 2, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define UNPLUGGED		1
#elif SCENARIO == CROSSFIRE
/* Senders interrupt each other, and switch, while lazy is left. */
#define FLUSHES(h)		BY_HART(h, 1, 1, 0)
#define SWITCHES(h)		BY_HART(h, 1, 1, 0)
#define POLICY_CHANGES		1
#define IPI
#elif SCENARIO == PARKING
/* An idle hart parks at will, while lazy is left and entered. */
#define FLUSHES(h)		BY_HART(h, 1, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define POLICY_CHANGES		FOREVER
#define PARKER			1
#elif SCENARIO == CODE
/* Two senders change code. */
#define FLUSHES(h)		BY_HART(h, 1, 0, 1)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define PARKER			1
#define ICACHE
#elif SCENARIO == COLLISION
/* Both address spaces have one bucket. */
#define FLUSHES(h)		BY_HART(h, 2, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define PARKER			1
#define BUCKET(mm)		0
#elif SCENARIO == ROLLOVER
/* Only hart 1 holds an address space, so the other may lose its ASID, and later get that one's. */
#define FLUSHES(h)		BY_HART(h, 1, 0, 0)
#define SWITCHES(h)		BY_HART(h, 0, FOREVER, 0)
#define PARKER			1
#define ROLLOVERS
#else
#error "SCENARIO names no scenario"
#endif

#ifndef BUCKET
#define BUCKET(mm)		((mm) - 1)
#endif
