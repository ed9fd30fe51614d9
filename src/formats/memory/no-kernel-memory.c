// SPDX-License-Identifier: LGPL-2.1-or-later
/* Stands in for kernel-memory.c in a build without its libraries. */
#include "formats/memory/kernel-memory.h"

static int refuse(const char *path, struct error *error)
{
	return fail(error, ENOTSUP,
		    "%s: this kmodmap cannot read a kernel's memory; build it with libkdumpfile, "
		    "libbpf and json-c, and without --without-memory",
		    path);
}

int kernel_memory_read(const struct memory_input *input, const struct log *log,
		       struct kernel_memory **ret, struct error *error)
{
	(void)log;
	*ret = NULL;
	return refuse(input->path, error);
}

void kernel_memory_free(struct kernel_memory *kernel)
{
	free(kernel);
}

int kernel_memory_symbols(const struct kernel_memory *kernel, const struct memory_input *input,
			  struct kallsyms *table, struct error *error)
{
	(void)kernel;
	(void)table;
	return refuse(input->path, error);
}

int kernel_memory_log(const struct kernel_memory *kernel, const struct log *warnings,
		      struct buffer *text, struct error *error)
{
	(void)warnings;
	(void)text;
	return refuse(kernel->path, error);
}

int kernel_memory_cpus(const struct kernel_memory *kernel, cpu_states *cpus, struct error *error)
{
	(void)cpus;
	return refuse(kernel->path, error);
}

int kernel_memory_changed(const struct kernel_memory *kernel, const struct memory_input *input,
			  bool *changed, struct error *error)
{
	(void)kernel;
	*changed = false;
	return refuse(input->path, error);
}
