// SPDX-License-Identifier: GPL-2.0-only
/* As "forgetful", on a kernel where the best policy on offer is batched. */

#include "forgetful.c"

#define module_fact	true_fact
#include "sys/module.c"
#undef module_fact

char *module_fact(const char *name);

char *module_fact(const char *name)
{
	return strcmp(name, "policies") ? true_fact(name) : xstrdup("stock observe eager batched");
}
