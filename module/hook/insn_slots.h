/* SPDX-License-Identifier: GPL-2.0-only */
/* The slot in which a kprobe would single-step its instruction. */
#ifndef RVTLB_INSN_SLOTS_H
#define RVTLB_INSN_SLOTS_H

#include <linux/kprobes.h>

#ifdef CONFIG_KPROBES
/**
 * rvtlb_free_insn_slots() - give back the slots that the kernel has left to some kprobes
 * @probes: kprobes that are not registered any more, or never were
 * @count: of @probes
 *
 * Context: It sleeps.
 */
void rvtlb_free_insn_slots(struct kprobe **probes, int count);

/* Whether so many could not be given back that no more kprobes are to be placed. */
bool rvtlb_insn_slots_run_low(void);
#else
static inline bool rvtlb_insn_slots_run_low(void) { return false; }
static inline void rvtlb_free_insn_slots(struct kprobe **probes, int count) { }
#endif

#endif
