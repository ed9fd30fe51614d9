/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * What a kernel's memory tells about it, from a dump or from a live guest of QEMU. A dump stays
 * open. The socket of a guest is held only during each call.
 */
#pragma once

#include "base/buffer.h"
#include "base/cleanup.h"
#include "formats/memory/cpu-state.h"
#include "formats/memory/memory-modules.h"

struct kernel_memory;

struct memory_input {
	const char *path;
	bool is_live; /* @path is a QMP socket */

	/*
	 * For a kernel that has no symbol "modules" or no BTF. It appends the System.map and
	 * vmlinux files that may be of that kernel, best first, and returns 0 or -ENOMEM. Optional.
	 */
	int (*list_files)(void *data, const struct kernel_memory *kernel, string_array *paths);
	void *data;
};

struct kernel_memory {
	const char *path; /* borrowed from the input */
	char release[65];
	uint16_t machine; /* EM_* */
	struct build_id build_id;
	uint64_t stext; /* the address of _stext, which gives the KASLR offset */
	uint64_t text; /* that of _text, or 0 if kallsyms lacks it */
	uint32_t module_name_offset; /* in struct module */
	bool has_module_list; /* else @modules is empty, and a warning has said why */
	struct memory_modules modules;
	struct kernel_tables *tables; /* private */
};

/* Warns of each module that damage has cost. Every message names the input. */
int kernel_memory_read(const struct memory_input *input, const struct log *log,
		       struct kernel_memory **ret, struct error *error);

void kernel_memory_free(struct kernel_memory *kernel);
DEFINE_AUTO(struct kernel_memory *, kernel_memory_free)

/* Fills a zeroed table as /proc/kallsyms would, but for generated code such as BPF programs. */
int kernel_memory_symbols(const struct kernel_memory *kernel, const struct memory_input *input,
			  struct kallsyms *table, struct error *error);

/* Fills an empty buffer with the log as dmesg prints it. Release that even after a failure. */
int kernel_memory_log(const struct kernel_memory *kernel, const struct log *warnings,
		      struct buffer *text, struct error *error);

/* Fills an empty array. */
int kernel_memory_cpus(const struct kernel_memory *kernel, cpu_states *cpus, struct error *error);

/* Looks at a live guest again: has it rebooted, or have its modules changed? */
int kernel_memory_changed(const struct kernel_memory *kernel, const struct memory_input *input,
			  bool *changed, struct error *error);
