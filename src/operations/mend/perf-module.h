/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A module file as perf wants it: one .text that holds all the code of a mapping. perf then has no
 * second section to misplace.
 */
#pragma once

#include "base/buffer.h"
#include "formats/elf/elf-output.h"

/* Start with @output from elf_output_like(), the range, and the rest zeroed. */
struct perf_module {
	struct elf_output output;
	uint64_t start;
	uint64_t end;
	uint8_t *code;
};

void perf_module_release(struct perf_module *module);

/* Takes the code in the range, the DWARF and the other symbols of a @linked module. */
int perf_module_take(struct perf_module *module, const struct elf_output *linked);

/* Names the bytes from @start up to @end, which follow those named before. */
int perf_module_name(struct perf_module *module, const char *name, uint64_t start, uint64_t end);

/* Gives @output its build ID. @name is for messages. */
int perf_module_write(struct perf_module *module, const char *name, struct bytes *file,
		      struct error *error);

/* Adds the names of a written file as kallsyms lines of @owner, moved to start at @address. */
void perf_module_list(const struct perf_module *module, const char *owner, uint64_t address,
		      struct buffer *kallsyms);
