// SPDX-License-Identifier: GPL-2.0
/* A module whose only function is freed once it has loaded. */
#include <linux/module.h>

static int __init demo_init_start(void)
{
	pr_info("demo_init: loaded\n");
	return 0;
}
module_init(demo_init_start);

MODULE_DESCRIPTION("kmodmap fixture: init code only");
MODULE_LICENSE("GPL");
