// SPDX-License-Identifier: GPL-2.0-only
/*
 * A TCG plugin that keeps the TLB which QEMU lacks: see docs/judge.md. This file
 * starts it, and asks for the events of each block as QEMU translates it.
 */

#include <endian.h>
#include <stdlib.h>
#include <unistd.h>

#include "events.h"
#include "meter.h"
#include "options.h"
#include "report.h"

#define OPCODE_MASK	0x7f
#define OPCODE_MISC_MEM	0x0f
#define OPCODE_AMO	0x2f
#define OPCODE_SYSTEM	0x73
#define FUNCT5_LR	2
#define AMO_DOUBLEWORD	0x1000	/* as for a mask of harts; RCU's per-CPU state is a word */
#define CSR_STVEC	0x105
#define CSR_SATP	0x180
#define CSR_MTVEC	0x305

FOR_QEMU const int qemu_plugin_version = QEMU_INTERFACE;

/* A translation does not say whose it is. Any hart of this thread can read the registers. */
static __thread struct hart *reader;
static uint64_t this_plugin;

static bool writes_csr(uint32_t bits, unsigned int csr)
{
	unsigned int operation = bits >> 12 & 3;	/* 1 writes; 2 and 3 set and clear bits */

	return (bits & OPCODE_MASK) == OPCODE_SYSTEM && bits >> 20 == csr &&
	       (operation == 1 || (operation && rs1(bits)));
}

/* sd, c.sd, and the atomics and sc on a doubleword. No page table is on a stack. */
static bool is_wide_store(uint32_t bits)
{
	return (bits & 0x707f) == 0x3023 || (bits & 0xe003) == 0xe000 || (bits & 0x707f) == 0x302f;
}

static qemu_on_execution *callback_for(uint32_t bits, enum mode mode)
{
	uint32_t operation = bits & ~(RS1_MASK | RS2_MASK), without_rs1 = bits & ~RS1_MASK;

	if (without_rs1 == (INSN_SLTI_X0 | MARK_COUNTS << 20) ||
	    without_rs1 == (INSN_SLTI_X0 | MARK_REPORT << 20) ||
	    without_rs1 == (INSN_SLTI_X0 | MARK_FORGET << 20))
		return mode == MACHINE_MODE ? NULL : on_mark;
	if ((bits & FENCE_I_MASK) == INSN_FENCE_I)
		return is_judge() ? on_fence_i : NULL;
	if (mode == USER_MODE)
		return NULL;
	if ((bits & OPCODE_MASK) == OPCODE_AMO && bits >> 27 != FUNCT5_LR)
		return is_judge() || !(bits & AMO_DOUBLEWORD) ? NULL : on_atomic;
	if (operation == INSN_SFENCE_VMA || operation == INSN_SINVAL_VMA)
		return on_fence;
	if (bits == INSN_SFENCE_W_INVAL || bits == INSN_SFENCE_INVAL_IR)
		return is_judge() ? on_bracket : NULL;
	if (writes_csr(bits, CSR_SATP) || writes_csr(bits, CSR_STVEC) ||
	    writes_csr(bits, CSR_MTVEC))
		return on_csr_write;
	/* In the firmware that is a hart which has been stopped, and walks nothing. */
	return bits == INSN_WFI && mode == SUPERVISOR_MODE ? on_wfi : NULL;
}

static union insn read_insn(struct qemu_insn *its, enum mode mode)
{
	union insn insn = { NULL };

	qemu_plugin_insn_data(its, &insn.bits, sizeof(insn.bits));
	insn.bits = le32toh(insn.bits);
	insn.offset = qemu_plugin_insn_vaddr(its) % PAGE_SIZE;
	insn.user = mode == USER_MODE;
	return insn;
}

static void instrument(struct qemu_insn *its, enum mode mode)
{
	union insn insn = read_insn(its, mode);
	qemu_on_execution *callback = callback_for(insn.bits, mode);
	bool wide;

	if (callback)
		qemu_plugin_register_vcpu_insn_exec_cb(its, callback, QEMU_READS_REGISTERS,
						       insn.data);
	/* To be watched, cbo.zero would go byte by byte. */
	if (mode == MACHINE_MODE || (insn.bits & OPCODE_MASK) == OPCODE_MISC_MEM)
		return;

	wide = is_judge() && !insn.user && is_wide_store(insn.bits);
	qemu_plugin_register_vcpu_mem_cb(its, on_load, QEMU_NO_REGISTERS, QEMU_LOADS, insn.data);
	qemu_plugin_register_vcpu_mem_cb(its, wide ? on_wide_store : on_store, QEMU_NO_REGISTERS,
					 QEMU_STORES, insn.data);
}

static void on_translation(uint64_t plugin, struct qemu_block *its)
{
	uint64_t mode = hart_read(reader, REG_PRIV);
	union block block = {
		.host_addr = (uintptr_t)qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(its, 0)),
		.nr_insns = qemu_plugin_tb_n_insns(its),
		.mode = mode,
	};

	/* A hypervisor's guest, whose two stages of translation we do not track. */
	if (mode > MACHINE_MODE)
		return;

	qemu_plugin_register_vcpu_tb_exec_cb(its, on_block, QEMU_READS_REGISTERS, block.data);
	for (size_t i = 0; i < block.nr_insns; i++)
		instrument(qemu_plugin_tb_get_insn(its, i), mode);
}

static void start_counting(uint64_t plugin)
{
	for (unsigned int id = 0; id < nr_harts; id++)
		on_csr_write(id, NULL);
	qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
}

/* A reset has QEMU translate everything anew. It ignores another while one is under way. */
static void on_first_mark(unsigned int id, void *data)
{
	harts[id].satp = hart_read(&harts[id], REG_SATP);
	on_mark(id, data);
	qemu_plugin_reset(this_plugin, start_counting);
}

static void look_for_a_mark(uint64_t plugin, struct qemu_block *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *its = qemu_plugin_tb_get_insn(block, i);
		union insn insn = read_insn(its, USER_MODE);

		if (callback_for(insn.bits, USER_MODE) == on_mark)
			qemu_plugin_register_vcpu_insn_exec_cb(its, on_first_mark,
							       QEMU_READS_REGISTERS, insn.data);
	}
}

static void on_start(uint64_t plugin, unsigned int id)
{
	hart_start(id);
	reader = &harts[id];
}

static void on_power_off(uint64_t plugin, void *unused)
{
	if (!report_the_rest())
		_exit(EXIT_FAILURE);
}

int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv)
{
	this_plugin = plugin;
	options_parse(argc, argv);
	ram_map(options.ram);
	if (is_judge()) {
		entries_init();
		qemu_plugin_register_atexit_cb(plugin, on_power_off, NULL);
	} else {
		meter_init(options.entries, options.ways);
	}
	qemu_plugin_register_vcpu_init_cb(plugin, on_start);
	qemu_plugin_register_vcpu_tb_trans_cb(plugin,
					      options.waits ? look_for_a_mark : on_translation);
	return 0;
}
