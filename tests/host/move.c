// SPDX-License-Identifier: GPL-2.0-only
/* The mover, on random instructions. moving.sh has chosen ones, and starts.sh the kernels' own. */

#include "ktap.h"
#include "same.h"
#include "text/decode.h"

#define KERNEL		0xffffffff80000000UL
#define FUNCTIONS	100000

/* Random bits but for these. The first kind is any instruction at all. */
static const struct kind {
	const char *name;
	uint32_t mask, bits;
	bool moves;
} kinds[] = {
	{ "any", 0, 0, true },
	{ "arithmetic", 0x57, 0x13, true },
	{ "auipc", 0x7f, 0x17, true },
	{ "auipc to a temporary", 0xe7f, 0xe17, true },
	{ "branch", 0x7f, 0x63, true },
	{ "short branch", 0xfe0000ff, 0x63, true },
	{ "j", 0xfff, 0x6f, true },
	{ "jal", 0xff, 0xef, false },
	{ "jalr", 0x70ff, 0xe7, false },
	{ "ret", ~0U, 0x8067, true },
	{ "c.j", 0xe003, 0xa001, true },
	{ "c.beqz or c.bnez", 0xc003, 0xc001, true },
	{ "c.jr ra", 0xffff, 0x8082, true },
	{ "c.jalr", 0xf0ff, 0x9082, false },
	{ "c.li to a temporary", 0xee03, 0x4e01, true },
};

static void add_random(u16 *text, size_t *size, const struct kind *kind)
{
	uint32_t insn = (random_bits() & ~kind->mask) | kind->bits;

	memcpy((char *)text + *size, &insn, sizeof(insn));
	*size += (insn & 3) == 3 ? 4 : 2;
}

static void try_random_functions(size_t cover)
{
	unsigned int taken[ARRAY_SIZE(kinds)] = { };

	for (int i = 0; i < FUNCTIONS; i++) {
		const struct kind *first = &kinds[random_below(ARRAY_SIZE(kinds))];
		struct rvtlb_code code = { .address = KERNEL + 2 * random_below(1 << 24) };
		struct rvtlb_displaced out = { .address = KERNEL - 2 * random_below(1 << 30) - 64 };
		struct rvtlb_error why;
		u16 text[16];

		code.text = text;
		add_random(text, &code.size, first);
		while (code.size < 12)
			add_random(text, &code.size, &kinds[random_below(ARRAY_SIZE(kinds))]);

		if (rvtlb_move(&out, &code, cover, &why) ||
		    rvtlb_check_branches(&code, out.displaced, &why))
			continue;
		check(out.displaced >= cover && out.displaced < cover + 4);
		check(out.size <= RVTLB_DISPLACED_SIZE);
		check_same(&code, &out);
		taken[first - kinds]++;
	}

	/* To refuse everything would be safe too. */
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (kinds[i].moves ? taken[i] < 500 : taken[i] > 0)
			fail("%s was moved %u times", kinds[i].name, taken[i]);
}

static void what_a_jump_displaces_is_refused_or_behaves_the_same(void)
{
	try_random_functions(RVTLB_JUMP_SIZE);
	try_random_functions(RVTLB_SHORT_JUMP_SIZE);
}

static void so_is_the_one_instruction_under_a_kprobe(void)
{
	try_random_functions(1);
}

static void a_jump_reaches_as_far_as_its_two_immediates_add_up(void)
{
	u32 insns[2];

	check(rvtlb_encode_jump(insns, KERNEL, KERNEL + 0x7ffff7fe, 6));
	check(insns[0] == 0x7ffff317 && insns[1] == 0x7fe30067);
	check(!rvtlb_encode_jump(insns, KERNEL, KERNEL + 0x7ffff800, 6));
	check(rvtlb_encode_jump(insns, KERNEL, KERNEL - 0x80000800, 6));
	check(insns[0] == 0x80000317 && insns[1] == 0x80030067);
	check(!rvtlb_encode_jump(insns, KERNEL, KERNEL - 0x80000802, 6));
}

static void a_short_jump_leads_where_it_should_within_a_megabyte(void)
{
	const struct rvtlb_insn none = { };
	unsigned long target;
	u32 bits;

	for (long distance = -0x100000; distance < 0x100000; distance += 2) {
		struct rvtlb_insn insn;

		check(rvtlb_encode_short_jump(&bits, KERNEL, KERNEL + distance));
		insn = rvtlb_decode((u16 [2]) { bits, bits >> 16 }, sizeof(bits));
		check(insn.op == RVTLB_OP_BEQ && rvtlb_find_target(&insn, &none, KERNEL, &target));
		check(target == KERNEL + distance);
	}
	check(!rvtlb_encode_short_jump(&bits, KERNEL, KERNEL + 0x100000));
	check(!rvtlb_encode_short_jump(&bits, KERNEL, KERNEL - 0x100002));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(what_a_jump_displaces_is_refused_or_behaves_the_same),
		TEST(so_is_the_one_instruction_under_a_kprobe),
		TEST(a_jump_reaches_as_far_as_its_two_immediates_add_up),
		TEST(a_short_jump_leads_where_it_should_within_a_megabyte),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}
