/* SPDX-License-Identifier: GPL-2.0 */
#ifndef DEMO_H
#define DEMO_H

/* Long enough that a timer seldom lands in the loop's caller. */
#define DEMO_ROUNDS 20000

/* Keeps a function whole and under its own name. */
#define demo_noipa __attribute__((__noipa__))

unsigned long demo_spin(unsigned long value, unsigned int rounds);
unsigned long demo_lib_work(unsigned long value);
void demo_lib_call(void (*function)(int *), int *argument);

#endif
