// SPDX-License-Identifier: GPL-2.0-only

#include "due.h"
#include "events.h"
#include "icache.h"
#include "judge.h"
#include "meter.h"
#include "options.h"
#include "report.h"

#define SSTATUS_SPP		0x100

#define CAUSE_USER_ECALL	8
#define CAUSE_FETCH_PAGE_FAULT	12
#define CAUSE_LOAD_PAGE_FAULT	13
#define CAUSE_STORE_PAGE_FAULT	15

#define NR_CODE_PAGES		256

/* How far a hart has come. */
static struct __attribute__((aligned(64))) progress {
	enum mode mode;
	bool waited, wrote_csr;	/* either ends a block */
	uint64_t pc;		/* of the last block */
	uint64_t vectors[MACHINE_MODE + 1];
	uint64_t generation;	/* of the code pages that still hold */
	struct code_page {
		uint64_t key, addr, generation;
	} code[NR_CODE_PAGES];
} progresses[MAX_HARTS];

static inline void access_memory(struct hart *hart, uint64_t addr, enum access access, bool user,
				 unsigned int offset)
{
	if (!satp_translates(hart->satp))
		return;
	hart->counts.accesses++;
	if (is_judge())
		judge_access(hart, addr, access, user, offset);
	else
		meter_access(hart, addr, user);
}

void on_load(unsigned int id, uint32_t unused, uint64_t addr, void *data)
{
	union insn insn = { data };

	access_memory(&harts[id], addr, LOAD, insn.user, insn.offset);
}

void on_store(unsigned int id, uint32_t unused, uint64_t addr, void *data)
{
	union insn insn = { data };

	access_memory(&harts[id], addr, STORE, insn.user, insn.offset);
}

void on_wide_store(unsigned int id, uint32_t unused, uint64_t addr, void *data)
{
	union insn insn = { data };

	if (!satp_translates(harts[id].satp))
		return;
	harts[id].counts.accesses++;
	judge_wide_store(&harts[id], addr, insn.offset);
}

static void take_page_fault(struct hart *hart, enum access access)
{
	bool user = !(hart_read(hart, REG_SSTATUS) & SSTATUS_SPP);
	uint64_t addr = hart_read(hart, REG_STVAL);

	hart->counts.accesses++;
	if (is_judge())
		judge_fault(hart, addr, access, user, hart_read(hart, REG_SEPC));
	else
		meter_access(hart, addr, user);
}

static void take_trap(struct hart *hart, enum mode mode)
{
	int64_t cause = (int64_t)hart_read(hart, mode == MACHINE_MODE ? REG_MCAUSE : REG_SCAUSE);

	hart->counts.interrupts += cause < 0;
	if (mode == MACHINE_MODE || !satp_translates(hart->satp))
		return;
	if (cause == CAUSE_FETCH_PAGE_FAULT)
		take_page_fault(hart, FETCH);
	else if (cause == CAUSE_LOAD_PAGE_FAULT)
		take_page_fault(hart, LOAD);
	else if (cause == CAUSE_STORE_PAGE_FAULT)
		take_page_fault(hart, STORE);
	else if (cause == CAUSE_USER_ECALL && is_judge())
		system_call_begins(hart);
}

static void read_csrs(struct hart *hart, struct progress *progress)
{
	uint64_t ignored = options.asids ? 0 : ASID_MASK << SATP_ASID_SHIFT;

	progress->vectors[SUPERVISOR_MODE] = hart_read(hart, REG_STVEC) & ~3UL;
	progress->vectors[MACHINE_MODE] = hart_read(hart, REG_MTVEC) & ~3UL;
	progress->generation++;
	hart->satp = hart_read(hart, REG_SATP) & ~ignored;
	if (is_judge())
		judge_satp(hart);
}

/* No instruction has run since the last block, in @progress->mode, came to its end. */
static __attribute__((noinline)) void move_on(struct hart *hart, struct progress *progress,
					      enum mode mode)
{
	if (progress->wrote_csr)
		read_csrs(hart, progress);
	if (is_judge() && satp_translates(hart->satp)) {
		if (progress->waited || progress->mode == USER_MODE)
			judge_tables(hart, progress->pc);
		if (mode == USER_MODE)
			changes_fall_due(hart);
	}
	progress->mode = mode;
	progress->waited = false;
	progress->wrote_csr = false;
}

/* To read a register is slow, so a page's address is kept until the next fence. */
static inline uint64_t address_of(struct hart *hart, struct progress *progress, union block block)
{
	uint64_t page = block.host_addr / PAGE_SIZE, key = page << 2 | block.mode;
	struct code_page *code = &progress->code[page % NR_CODE_PAGES];

	if (code->key != key || code->generation != progress->generation)
		*code = (struct code_page) { key, hart_pc(hart, 0), progress->generation };
	return code->addr + block.host_addr % PAGE_SIZE;
}

void on_block(unsigned int id, void *data)
{
	struct progress *progress = &progresses[id];
	struct hart *hart = &harts[id];
	union block block = { data };

	if (block.mode != progress->mode || progress->waited || progress->wrote_csr)
		move_on(hart, progress, block.mode);
	progress->pc = address_of(hart, progress, block);
	if (block.mode != USER_MODE && progress->pc == progress->vectors[block.mode])
		take_trap(hart, block.mode);

	hart->counts.instructions += block.nr_insns;
	if (block.mode == MACHINE_MODE)
		hart->counts.in_firmware += block.nr_insns;
	else
		access_memory(hart, progress->pc, FETCH, block.mode == USER_MODE,
			      progress->pc % PAGE_SIZE);
	if (block.mode == USER_MODE && is_judge())
		icache_fetch(hart, (void *)(uintptr_t)block.host_addr, progress->pc);
}

void on_csr_write(unsigned int id, void *unused)
{
	progresses[id].wrote_csr = true;
}

void on_wfi(unsigned int id, void *unused)
{
	progresses[id].waited = true;
}

void on_fence(unsigned int id, void *data)
{
	struct hart *hart = &harts[id];
	union insn insn = { data };
	bool sinval = (insn.bits & ~(RS1_MASK | RS2_MASK)) == INSN_SINVAL_VMA;
	uint64_t pc = (progresses[id].pc & -PAGE_SIZE) + insn.offset;
	struct fence fence = {
		.by_address = rs1(insn.bits), .addr = hart_read(hart, rs1(insn.bits)),
		.by_asid = rs2(insn.bits), .asid = hart_read(hart, rs2(insn.bits)),
	};

	hart->counts.fences++;
	progresses[id].generation++;
	note_fence(hart, sinval ? "sinval.vma" : "sfence.vma", &fence, pc);
	if (is_judge() && fence.asid > ASID_MASK)
		report_reserved_bits(hart, fence.asid, pc);

	fence.asid &= options.asids ? ASID_MASK : 0;
	if (!is_judge())
		meter_fence(hart, &fence);
	else if (sinval)
		judge_sinval(hart, &fence);
	else
		judge_sfence(hart, &fence);
}

void on_atomic(unsigned int id, void *unused)
{
	harts[id].counts.module_atomics += is_in_module(progresses[id].pc);
}

void on_fence_i(unsigned int id, void *unused)
{
	icache_fence(&harts[id]);
}

void on_bracket(unsigned int id, void *data)
{
	union insn insn = { data };

	if (insn.bits == INSN_SFENCE_W_INVAL)
		judge_open_bracket(&harts[id]);
	else
		judge_close_bracket(&harts[id]);
}

/* The guest's page, if it could have written there itself. */
static struct answer *answer_at(struct hart *hart, uint64_t addr, bool user)
{
	const struct step *leaf;
	struct walk walk;

	if (addr % PAGE_SIZE || !satp_translates(hart->satp))
		return NULL;
	leaf = walk_tables(&walk, hart->satp, addr);
	return leaf && leaf_permits(leaf, STORE, user) ? ram_at(leaf_translate(leaf, addr)) : NULL;
}

void on_mark(unsigned int id, void *data)
{
	union insn insn = { data };
	struct answer *answer = answer_at(&harts[id], hart_read(&harts[id], rs1(insn.bits)),
					  insn.user);

	if (!answer)
		return;
	answer->nr_harts = nr_harts;
	answer->this_hart = id;
	answer->entries = options.entries;
	answer->asids = options.asids;
	for (unsigned int each = 0; each < nr_harts; each++)
		answer->harts[each] = harts[each].counts;
	if (insn.bits >> 20 == MARK_REPORT)
		report_take(answer->report);
	if (insn.bits >> 20 == MARK_FORGET && !is_judge())
		meter_fence(&harts[id], &(struct fence) { });
}
