/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tables by which a kernel's memory is read: its kallsyms, its BTF and the list of modules. */
#pragma once

#include "formats/memory/kernel-memory.h"
#include "formats/memory/module-walk.h"
#include "formats/memory/packed-symbols.h"
#include "formats/memory/running-kernel.h"

struct kernel_tables {
	struct ram *dump; /* NULL for a live guest */
	struct running_kernel running;
	uint8_t *copy; /* of the memory that holds kallsyms */
	struct packed_symbols symbols; /* in @copy; its count is 0 if there are none */
	struct module_list_place list;
};

/*
 * Reads the rest of kernel->tables once the running kernel is found, and completes the build ID.
 * Returns -ENODATA if only the list of modules stays out of reach.
 */
int kernel_tables_read(struct ram *ram, const struct memory_input *input, const struct log *log,
		       struct kernel_memory *kernel, struct error *error);

/* Leaves @tables as they are if the kernel has no kallsyms. */
int kernel_tables_read_symbols(struct paging *paging, struct kernel_tables *tables,
			       struct error *error);
