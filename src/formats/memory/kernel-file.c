// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/kernel-file.h"

int kernel_file_open(const char *path, struct kernel_file *file, struct error *error)
{
	const struct log silent = {};
	int err = object_open_parts(path, OBJECT_WITHOUT_DEBUG, &file->object, error);

	if (err != -ENOEXEC)
		return err;

	AUTO(close) int fd = file_open_regular(path, error);

	return fd < 0 ? fd : kallsyms_read(fd, path, &silent, &file->map, error);
}

void kernel_file_release(struct kernel_file *file)
{
	object_free(file->object);
	kallsyms_release(&file->map);
}

uint64_t kernel_file_symbol(const struct kernel_file *file, const char *name)
{
	if (!file->object)
		return kallsyms_image_address(&file->map, name);
	for (uint32_t i = 1; i < file->object->symbol_count; i++) {
		struct object_symbol symbol = object_symbol(file->object, i);

		if (symbol.section && streq(symbol.name, name))
			return symbol.value;
	}
	return 0;
}

int kernel_file_fields(const struct kernel_file *file, struct module_fields *fields,
		       struct error *error)
{
	const struct object *object = file->object;
	const struct object_section *btf = &object->sections[object_find_section(object, ".BTF")];
	int err = -ENODATA;

	if (btf->data && btf->size)
		err = module_fields_from_btf(btf->data, (size_t)btf->size, fields, error);
	if (err != -ENODATA)
		return err;

	AUTO(object_free) struct object *whole = NULL;

	err = object_open(object->path, &whole, error);
	return err ?: module_fields_from_dwarf(whole->elf, fields, error);
}
