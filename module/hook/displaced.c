// SPDX-License-Identifier: GPL-2.0-only

#include <linux/extable.h>
#include <linux/jump_label.h>
#include <linux/kprobes.h>

#include "base/machine.h"
#include "hook/displaced.h"
#include "hook/hooks.h"
#include "text/jump.h"
#include "text/write.h"

/* It is written anew at each arming, which a kprobe would not survive. */
NOKPROBE_SYMBOL(rvtlb_displaced_insns);

static typeof(search_exception_tables) *find_fixup;
static typeof(jump_label_text_reserved) *has_jump_label;

bool __init rvtlb_displaced_init(void)
{
	find_fixup = (void *)rvtlb_symbol("search_exception_tables");
	has_jump_label = (void *)rvtlb_symbol("jump_label_text_reserved");
	return find_fixup && (has_jump_label || !IS_ENABLED(CONFIG_JUMP_LABEL));
}

/* These tables know an instruction by its address. */
static int check_tables(unsigned long start, size_t size, struct rvtlb_error *why)
{
	size_t offset;

	for (offset = 0; offset < size; offset += 2) {
		void *insn = (void *)start + offset;

		if (IS_ENABLED(CONFIG_JUMP_LABEL) && has_jump_label(insn, insn))
			return rvtlb_refuse(why, -EOPNOTSUPP,
					    "a jump label is in the way, at +%#zx", offset);
		if (find_fixup(start + offset))
			return rvtlb_refuse(why, -EOPNOTSUPP,
					    "an exception fixup is in the way, at +%#zx", offset);
	}
	return 0;
}

static int move_start(struct rvtlb_displaced *copy, const struct rvtlb_code *body,
		      const struct rvtlb_code *start, size_t cover, struct rvtlb_error *why)
{
	return rvtlb_move(copy, start, cover, why) ?:
	       rvtlb_check_branches(body, copy->displaced, why) ?:
	       check_tables(body->address, copy->displaced, why);
}

bool __init rvtlb_can_patch(const char *name)
{
	const struct rvtlb_hook hook = { .body = rvtlb_function_body(rvtlb_function(name)) };
	struct rvtlb_displaced copy = { .address = (unsigned long)rvtlb_displaced_insns };
	struct rvtlb_code body = rvtlb_body_code(&hook);
	struct rvtlb_error why;

	return hook.body.size && !rvtlb_patch_unsupported(&rvtlb_machine) &&
	       !move_start(&copy, &body, &body, rvtlb_jump_size(hook.body), &why);
}

int rvtlb_displace(struct rvtlb_hook *hook, const struct rvtlb_code *start, size_t cover,
		   struct rvtlb_error *why)
{
	struct rvtlb_displaced copy = {
		.address = (unsigned long)rvtlb_displaced_insns +
			   hook->index * RVTLB_DISPLACED_SIZE,
	};
	struct rvtlb_code body = rvtlb_body_code(hook);
	struct rvtlb_error detail;
	struct rvtlb_write write;
	int err;

	err = move_start(&copy, &body, start, cover, &detail);
	if (err)
		return rvtlb_refuse(why, err, "cannot move the start of %s(): %.100s", hook->name,
				    detail.text);

	write = (struct rvtlb_write) { copy.address, copy.text, copy.size };
	err = rvtlb_write_unused_text(&write);
	if (err)
		return rvtlb_refuse(why, err, "cannot write the moved code: %pe", ERR_PTR(err));

	rvtlb_hook_provide_original(hook, copy.address);
	return 0;
}
