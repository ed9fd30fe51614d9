// SPDX-License-Identifier: GPL-2.0
/* Called by demo. The file's name has a dash, the module's an underscore. */
#include <linux/module.h>

#include "demo.h"

/* demo has a function of the same name. */
static demo_noipa unsigned long demo_step(unsigned long value)
{
	unsigned int i;

	for (i = 0; i < DEMO_ROUNDS; i++)
		value = (value * 33) ^ (value >> 11) ^ i;
	return value;
}

unsigned long demo_lib_work(unsigned long value)
{
	return demo_step(value) + 1;
}
EXPORT_SYMBOL_GPL(demo_lib_work);

/* Puts a frame of this module between two of the caller's. */
void demo_lib_call(void (*function)(int *), int *argument)
{
	function(argument);
}
EXPORT_SYMBOL_GPL(demo_lib_call);

MODULE_DESCRIPTION("kmodmap fixture: functions for another module");
MODULE_LICENSE("GPL");
