/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a hart does, as QEMU calls it in while it runs. Each event goes on to the
 * judge or to the meter.
 *
 * QEMU translates a block for one privilege mode, but runs it at any address that
 * its page has. So a callback's data holds no virtual address, only an offset. It
 * points at nothing either, since a guest can have blocks translated without end.
 */
#ifndef PLUGIN_EVENTS_H
#define PLUGIN_EVENTS_H

#include "hart.h"

#define INSN_WFI		0x10500073
#define INSN_SFENCE_VMA		0x12000073
#define INSN_SINVAL_VMA		0x16000073
#define INSN_SFENCE_W_INVAL	0x18000073
#define INSN_SFENCE_INVAL_IR	0x18100073
#define INSN_FENCE_I		0x0000100f
#define FENCE_I_MASK		0x0000707f
#define INSN_SLTI_X0		0x00002013
#define RS1_MASK		0x000f8000
#define RS2_MASK		0x01f00000

union block {
	void *data;
	struct {
		uint64_t host_addr : 50;
		uint64_t nr_insns : 12;
		uint64_t mode : 2;
	};
};

union insn {
	void *data;
	struct {
		uint32_t bits;
		uint16_t offset;
		bool user;
	};
};

static inline enum reg rs1(uint32_t bits)
{
	return (bits & RS1_MASK) >> 15;
}

static inline enum reg rs2(uint32_t bits)
{
	return (bits & RS2_MASK) >> 20;
}

/* Before a block, with a union block. */
qemu_on_execution on_block;

/* Before an instruction, with a union insn. */
qemu_on_execution on_csr_write, on_wfi, on_fence, on_fence_i, on_atomic, on_bracket, on_mark;

/* After an access that has not faulted, with a union insn. The last is for the judge alone. */
qemu_on_access on_load, on_store, on_wide_store;

#endif
