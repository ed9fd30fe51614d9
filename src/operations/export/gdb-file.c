// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/export/gdb-file.h"

#include "base/cursor.h"

/* If a single section has an address, gdb moves all DWARF as far as it moves .text. */
static bool has_section_addresses(const struct object *object)
{
	for (uint32_t i = 1; i < object->section_count; i++)
		if (object->sections[i].address)
			return true;
	return false;
}

/* Symbols and relocations of a module count from the start of their sections, so they stay. */
static void clear_section_addresses(const struct object *object, uint8_t *image)
{
	bool wide = object->is_64bit;
	size_t width = wide ? sizeof(Elf64_Addr) : sizeof(Elf32_Addr);
	size_t stride = wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
	struct cursor header = cursor_over(image, object->image.size, object->big_endian);

	cursor_take(&header, wide ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff));

	uint64_t at = wide ? cursor_u64(&header) + offsetof(Elf64_Shdr, sh_addr) :
			     cursor_u32(&header) + offsetof(Elf32_Shdr, sh_addr);

	for (uint32_t i = 0; i < object->section_count && at <= object->image.size - width;
	     i++, at += stride)
		memset(image + at, 0, width);
}

static int set_path(struct gdb_file *file, const char *path, struct error *error)
{
	file->path = realpath(path, NULL);
	return file->path ? 0 : fail_errno(error, path);
}

int gdb_file_put(struct export_job *job, const char *name, const void *data, size_t size,
		 struct gdb_file *file)
{
	SCOPED(buffer_release) struct buffer path = {};
	int err = export_put(job, name, data, size);

	buffer_printf(&path, "%s/%s", job->directory, name);
	if (path.failed)
		return -ENOMEM;
	return err ?: set_path(file, path.data, job->error);
}

/* The name tells builds apart, so that one folder goes on serving after an upgrade. */
static int make_copy(struct export_job *job, const struct module *module, struct object *object,
		     bool is_separate, struct gdb_file *file)
{
	SCOPED(buffer_release) struct buffer name = {};
	const char *suffix = module->is_image ? "elf" : "ko";

	buffer_printf(&name, "%s%s%.8s.%s", file_name_for(module->name).text,
		      object->build_id.size ? "-" : "", build_id_text(&object->build_id).hex,
		      is_separate ? "debug" : suffix);
	if (name.failed)
		return -ENOMEM;
	if (!module->is_image)
		clear_section_addresses(object, object->image.data);
	return gdb_file_put(job, name.data, object->image.data, object->image.size, file);
}

int gdb_file_prepare(struct export_job *job, const struct module *module, struct gdb_file *file)
{
	AUTO(object_free) struct object *whole = NULL;

	if (!module->object->has_debug_info &&
	    debug_file_find(job->boot->debug_search, module->object, &whole))
		return -ENOMEM;

	bool is_separate = whole;
	const struct object *object = whole ?: module->object;
	bool misplaced = !module->is_image && has_section_addresses(object) &&
			 object->has_debug_info;

	if (job->directory && (object->compression || misplaced)) {
		int err = whole ? 0 : object_reopen(object, OBJECT_WHOLE, &whole, job->error);

		return err ?: make_copy(job, module, whole, is_separate, file);
	}
	if (object->compression)
		return fail(job->error, EINVAL,
			    "%s: gdb reads no compressed file; name a folder to unpack it into "
			    "with --output-dir",
			    object->path);
	file->dwarf_misplaced = misplaced;
	return set_path(file, object->path, job->error);
}
