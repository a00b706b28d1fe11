// SPDX-License-Identifier: GPL-2.0-only
/*
 * The operands of the fences that rvtlb really executes, which QEMU ignores.
 *
 * A kprobe cannot sit on a fence. So each fence in the loaded module becomes a
 * nop with a kprobe on it, whose handler decodes the instruction that was there,
 * notes the registers that it names, and flushes everything in its place. rvtlb
 * has to be in "stock" for spy_start() and spy_stop(), and unloaded afterwards.
 */

#include <linux/cpu.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <asm/tlbflush.h>

#include "base/symbols.h"
#include "spy.h"

#define OPERAND_BITS	GENMASK(24, 15)
#define OP_SFENCE	0x12000073
#define OP_SINVAL	0x16000073
#define OP_W_INVAL	0x18000073
#define OP_INVAL_IR	0x18100073
#define OP_NOP		0x00000013

#ifdef for_each_mod_mem_type
#define text_base(module)	((module)->mem[MOD_TEXT].base)
#define text_size(module)	((module)->mem[MOD_TEXT].size)
#else
#define text_base(module)	((module)->core_layout.base)
#define text_size(module)	((module)->core_layout.text_size)
#endif

static struct site {
	struct kprobe probe;
	u32 insn;
} sites[400];
static int nr_sites;

static struct mm_struct *subject;
static DEFINE_PER_CPU(char [256], seen);

static bool is_fence(u32 insn)
{
	return (insn & ~OPERAND_BITS) == OP_SFENCE || (insn & ~OPERAND_BITS) == OP_SINVAL ||
	       insn == OP_W_INVAL || insn == OP_INVAL_IR;
}

/* pt_regs has x1 to x31 in order. The subject's ASID reads as "mm". */
static void name_operand(char *text, size_t size, struct pt_regs *regs, unsigned int reg, long asid)
{
	unsigned long value = ((unsigned long *)regs)[reg];

	if (!reg || value == asid)
		strscpy(text, reg ? "mm" : "x0", size);
	else
		snprintf(text, size, "%lx", value);
}

static int on_fence(struct kprobe *probe, struct pt_regs *regs)
{
	u32 insn = container_of(probe, struct site, probe)->insn;
	struct mm_struct *mm = READ_ONCE(subject);
	char *log = *this_cpu_ptr(&seen);
	char addr[20], asid[20], text[60];

	local_flush_tlb_all();
	if (!mm)
		return 0;

	name_operand(addr, sizeof(addr), regs, insn >> 15 & 31, -1);
	name_operand(asid, sizeof(asid), regs, insn >> 20 & 31,
		     atomic_long_read(&mm->context.id) % BIT(SATP_ASID_BITS));
	if (insn == OP_W_INVAL || insn == OP_INVAL_IR)
		strscpy(text, insn == OP_W_INVAL ? "w.inval;" : "inval.ir;", sizeof(text));
	else
		snprintf(text, sizeof(text), "%s:%s,%s;",
			 (insn & ~OPERAND_BITS) == OP_SFENCE ? "sfence" : "sinval", addr, asid);
	strlcat(log, text, sizeof(seen));
	return 0;
}

static int replace_with_probe(void *addr, u32 insn)
{
	int (*patch)(void *at, void *insn, size_t len);
	struct mutex *lock = (void *)rvtlb_symbol("text_mutex");
	struct site *site = &sites[nr_sites];
	u32 nop = OP_NOP;
	int err;

	if (nr_sites == ARRAY_SIZE(sites))
		return -ENOSPC;

	patch = (void *)rvtlb_symbol("patch_text_nosync");
	/* Without CONFIG_KALLSYMS_ALL there is no finding it. Nothing else patches meanwhile. */
	if (lock)
		mutex_lock(lock);
	err = patch(addr, &nop, sizeof(nop));
	if (lock)
		mutex_unlock(lock);

	*site = (struct site) { .probe = { .addr = addr, .pre_handler = on_fence }, .insn = insn };
	err = err ?: register_kprobe(&site->probe);
	nr_sites += !err;
	return err;
}

int spy_start(void)
{
	typeof(find_module) *find = (void *)rvtlb_symbol("find_module");
	/* It takes no kprobe, and so keeps its fence. */
	struct rvtlb_extent exempt = rvtlb_function("run_noted_fences");
	struct module *rvtlb;
	u16 *at;

	rcu_read_lock();
	rvtlb = find("rvtlb");
	rcu_read_unlock();

	for (at = text_base(rvtlb); (void *)(at + 2) <= text_base(rvtlb) + text_size(rvtlb); at++) {
		u32 insn = at[0] | (u32)at[1] << 16;
		int err = 0;

		if (is_fence(insn) && !rvtlb_extent_has(exempt, (unsigned long)at))
			err = replace_with_probe(at, insn);
		if (err)
			return err;
	}
	return nr_sites ? 0 : -ENOENT;
}

int spy_stop(void)
{
	static struct kprobe *probes[ARRAY_SIZE(sites)];
	int i;

	for (i = 0; i < nr_sites; i++)
		probes[i] = &sites[i].probe;
	unregister_kprobes(probes, nr_sites);
	nr_sites = 0;
	return 0;
}

/* Start afresh with @mm as the subject, or with NULL stop. */
void spy_record(struct mm_struct *mm)
{
	int cpu;

	if (mm)
		for_each_possible_cpu(cpu)
			per_cpu(seen, cpu)[0] = '\0';
	WRITE_ONCE(subject, mm);
	/* The handlers on other harts must see it before our flush gets to them. */
	smp_mb();
}

int spy_report(char *text, size_t size)
{
	int cpu, len = 0;

	for_each_possible_cpu(cpu)
		len += scnprintf(text + len, size - len, " fences%d=%s", cpu, per_cpu(seen, cpu));
	return len + scnprintf(text + len, size - len, "\n");
}
