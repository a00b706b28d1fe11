/* SPDX-License-Identifier: GPL-2.0-only */
/* A hart as the plugin sees it. Only its own thread calls these, or writes to it. */
#ifndef PLUGIN_HART_H
#define PLUGIN_HART_H

#include "marks.h"
#include "qemu.h"

enum mode { USER_MODE, SUPERVISOR_MODE, MACHINE_MODE = 3 };

/* After the 32 integer registers. */
enum reg {
	REG_TP = 4, REG_A2 = 12, REG_A7 = 17,
	REG_PC = 32, REG_PRIV, REG_SATP, REG_STVEC, REG_SSCRATCH, REG_SSTATUS, REG_SEPC,
	REG_SCAUSE, REG_STVAL, REG_MTVEC, REG_MCAUSE, NR_REGS
};

struct __attribute__((aligned(64))) hart {
	unsigned int id;
	uint64_t satp;		/* with an ASID of 0 if the harts are to have none */
	struct counts counts;
	struct qemu_register *registers[NR_REGS];
	struct glib_array *value;
};

extern struct hart harts[MAX_HARTS];
extern unsigned int nr_harts;

void hart_start(unsigned int id);
uint64_t hart_read(struct hart *hart, enum reg reg);

/* Of the instruction at @offset in the page that is being executed. */
uint64_t hart_pc(struct hart *hart, unsigned int offset);

#endif
