// SPDX-License-Identifier: GPL-2.0
/* Loaded during a recording. Writing to "spin" burns that many milliseconds. */
#include <linux/jiffies.h>
#include <linux/module.h>

#include "demo.h"

static demo_noipa unsigned long demo_late_burn(unsigned long value)
{
	unsigned int i;

	for (i = 0; i < DEMO_ROUNDS; i++)
		value += (value >> 5) ^ i;
	return value;
}

static int demo_late_set_spin(const char *text, const struct kernel_param *param)
{
	unsigned int milliseconds;
	unsigned long end;
	int err = kstrtouint(text, 0, &milliseconds);

	if (err)
		return err;

	end = jiffies + msecs_to_jiffies(milliseconds);
	while (time_before(jiffies, end))
		demo_late_burn(end);
	return 0;
}
module_param_call(spin, demo_late_set_spin, NULL, NULL, 0200);

MODULE_DESCRIPTION("kmodmap fixture: loaded after a recording has begun");
MODULE_LICENSE("GPL");
