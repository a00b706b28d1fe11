// SPDX-License-Identifier: GPL-2.0-only
/* A module that is only there to be loaded and unloaded. */

#include <linux/module.h>

static int __init empty_init(void)
{
	return 0;
}

static void __exit empty_exit(void)
{
}

module_init(empty_init);
module_exit(empty_exit);

MODULE_DESCRIPTION("Is loaded and unloaded by rvtlb's guest tests");
MODULE_LICENSE("GPL");
