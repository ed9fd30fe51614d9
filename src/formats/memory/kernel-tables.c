// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/kernel-tables.h"

#include "base/large.h"
#include "formats/memory/kernel-file.h"
#include "formats/memory/memory-limits.h"
#include "formats/memory/vmcoreinfo.h"

#define NOTES_LIMIT 4096

struct reading {
	struct paging *paging;
	struct kernel_memory *kernel;
	struct kernel_tables *tables;
	bool has_fields;
	struct error no_head; /* why the list has not been found */
	struct error no_fields;
	struct error *error;
};

static uint64_t own_symbol(const struct reading *reading, const char *name)
{
	const struct packed_symbols *symbols = &reading->tables->symbols;

	return symbols->count ? packed_symbols_lookup(symbols, name) : 0;
}

/* VMCOREINFO has no build ID before 5.14. */
static int read_build_id(struct reading *reading)
{
	uint64_t start = own_symbol(reading, "__start_notes");
	uint64_t stop = own_symbol(reading, "__stop_notes");
	size_t size = (size_t)MIN(stop - start, NOTES_LIMIT);
	uint8_t notes[NOTES_LIMIT];
	int err = paging_read(reading->paging, start, notes, size, reading->error);

	if (!err)
		build_id_from_notes(&reading->kernel->build_id, notes, size, false);
	return err == -EFAULT ? 0 : err;
}

static int read_btf(struct reading *reading, uint64_t start, uint64_t stop)
{
	struct module_list_place *list = &reading->tables->list;

	if (reading->has_fields || !start || stop <= start || stop - start > LIMIT_KERNEL_TABLE)
		return 0;

	size_t size = (size_t)(stop - start);
	AUTO(free) void *btf = malloc_large(size);
	int err = btf ? paging_read(reading->paging, start, btf, size, reading->error) : -ENOMEM;

	if (!err)
		err = module_fields_from_btf(btf, size, &list->fields, reading->error);
	reading->has_fields = !err;
	if (err != -EFAULT && err != -ENODATA)
		return err;
	error_set(&reading->no_fields, "the kernel's BTF cannot be read (%s)",
		  reading->error->message);
	return 0;
}

/* Symbols that both know must be as far apart in the file as they are in memory. */
static bool is_same_build(const struct reading *reading, const struct kernel_file *file,
			  uint64_t slide)
{
	static const char *const landmarks[] = { "_etext", "do_init_module", "_einittext" };
	const char *vmcoreinfo = reading->tables->running.vmcoreinfo;

	if (file->object && build_id_conflicts(&file->object->build_id, &reading->kernel->build_id))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(landmarks); i++) {
		uint64_t actual = own_symbol(reading, landmarks[i]);
		uint64_t linked = kernel_file_symbol(file, landmarks[i]);

		if (actual && linked && linked + slide != actual)
			return false;
	}
	return kernel_file_symbol(file, "init_uts_ns") + slide ==
	       vmcoreinfo_symbol(vmcoreinfo, "init_uts_ns");
}

static uint64_t moved_symbol(const struct kernel_file *file, const char *name, uint64_t slide)
{
	uint64_t linked = kernel_file_symbol(file, name);

	return linked ? linked + slide : 0;
}

static int take_file(struct reading *reading, const char *path, const struct log *log)
{
	SCOPED(kernel_file_release) struct kernel_file file = {};
	struct module_list_place *list = &reading->tables->list;
	struct error cause;
	int err = kernel_file_open(path, &file, &cause);

	/* Debian's kernel package has a System.map that only says where the real one is. */
	if (err == -ENOENT || err == -EACCES)
		log_warning(log, "%s", cause.message);
	if (err || !kernel_file_symbol(&file, "_stext"))
		return err == -ENOMEM ? err : 0;

	uint64_t slide = reading->kernel->stext - kernel_file_symbol(&file, "_stext");

	if (!is_same_build(reading, &file, slide)) {
		log_warning(log, "ignoring %s: it is of another build than the kernel in memory",
			    path);
		return 0;
	}
	list->head = list->head ?: moved_symbol(&file, "modules", slide);
	err = read_btf(reading, moved_symbol(&file, "__start_BTF", slide),
		       moved_symbol(&file, "__stop_BTF", slide));
	if (err || reading->has_fields || !file.object)
		return err;

	err = kernel_file_fields(&file, &list->fields, &cause);
	reading->has_fields = !err;
	if (err && err != -ENOMEM)
		log_warning(log, "%s does not describe struct module: %s", path, cause.message);
	return err == -ENOMEM ? err : 0;
}

static bool is_complete(const struct reading *reading)
{
	return reading->tables->list.head && reading->has_fields;
}

static int take_files(struct reading *reading, const struct memory_input *input,
		      const struct log *log)
{
	SCOPED(array_release) string_array paths = {};
	const struct kernel_memory *kernel = reading->kernel;
	int err = 0;

	if (input->list_files)
		err = input->list_files(input->data, kernel, &paths);
	for (size_t i = 0; !err && i < paths.count && !is_complete(reading); i++)
		err = take_file(reading, paths.items[i], log);
	if (err || is_complete(reading))
		return err;
	if (!reading->tables->list.head)
		return fail(reading->error, ENODATA,
			    "%s; give the System.map or the debug vmlinux of %s with --vmlinux",
			    reading->no_head.message, kernel->release);
	return fail(reading->error, ENODATA, "%s; give the debug vmlinux of %s with --vmlinux",
		    reading->no_fields.message, kernel->release);
}

static int read_symbols(struct reading *reading)
{
	struct error *no_head = &reading->no_head;
	int err = kernel_tables_read_symbols(reading->paging, reading->tables, reading->error);

	if (err == -EFAULT)
		error_set(no_head, "the kernel's kallsyms tables cannot be read (%s)",
			  reading->error->message);
	else if (!reading->tables->symbols.count)
		error_set(no_head, "the kernel's kallsyms tables were not found");
	else
		error_set(no_head,
			  "the kernel's kallsyms has no symbol \"modules\", as it was built "
			  "without CONFIG_KALLSYMS_ALL or CONFIG_MODULES");
	return err == -EFAULT ? 0 : err;
}

int kernel_tables_read(struct ram *ram, const struct memory_input *input, const struct log *log,
		       struct kernel_memory *kernel, struct error *error)
{
	struct kernel_tables *tables = kernel->tables;
	AUTO(paging_free) struct paging *paging = NULL;
	int err = paging_new(ram, &tables->running.form, &paging);
	struct reading reading = {
		.paging = paging,
		.kernel = kernel,
		.tables = tables,
		.no_fields = { "the kernel has no BTF to describe struct module" },
		.error = error,
	};

	tables->list.form = tables->running.form;
	err = err ?: read_symbols(&reading);
	if (!err && !kernel->build_id.size)
		err = read_build_id(&reading);
	if (err)
		return err;
	kernel->text = own_symbol(&reading, "_text");
	tables->list.head = own_symbol(&reading, "modules");
	err = read_btf(&reading, own_symbol(&reading, "__start_BTF"),
		       own_symbol(&reading, "__stop_BTF"));
	return err || is_complete(&reading) ? err : take_files(&reading, input, log);
}
