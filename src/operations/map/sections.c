// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/map/sections.h"

#include "boot/select.h"
#include "boot/warnings.h"
#include "operations/map/memory-rows.h"

/* Whether address minus file offset is the same for a section as for section @text. */
static bool section_shares_text(const struct module *module, uint32_t section, uint32_t text)
{
	const struct placement *ours = &module->layout.sections[section];
	const struct placement *theirs = &module->layout.sections[text];
	const struct object_section *headers = module->object->sections;
	uint64_t in_file = headers[section].file_offset - headers[text].file_offset;

	if (!theirs->loaded || module_section_state(module, section) == KMODMAP_STATE_FREED)
		return false;
	if (ours->address && theirs->address)
		return ours->address - theirs->address == in_file;
	return ours->region == theirs->region && ours->offset - theirs->offset == in_file;
}

/* Empty sections are left out, as they are in sysfs. */
static bool has_row(const struct placement *place)
{
	return place->loaded && place->size;
}

static struct kmodmap_section row_for(const struct module *module, const struct facts *facts,
				      uint32_t index, uint32_t text)
{
	const struct placement *place = &module->layout.sections[index];
	enum kmodmap_state state = module_section_state(module, index);

	return (struct kmodmap_section){
		.module = module->name,
		.name = module->object->sections[index].name,
		.module_file = module->object->path,
		.start = state == KMODMAP_STATE_RESIDENT ? place->address : KMODMAP_UNKNOWN,
		.size = place->size,
		.offset = place->offset,
		.file_offset = module->object->sections[index].file_offset,
		.region = place->region,
		.state = state,
		.basis = module_section_basis(module, facts, index),
		.shares_text = section_shares_text(module, index, text),
	};
}

static size_t count_rows(const struct module *module)
{
	size_t count = 0;

	for (uint32_t i = 1; i < module->object->section_count; i++)
		count += has_row(&module->layout.sections[i]);
	return count;
}

/* Region by region, which is the order in memory. Returns the end of the rows. */
static struct kmodmap_section *add_rows(const struct session *session, const struct module *module,
					struct kmodmap_section *row)
{
	struct facts facts = module_facts_at(session->boot, module, session->at);
	uint32_t text = object_find_section(module->object, ".text");

	for (enum kmodmap_region region = 0; region < REGION_COUNT; region++)
		for (uint32_t i = 1; i < module->object->section_count; i++)
			if (has_row(&module->layout.sections[i]) &&
			    module->layout.sections[i].region == region)
				*row++ = row_for(module, &facts, i, text);
	return row;
}

int sections_list(const struct session *session, const char *const *names, struct arena *arena,
		  const struct kmodmap_section *const **ret, struct error *error)
{
	SCOPED(array_release) module_array modules = {};
	SCOPED(array_release) section_array without_file = {};
	const struct boot *boot = session->boot;
	int failures = boot_select(boot, names, session->at, &modules, error);
	size_t count = 0;

	if (failures < 0)
		return failures;
	array_for_each(module, &modules)
		if (module_has_layout(*module))
			count += count_rows(*module);
		else if (memory_rows_add(boot, *module, &without_file))
			return -ENOMEM;
	count += without_file.count;
	if (modules.count && !count && !failures)
		return fail(error, ENOENT, "no module has a usable file");

	const struct kmodmap_section **list = arena_alloc(arena, (count + 1) * sizeof(void *));
	struct kmodmap_section *rows = arena_alloc(arena, count * sizeof(*rows));

	if (!list || !rows)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		list[i] = &rows[i];
	array_for_each(module, &modules)
		if (module_has_layout(*module))
			rows = add_rows(session, *module, rows);
	array_for_each(row, &without_file)
		*rows++ = *row;

	boot_warn_of_all_traits(boot, &modules);
	*ret = list;
	return failures;
}
