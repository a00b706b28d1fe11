// SPDX-License-Identifier: GPL-2.0-only

#include <endian.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "hart.h"
#include "walk.h"

struct hart harts[MAX_HARTS];
unsigned int nr_harts;

static const char * const names[NR_REGS] = {
	"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "fp", "s1", "a0", "a1", "a2", "a3",
	"a4", "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11",
	"t3", "t4", "t5", "t6", "pc", "priv", "satp", "stvec", "sscratch", "sstatus", "sepc",
	"scause", "stval", "mtvec", "mcause",
};

static struct qemu_register *find_register(const struct glib_array *all, const char *name)
{
	const struct qemu_named_register *each = all->data;

	for (unsigned int i = 0; i < all->len; i++)
		if (!strcmp(each[i].name, name))
			return each[i].handle;
	errx(EXIT_FAILURE, "the TLB plugin needs RISC-V harts, and finds no register %s", name);
}

void hart_start(unsigned int id)
{
	struct glib_array *all = qemu_plugin_get_registers();

	if (id >= MAX_HARTS)
		errx(EXIT_FAILURE, "the TLB plugin follows at most %d harts", MAX_HARTS);
	harts[id].id = id;
	harts[id].value = g_byte_array_new();
	for (int reg = 0; reg < NR_REGS; reg++)
		harts[id].registers[reg] = find_register(all, names[reg]);
	g_array_free(all, true);
	__atomic_fetch_add(&nr_harts, 1, __ATOMIC_RELAXED);
}

uint64_t hart_read(struct hart *hart, enum reg reg)
{
	uint64_t value;

	hart->value->len = 0;
	if (qemu_plugin_read_register(hart->registers[reg], hart->value) != sizeof(value))
		errx(EXIT_FAILURE, "the TLB plugin cannot read 64 bits from %s", names[reg]);
	memcpy(&value, hart->value->data, sizeof(value));
	return le64toh(value);
}

/* Within a block QEMU leaves pc at its start, and no block goes on into another page. */
uint64_t hart_pc(struct hart *hart, unsigned int offset)
{
	return (hart_read(hart, REG_PC) & -PAGE_SIZE) + offset;
}
