// SPDX-License-Identifier: GPL-2.0
/*
 * A module with something in every kind of section. Write to its parameters:
 * "spin" burns that many milliseconds, and "action" takes show, warn or oops.
 */
#define pr_fmt(format) KBUILD_MODNAME ": " format

#include <linux/jiffies.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "demo.h"

static unsigned long demo_seed = 1234;
module_param_named(seed, demo_seed, ulong, 0644);

static unsigned long demo_result;
static char *demo_owner __ro_after_init;
static const char demo_greeting[] = "loaded by";
static DEFINE_PER_CPU(unsigned long, demo_passes);

/* demo_lib has a function of the same name. */
static demo_noipa unsigned long demo_step(unsigned long value)
{
	unsigned int i;

	for (i = 0; i < DEMO_ROUNDS; i++)
		value += (value >> 3) ^ i;
	return value;
}

static demo_noipa __cold unsigned long demo_cold(unsigned long value)
{
	unsigned int i;

	for (i = 0; i < DEMO_ROUNDS; i++)
		value ^= (value << 5) + i;
	return value;
}

static demo_noipa void demo_burn(unsigned int milliseconds)
{
	unsigned long end = jiffies + msecs_to_jiffies(milliseconds);
	unsigned long value = demo_seed;

	while (time_before(jiffies, end)) {
		value = demo_spin(value, 6 * DEMO_ROUNDS);
		value = demo_step(value);
		value = demo_cold(value);
		value = demo_lib_work(value);
		this_cpu_inc(demo_passes);
		cond_resched();
	}
	demo_result = value;
}

static demo_noipa void demo_print(const void *start, int offset)
{
	pr_info("address %px is %pS\n", start + offset, start + offset);
}

void demo_print_alias(const void *start, int offset) __alias(demo_print);

static demo_noipa void demo_show(void)
{
	demo_print(demo_spin, 4);
	demo_print(demo_step, 4);
	demo_print(demo_cold, 4);
	demo_print(demo_lib_work, 4);
	demo_print(demo_print_alias, 0);
	demo_print(demo_greeting, 2);
	demo_print(&demo_owner, 0);
	demo_print(&demo_seed, 0);
	demo_print(&demo_result, 0);
}

static demo_noipa void demo_warn(int *pointer)
{
	WARN_ON(!pointer);
}

static demo_noipa void demo_oops(int *pointer)
{
	WRITE_ONCE(*pointer, 1);
}

static int demo_set_spin(const char *text, const struct kernel_param *param)
{
	unsigned int milliseconds;
	int err = kstrtouint(text, 0, &milliseconds);

	if (!err)
		demo_burn(milliseconds);
	return err;
}
module_param_call(spin, demo_set_spin, NULL, NULL, 0200);

static int demo_set_action(const char *text, const struct kernel_param *param)
{
	if (sysfs_streq(text, "show"))
		demo_show();
	else if (sysfs_streq(text, "warn"))
		demo_lib_call(demo_warn, NULL);
	else if (sysfs_streq(text, "oops"))
		demo_lib_call(demo_oops, NULL);
	else
		return -EINVAL;
	return 0;
}
module_param_call(action, demo_set_action, NULL, NULL, 0200);

/* Right behind the code that stays, init code would lend perf wrong names. */
asm(".pushsection .exit.text, \"ax\"; .popsection");

static int __init demo_start(void)
{
	demo_owner = kstrdup(current->comm, GFP_KERNEL);
	if (!demo_owner)
		return -ENOMEM;
	pr_info("%s %s\n", demo_greeting, demo_owner);
	return 0;
}
module_init(demo_start);

static void __exit demo_stop(void)
{
	kfree(demo_owner);
}
module_exit(demo_stop);

MODULE_DESCRIPTION("kmodmap fixture: code and data in every kind of section");
MODULE_LICENSE("GPL");
