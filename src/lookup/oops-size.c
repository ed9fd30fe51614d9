// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/oops-size.h"

#define LARGEST_PAGE ((uint64_t)256 << 10)

static const struct symbol *next_in_section(const struct module *module,
					    const struct symbol *symbol)
{
	return symbol_from(symbols_around(module->file->stored, symbol), symbol->section,
			   symbol->offset + 1);
}

/* The offset in its region of the first symbol in a later section, or UINT64_MAX. */
static uint64_t next_in_region(const struct module *module, const struct symbol *symbol)
{
	const struct symbol_table *symbols = symbols_around(module->file->stored, symbol);
	uint32_t section = symbol->section;
	const struct placement *places = module->layout.sections;

	/* Within a region, sections lie in header order. */
	for (uint32_t i = section + 1; i < module->object->section_count; i++) {
		const struct symbol *first = symbol_from(symbols, i, 0);

		if (first && places[i].loaded && places[i].region == places[section].region)
			return places[i].offset + first->offset;
	}
	return UINT64_MAX;
}

/* Before 6.4 the code is padded to a page only if the kernel protects modules. */
static uint64_t end_of_region(const struct module *module, enum kmodmap_region region)
{
	const struct layout *layout = &module->layout;
	uint64_t end = round_up(layout->region_size[region], layout->page_size ?: SMALLEST_PAGE);

	for (uint32_t i = 1; !layout->split && i < module->object->section_count; i++) {
		const struct placement *place = &layout->sections[i];

		if (region == KMODMAP_REGION_TEXT && place->region == KMODMAP_REGION_RODATA &&
		    place->address && module->file->base &&
		    place->address - module->file->base < end)
			return layout->region_size[region];
	}
	return end;
}

const struct module *oops_size_module(const struct boot *boot, const struct module *module,
				      const struct symbol *symbol)
{
	const struct placement *place = &module->layout.sections[symbol->section];

	if (!place->code || (!module->layout.code_doubts && !region_is_init(place->region)) ||
	    next_in_section(module, symbol))
		return module;
	return boot_module(boot, module->load, NEED_ALL);
}

uint64_t oops_size(const struct module *module, const struct symbol *symbol)
{
	const struct placement *place = &module->layout.sections[symbol->section];
	const struct symbol *next = next_in_section(module, symbol);

	if (!place->code || (!next && module->is_image))
		return symbol->size;
	if (next)
		return next->offset - symbol->offset;

	uint64_t end = next_in_region(module, symbol);

	if (end == UINT64_MAX)
		end = end_of_region(module, place->region);
	return end - MIN(end, place->offset + symbol->offset);
}

/* Kernels differ in which of the assembler's own symbols they pass over. */
static bool ends_at_mapping_symbol(const struct object *object, const struct symbol *symbol,
				   uint64_t size)
{
	for (uint32_t i = 1; i < object->symbol_count; i++) {
		struct object_symbol raw = object_symbol(object, i);

		if (raw.section == symbol->section && is_mapping_symbol(raw.name) &&
		    !starts_with(raw.name, ".L") && strlen(raw.name) > 2 &&
		    symbol_offset(object, &raw) == symbol->offset + size)
			return true;
	}
	return false;
}

/* Whether the size of a section's last symbol is only as sure as what comes after it. */
static bool could_reach(const struct module *module, const struct symbol *symbol, uint64_t size)
{
	const struct layout *layout = &module->layout;
	const struct placement *place = &layout->sections[symbol->section];
	uint64_t end = add_saturating(place->offset + symbol->offset, size);
	uint64_t region_size = layout->region_size[place->region];

	if (size < symbol->size || end > round_up(region_size, LARGEST_PAGE) + LARGEST_PAGE)
		return false;
	if (layout->code_doubts || (layout->doubts && region_is_init(place->region)) ||
	    module->is_image)
		return true;
	if (next_in_region(module, symbol) != UINT64_MAX)
		return false;
	return end == region_size || (end > region_size && end % SMALLEST_PAGE == 0);
}

bool oops_size_fits(const struct module *module, const struct symbol *symbol, uint64_t size)
{
	uint64_t expected = oops_size(module, symbol);

	/* For data, some kernels print sizes that mean nothing. */
	if (size == expected || size == symbol->size ||
	    !module->layout.sections[symbol->section].code)
		return true;
	if (size < expected && ends_at_mapping_symbol(module->object, symbol, size))
		return true;
	return !next_in_section(module, symbol) && could_reach(module, symbol, size);
}
