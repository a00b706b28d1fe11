// SPDX-License-Identifier: GPL-2.0-only

#include "hook/hook.h"

static unsigned int nr_hooks __initdata;

int __init rvtlb_hook_set_find(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	struct rvtlb_hook *hook;

	for_each_hook(hook, set) {
		struct rvtlb_extent function = rvtlb_function(hook->name);

		if (!function.size)
			return rvtlb_refuse(why, -EOPNOTSUPP, "the kernel has no function %s()",
					    hook->name);

		hook->index = nr_hooks++;
		hook->address = function.start;
		hook->body = rvtlb_function_body(function);
	}
	return 0;
}

void rvtlb_hook_provide_original(struct rvtlb_hook *hook, unsigned long original)
{
	hook->original = (void *)original;
}

void rvtlb_hook_watch(struct rvtlb_hook *hook, unsigned long site, u16 bits)
{
	hook->site_bits = bits;
	hook->site = site ? (const u16 *)site : &hook->site_bits;
}

void rvtlb_hook_leave_out(struct rvtlb_hook *hook)
{
	static const u16 nothing;

	rvtlb_hook_provide_original(hook, hook->body.start);
	rvtlb_hook_watch(hook, (unsigned long)&nothing, 1);
}
