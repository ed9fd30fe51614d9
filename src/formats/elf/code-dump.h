/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Holds the "Code:" line of an oops against the code in a module's file. */
#pragma once

#include "formats/elf/object.h"

/* The instructions around a program counter, in the order of memory. */
struct code_dump {
	uint8_t bytes[64];
	uint8_t size; /* 0 if there are none */
	uint8_t before; /* how many of them precede the program counter */
};

/* A section of code, and the bytes in it that loading changes. Zeroed, it is empty. */
struct loaded_code {
	const struct object_section *section;
	bool *changes; /* by byte; NULL if this machine's kernel is not known well enough */
	uint16_t machine;
};

/* @object must have its code and relocations, and outlive @code. */
int loaded_code_read(const struct object *object, uint32_t section, struct loaded_code *code,
		     struct error *error);
void loaded_code_release(struct loaded_code *code);

/*
 * Whether more differs than the kernel's patching of its own code explains. @offset is that of the
 * program counter in the section.
 */
bool loaded_code_differs(const struct loaded_code *code, uint64_t offset,
			 const struct code_dump *dump);
