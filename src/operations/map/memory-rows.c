// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/map/memory-rows.h"

static int compare_rows(const void *a, const void *b)
{
	const struct kmodmap_section *left = a;
	const struct kmodmap_section *right = b;

	return COMPARE(left->region, right->region) ?: COMPARE(left->start, right->start);
}

int memory_rows_add(const struct boot *boot, const struct module *module, section_array *rows)
{
	const struct memory_module *load = module->load->memory;
	size_t first = rows->count;

	if (!load)
		return 0;
	array_for_each(section, &load->sections) {
		const struct memory_region *region = memory_region_at(load, section->address);

		if (!region)
			continue;

		struct kmodmap_section row = {
			.module = module->name,
			.name = pool_add(&boot->inputs->names, section->name),
			.start = section->address,
			.size = KMODMAP_UNKNOWN,
			.offset = section->address - region->start,
			.file_offset = KMODMAP_UNKNOWN,
			.region = region->kind,
			.state = KMODMAP_STATE_RESIDENT,
			.basis = KMODMAP_BASIS_OBSERVED,
		};

		if (!row.name || array_push(rows, row))
			return -ENOMEM;
	}
	if (rows->count > first)
		qsort(rows->items + first, rows->count - first, sizeof(*rows->items), compare_rows);
	return 0;
}
