// SPDX-License-Identifier: GPL-2.0
/* The hot loop of demo. Interrupts stay on, so that timer samples land here. */
#include <linux/compiler.h>

#include "demo.h"

static __always_inline unsigned long demo_mix(unsigned long value)
{
	return (value ^ (value >> 7)) * 2654435761UL;
}

static __always_inline unsigned long demo_round(unsigned long value, unsigned int round)
{
	return demo_mix(value) + round;
}

noinstr unsigned long demo_spin(unsigned long value, unsigned int rounds)
{
	while (rounds--)
		value = demo_round(value, rounds);
	return value;
}
