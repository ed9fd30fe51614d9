// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/module-reader.h"

#include <inttypes.h>

#include "base/limits.h"
#include "formats/memory/memory-limits.h"
#include "formats/memory/vmcoreinfo.h"
#include "formats/text/module-name.h"

/* What a small read counts as, so that their number is bounded too. */
#define LEAST_COST 256

/* Three words and "GNU". */
#define NOTE_HEADER_SIZE 16

/* enum module_state */
enum {
	STATE_LIVE,
	STATE_COMING,
	STATE_GOING,
	STATE_UNFORMED,
};

int module_spend(struct module_reader *reader, size_t size)
{
	reader->spent += size;
	if (reader->spent > LIMIT_MODULE_WALK)
		return fail(reader->error, EFBIG,
			    "its modules claim more than the limit of %zu MiB",
			    LIMIT_MODULE_WALK >> 20);
	return 0;
}

int module_read_bytes(struct module_reader *reader, uint64_t address, void *to, size_t size)
{
	int err = paging_read(reader->paging, address, to, size, reader->error);

	return err ?: module_spend(reader, MAX(size, LEAST_COST));
}

int module_read_string(struct module_reader *reader, uint64_t address, char *to, size_t size)
{
	int err = module_spend(reader, LEAST_COST);

	return err ?: paging_read_string(reader->paging, address, to, size, reader->error);
}

int module_read_field(struct module_reader *reader, uint64_t address, struct field field,
		      uint64_t *value)
{
	int err = module_spend(reader, LEAST_COST);

	*value = 0;
	if (err || !field.size)
		return err;
	return paging_read_number(reader->paging, address + field.offset, field.size, value,
				  reader->error);
}

/* Reads a module_memory or a module_layout. The size in /proc/modules is that of them all. */
static int read_block(struct module_reader *reader, struct memory_module *module, uint64_t address,
		      struct memory_region *block)
{
	int err = module_read_field(reader, address, reader->fields->region_base, &block->start);

	err = err ?: module_read_field(reader, address, reader->fields->region_size, &block->size);
	if (!err && (block->size > INT32_MAX || block->start + block->size < block->start))
		return fail(reader->error, EFAULT, "a region claims %" PRIu64 " bytes",
			    block->size);
	module->listed.size += block->size;
	return err;
}

static int read_mem(struct module_reader *reader, struct memory_module *module)
{
	/* enum mod_mem_type */
	static const enum kmodmap_region kinds[] = {
		KMODMAP_REGION_TEXT,	      KMODMAP_REGION_DATA,	KMODMAP_REGION_RODATA,
		KMODMAP_REGION_RO_AFTER_INIT, KMODMAP_REGION_INIT_TEXT, KMODMAP_REGION_INIT_DATA,
		KMODMAP_REGION_INIT_RODATA,
	};
	const struct module_fields *fields = reader->fields;
	uint64_t address = module->address + fields->mem.offset;
	int err = 0;

	for (size_t i = 0; !err && i < fields->mem.size / fields->region.size; i++) {
		struct memory_region region = {};

		err = read_block(reader, module, address + i * fields->region.size, &region);
		if (err || i >= ARRAY_SIZE(kinds))
			continue;
		region.kind = kinds[i];
		err = array_push(&module->regions, region);
	}
	return err;
}

/* A layout is one block: text, then read-only data, then ro_after_init, then data. */
static int read_layout(struct module_reader *reader, struct memory_module *module,
		       struct field layout, const enum kmodmap_region kinds[static 4])
{
	const struct module_fields *fields = reader->fields;
	const struct field ends[] = { fields->text_size, fields->ro_size,
				      fields->ro_after_init_size, fields->region_size };
	uint64_t address = module->address + layout.offset;
	struct memory_region block = {};
	uint64_t start = 0;
	int err = layout.size ? read_block(reader, module, address, &block) : 0;

	for (size_t i = 0; !err && layout.size && i < ARRAY_SIZE(ends); i++) {
		uint64_t end;

		err = module_read_field(reader, address, ends[i], &end);
		end = MAX(start, MIN(end, block.size));

		struct memory_region part = { kinds[i], block.start + start, end - start };

		err = err ?: array_push(&module->regions, part);
		start = end;
	}
	return err;
}

static int read_layouts(struct module_reader *reader, struct memory_module *module)
{
	static const enum kmodmap_region core[] = {
		KMODMAP_REGION_TEXT,
		KMODMAP_REGION_RODATA,
		KMODMAP_REGION_RO_AFTER_INIT,
		KMODMAP_REGION_DATA,
	};
	static const enum kmodmap_region init[] = {
		KMODMAP_REGION_INIT_TEXT,
		KMODMAP_REGION_INIT_RODATA,
		KMODMAP_REGION_INIT_RODATA,
		KMODMAP_REGION_INIT_DATA,
	};
	int err = read_layout(reader, module, reader->fields->core_layout, core);

	err = err ?: read_layout(reader, module, reader->fields->data_layout, core);
	return err ?: read_layout(reader, module, reader->fields->init_layout, init);
}

static int read_regions(struct module_reader *reader, struct memory_module *module)
{
	int err = reader->fields->mem.size ? read_mem(reader, module) :
					     read_layouts(reader, module);

	if (err)
		return err;
	module->listed.base = module->regions.count ? module->regions.items[0].start : 0;
	if (module->listed.base % SMALLEST_PAGE || !module->listed.size)
		return fail(reader->error, EFAULT, "its base or its size is damaged");
	return 0;
}

int module_read_listing(struct module_reader *reader, struct memory_module *module)
{
	struct field field = reader->fields->name;
	struct module_name name;
	char text[sizeof(name.text)];
	uint64_t state;
	int err = module_read_field(reader, module->address, reader->fields->state, &state);

	if (err || state == STATE_UNFORMED)
		return err;
	err = module_read_string(reader, module->address + field.offset, text,
				 MIN(field.size, sizeof(text)));
	if (err)
		return err;
	if (!is_file_name(text) || !module_name_set(&name, text, strlen(text)))
		return fail(reader->error, EFAULT, "its name is damaged");
	module->listed.name = arena_strdup(&reader->modules->strings, name.text);
	if (!module->listed.name)
		return -ENOMEM;
	if (state > STATE_UNFORMED)
		return fail(reader->error, EFAULT, "its state is damaged");
	module->listed.life = state == STATE_LIVE   ? MODULE_LIVE :
			      state == STATE_COMING ? MODULE_LOADING :
						      MODULE_UNLOADING;
	return read_regions(reader, module);
}

/* The end of a note can be the end of what is mapped, so the header comes first. */
static int read_build_id(struct module_reader *reader, uint64_t address, struct build_id *id)
{
	uint8_t note[NOTE_HEADER_SIZE + BUILD_ID_MAX] = {};
	struct cursor header = cursor_over(note, NOTE_HEADER_SIZE, false);
	int err = module_read_bytes(reader, address, note, NOTE_HEADER_SIZE);

	if (err)
		return err;
	cursor_u32(&header);

	size_t size = cursor_u32(&header);

	size = NOTE_HEADER_SIZE + MIN(size, BUILD_ID_MAX);
	err = module_read_bytes(reader, address, note, size);
	if (!err)
		build_id_from_notes(id, note, size, false);
	return err;
}

/* @attribute is the struct bin_attribute of one file in /sys/module/NAME/sections. */
static int read_section(struct module_reader *reader, struct memory_module *module,
			uint64_t attribute)
{
	const struct module_fields *fields = reader->fields;
	struct memory_section section;
	char name[SYMBOL_NAME_SIZE];
	uint64_t pointer;
	int err = module_read_field(reader, attribute + fields->attribute.offset,
				    fields->attribute_name, &pointer);

	err = err ?: module_read_string(reader, pointer, name, sizeof(name));
	if (!err && fields->section_address.size)
		err = module_read_field(reader, attribute - fields->section_attribute.offset,
					fields->section_address, &section.address);
	else if (!err)
		err = module_read_field(reader, attribute, fields->private, &section.address);
	if (err || !is_file_name(name))
		return err;
	if (streq(name, ".note.gnu.build-id"))
		err = read_build_id(reader, section.address, &module->build_id);
	section.name = arena_strdup(&reader->modules->strings, name);
	if (err)
		return err;
	return section.name ? array_push(&module->sections, section) : -ENOMEM;
}

int module_read_section_list(struct module_reader *reader, struct memory_module *module)
{
	const struct module_fields *fields = reader->fields;
	struct field entry = { .size = fields->bin_attrs.size };
	uint64_t attributes;
	uint64_t array;
	int err = module_read_field(reader, module->address, fields->sect_attrs, &attributes);

	if (err || !attributes)
		return err;
	err = module_read_field(reader, attributes + fields->group.offset, fields->bin_attrs,
				&array);
	for (size_t i = 0; !err && i <= LIMIT_MODULE_SECTIONS; i++, entry.offset += entry.size) {
		uint64_t attribute;

		err = module_read_field(reader, array, entry, &attribute);
		if (err || !attribute)
			return err;
		err = read_section(reader, module, attribute);
	}
	if (err)
		return err;
	return fail(reader->error, EFAULT, "there are more than the limit of %zu",
		    LIMIT_MODULE_SECTIONS);
}
