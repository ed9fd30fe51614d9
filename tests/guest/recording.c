// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * recording FILE PID ADDRESS... <MODULES: writes a perf.data with a guest's sample at each
 * address, after the mappings that "perf kvm record" makes of that module list.
 */
#include <stdio.h>

#include "../support/perf-writer.h"
#include "base/cleanup.h"
#include "input/module-list.h"

/* All of an x86-64 kernel image, wherever KASLR puts it. */
#define IMAGE_START 0xffffffff80000000
#define IMAGE_LENGTH 0x40000000

static int add_mappings(struct perf_writer *writer, int32_t pid)
{
	SCOPED(array_release) module_list modules = {};
	SCOPED(arena_release) struct arena arena = {};
	struct writer_mapping mapping = { .mode = PERF_RECORD_MISC_GUEST_KERNEL, .pid = pid };
	struct error error;
	char path[300];
	int err = module_list_read(0, "stdin", &(struct log){}, &arena, &modules, &error);

	mapping.path = path;
	array_for_each(module, &modules) {
		snprintf(path, sizeof(path), "[%s]", module->name);
		mapping.start = module->base;
		mapping.length = module->size;
		writer_mapping(writer, &mapping);
	}
	snprintf(path, sizeof(path),
		 pid ? "[guest.kernel.kallsyms.%d]_text" : "[guest.kernel.kallsyms]_text", pid);
	mapping.start = IMAGE_START;
	mapping.length = IMAGE_LENGTH;
	/* perf report knows a guest by its PID only if that has a build ID. */
	mapping.id = (struct build_id){ .size = pid ? 20 : 0, .bytes = { 1 } };
	writer_mapping(writer, &mapping);
	return err;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return EXIT_FAILURE;

	struct perf_writer *writer = writer_new(&(struct writer_options){});
	struct writer_sample sample = {
		.mode = PERF_RECORD_MISC_GUEST_KERNEL,
		.pid = (int32_t)strtol(argv[2], NULL, 10),
	};
	int err = add_mappings(writer, sample.pid);

	for (int i = 3; i < argc; i++) {
		sample.time++;
		sample.ip = strtoull(argv[i], NULL, 16);
		writer_sample(writer, &sample);
	}
	writer_save(writer, argv[1]);
	writer_free(writer);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
