// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/image-file.h"

#include "boot/results.h"

/* An image, and all that it points to. */
struct image_parts {
	struct kernel_image image;
	struct module_file file;
	struct module module;
	struct kallsyms table;
	struct symbol_list list;
};

static void release_parts(void *data)
{
	struct image_parts *parts = data;

	module_release(&parts->module);
	symbol_list_release(&parts->list);
	kallsyms_release(&parts->table);
}

/* As a module, so that symbols and source lines work alike for both. */
static int place_elf(struct image_parts *parts, struct stored_file *stored, bool has_addresses)
{
	static const struct load load = { KERNEL_IMAGE_NAME, .when = { 0, FOREVER } };
	const struct object *object = stored->object;
	struct module *module = &parts->module;

	parts->file = (struct module_file){ .load = &load, .stored = stored };
	*module = (struct module){
		.name = load.name,
		.load = &load,
		.file = &parts->file,
		.object = object,
		.is_image = true,
		.facts = parts->image.facts,
		.layout.page_size = SMALLEST_PAGE,
		.layout.sections = calloc(object->section_count, sizeof(struct placement)),
	};
	if (!module->layout.sections)
		return -ENOMEM;

	for (uint32_t i = 1; i < object->section_count; i++) {
		const struct object_section *section = &object->sections[i];
		bool code = section->flags & SHF_EXECINSTR;

		if (!(section->flags & SHF_ALLOC) || !section->address)
			continue;
		module->layout.sections[i] = (struct placement){
			.loaded = true,
			.region = code ? KMODMAP_REGION_TEXT : KMODMAP_REGION_DATA,
			.offset = section->address,
			.size = section->size,
			.address = has_addresses ? section->address + parts->image.slide : 0,
			.basis = KMODMAP_BASIS_COMPUTED,
			.code = code,
		};
	}
	parts->image.elf = module;
	return module_index_sections(module);
}

/* A saved kallsyms serves as well, but what it says of modules is of its own boot. */
static int move_map(struct image_parts *parts, struct kallsyms *map)
{
	uint64_t linked = kallsyms_image_address(map, "_stext") ?:
				  kallsyms_image_address(map, "_text");
	uint64_t slide = parts->image.slide;
	size_t kept = 0;

	array_for_each(symbol, &map->symbols) {
		bool wraps = (symbol->address + slide < symbol->address) !=
			     (linked + slide < linked);

		symbol->address += slide;
		if (!symbol->owner && !wraps && symbol->address)
			map->symbols.items[kept++] = *symbol;
	}
	map->symbols.count = kept;
	table_release(&map->by_name);
	parts->table = *map;
	*map = (struct kallsyms){};
	parts->image.map = &parts->list;
	return symbol_list_init(&parts->list, &parts->table);
}

int image_file_use(const struct boot *boot, struct image_file *file,
		   const struct kernel_image **ret)
{
	struct image_parts *parts = result_pool_alloc(&boot->results->image_pool, sizeof(*parts),
						      release_parts);
	int has_addresses = parts ? image_file_check(boot, file, &parts->image) : -ENOMEM;

	if (has_addresses < 0)
		return has_addresses;

	struct trust trust = trust_in_file(&parts->image.facts);

	if (trust.status != KMODMAP_STATUS_OK) {
		log_warning(boot->log, "%s is not used: %s", file->path, trust.why);
		return 0;
	}
	if (!file->elf && !has_addresses)
		return 0;
	if (file->elf ? place_elf(parts, file->elf, has_addresses) : move_map(parts, &file->map))
		return -ENOMEM;
	if (parts->list.has_two_boots)
		log_warning(boot->log, "%s is not used: it has the symbols of several kernels",
			    file->path);
	else
		*ret = &parts->image;
	return 0;
}
