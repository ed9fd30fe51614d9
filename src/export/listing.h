/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lines in the forms of /proc/kallsyms and /proc/modules. */
#pragma once

#include "machine/machine.h"

/* Adds text from an input, with control characters as \xNN so that it stays within its line. */
void add_phrase(struct buffer *text, const char *phrase);

/* The same with blanks too, so that it stays within its field. */
void add_word(struct buffer *text, const char *word);

/* How many hex digits the kernel prints for an address. Best asked once modules are open. */
int address_digits(const struct machine *machine);

void add_kallsyms_line(struct buffer *text, int digits, const struct kallsym *symbol);
void add_modules_line(struct buffer *text, int digits, const struct listed_module *module);
