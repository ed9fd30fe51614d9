// SPDX-License-Identifier: LGPL-2.1-or-later
/* A whole dump: its headers, VMCOREINFO, page tables, kallsyms, BTF, modules, log and CPUs. */
#include "formats/memory/kernel-memory.h"
#include "harness.h"

/* libkdumpfile 0.5.1 leaks a few bytes when it gives up on a damaged note. */
const char *lsan_suppressions(void) __asm__("__lsan_default_suppressions");
const char *lsan_suppressions(void)
{
	return "leak:libkdumpfile.so\n";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(kernel_memory_free) struct kernel_memory *kernel = NULL;
	SCOPED(kallsyms_release) struct kallsyms table = {};
	SCOPED(buffer_release) struct buffer log = {};
	SCOPED(array_release) cpu_states cpus = {};
	struct fuzz_file file = fuzz_file(data, size);
	struct memory_input input = { .path = file.path };
	struct error error;

	if (kernel_memory_read(&input, &fuzz_log, &kernel, &error)) {
		fuzz_touch(error.message);
		return 0;
	}
	if (!kernel_memory_symbols(kernel, &input, &table, &error))
		array_for_each(symbol, &table.symbols)
			fuzz_touch(symbol->name);
	kernel_memory_log(kernel, &fuzz_log, &log, &error);
	kernel_memory_cpus(kernel, &cpus, &error);
	return 0;
}
