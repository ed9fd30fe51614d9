// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/mend/mapping-file.h"

#include "base/limits.h"
#include "boot/image.h"
#include "formats/perf/parking.h"
#include "lookup/lookup.h"
#include "operations/mend/perf-module.h"

typedef ARRAY(uint64_t) address_array;

static bool is_wanted_code(const struct placement *place, bool init)
{
	return place->code && region_is_init(place->region) == init;
}

/* The range starts with the region, as perf's own mapping did. */
static void range_from_layout(const struct module *module, bool init, struct code_range *range)
{
	array_for_each(section, &module->resident) {
		const struct placement *place = &module->layout.sections[section->index];

		if (!is_wanted_code(place, init))
			continue;
		if (!range->end)
			range->start = range->end = place->address -
						    MIN(place->offset, place->address);
		if (add_saturating(place->address, place->size) - range->start <= LARGEST_MODULE)
			range->end = MAX(range->end, place->address + place->size);
	}
}

static void range_from_kallsyms(const struct boot *boot, const struct symbol_list *list,
				const struct module *module, struct code_range *range)
{
	uint64_t reach = MIN(module->file->size ?: LARGEST_MODULE, LARGEST_MODULE);

	range->start = range->end = module->file->base;
	array_for_each(line, &kallsyms_of_load(list, module->load)->lines) {
		uint64_t address = (*line)->address;

		if (!kallsym_is_code(*line) || module->file->is_replaced)
			continue;
		if (!range->start)
			range->start = range->end = address;
		if (address - range->start < reach)
			range->end = MAX(range->end, symbol_list_find(boot, list, address).end);
	}
	range->end = MIN(range->end, add_saturating(range->start, reach));
}

int mapping_file_range(const struct boot *boot, const struct module *module, bool init,
		       struct code_range *range)
{
	const struct symbol_list *list = boot_kallsyms(boot);

	if (!list)
		return -ENOMEM;
	*range = (struct code_range){};
	range_from_layout(module, init, range);
	if (!range->end)
		range_from_kallsyms(boot, list, module, range);
	return 0;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int add_edge(address_array *edges, struct code_range range, uint64_t address)
{
	return address >= range.start && address < range.end ? array_push(edges, address) : 0;
}

/* All the addresses at which the name may change, in order, and then the end of the range. */
static int find_edges(const struct boot *boot, const struct module *module, struct code_range range,
		      address_array *edges, struct error *error)
{
	const struct symbol_list *list = boot_kallsyms(boot);

	if (!list)
		return -ENOMEM;

	int err = array_push(edges, range.end);

	array_for_each(line, &kallsyms_of_load(list, module->load)->lines)
		err = err ?: add_edge(edges, range, (*line)->address);

	if (!err && module_has_layout(module)) {
		err = stored_file_read_symbols(module->file->stored, error);
		array_for_each(symbol, &module->file->stored->symbols.symbols) {
			uint64_t section = module->layout.sections[symbol->section].address;

			err = err ?: add_edge(edges, range, section + symbol->offset);
			err = err ?: add_edge(edges, range, section + symbol->end);
		}
	}
	array_sort(edges, compare_addresses);
	return err;
}

/* perf's search goes astray if symbols overlap, so each byte gets only its innermost name. */
static int add_names(const struct linker *linker, const struct module *module,
		     struct code_range range, struct perf_module *file, struct error *error)
{
	SCOPED(array_release) address_array edges = {};
	int err = find_edges(linker->boot, module, range, &edges, error);

	for (size_t i = 0; !err && i + 1 < edges.count; i++) {
		uint64_t start = edges.items[i];
		uint64_t length = edges.items[i + 1] - start;
		struct lookup lookup;

		if (!length)
			continue;
		err = lookup_address(linker->boot, start, linker->at, false, &lookup, error);
		if (err || lookup.answer.status != KMODMAP_STATUS_OK || !lookup.module ||
		    lookup.module->load != module->load)
			continue;
		if (lookup.answer.offset < lookup.answer.size)
			length = MIN(length, lookup.answer.size - lookup.answer.offset);
		err = perf_module_name(file, lookup.answer.symbol, start, start + length);
	}
	return err;
}

static int add_code(struct linker *linker, const struct module *module, struct linked_files *files,
		    struct perf_module *file)
{
	struct error cause;
	int err = linker_link(linker, module, files, &cause);

	if (!err)
		return perf_module_take(file, &files->linked.output);
	if (err == -ENOMEM)
		return err;
	log_warning(linker->boot->log, "%s gets names, but no code or source lines: %s",
		    module->name, cause.message);
	return 0;
}

int mapping_file_make(struct linker *linker, const struct module *module, const char *name,
		      struct remap *remap, struct parked_names *parked, struct bytes *file,
		      struct error *error)
{
	const struct code_range range = { remap->start, remap->start + remap->length };
	SCOPED(linked_files_release) struct linked_files files = {};
	SCOPED(perf_module_release)
	struct perf_module made = {
		.output = { .type = ET_EXEC,
			    .machine = linker->boot->kernel.machine,
			    .is_64bit = range.start > UINT32_MAX },
		.start = range.start,
		.end = range.end,
	};
	int err = 0;

	if (module_has_layout(module)) {
		made.output = elf_output_like(module->object, ET_EXEC);
		err = add_code(linker, module, &files, &made);
	}
	err = err ?: add_names(linker, module, range, &made, error);
	err = err ?: perf_module_write(&made, name, file, error);

	remap->build_id = made.output.build_id;
	remap->parked_at = PARKING_START + parked->size;
	perf_module_list(&made, name, remap->parked_at, &parked->lines);

	/* perf lets the last symbol of a module reach up to two pages on. */
	parked->size += MIN(remap->length, LARGEST_MODULE) + (uint64_t)2 * SMALLEST_PAGE;
	return err;
}
