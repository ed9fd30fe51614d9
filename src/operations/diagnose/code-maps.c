// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/diagnose/code-maps.h"

static const struct load *mapping_at(const struct code_maps *maps, enum load_kind kind,
				     uint64_t address, uint64_t at)
{
	return loads_next(&(struct load_search){ &maps->mappings, kind, address, at, NULL, 0 });
}

/*
 * Mirrors machine__process_ksymbol(). Code that starts inside a mapping gets none of its own, and
 * when it goes away it takes that other mapping with it.
 */
static int take_record(struct code_maps *maps, const struct load *record)
{
	uint64_t now = record->when.from;
	const struct load *mapping = mapping_at(maps, LOAD_GENERATED, record->start, now);

	if (record->kind == LOAD_MODULE)
		return loads_insert(&maps->mappings, record);
	if (!record->size)
		return mapping ? loads_end(&maps->mappings, LOAD_GENERATED, mapping->start, now) :
				 0;
	if (mapping || mapping_at(maps, LOAD_MODULE, record->start, now))
		return 0;
	return loads_insert(&maps->mappings, record);
}

int code_maps_update(struct code_maps *maps, const load_array *records)
{
	int err = 0;

	while (!err && maps->records_taken < records->count)
		err = take_record(maps, &records->items[maps->records_taken++]);
	return err;
}

enum naming code_maps_judge(const struct code_maps *maps, uint64_t start, uint64_t address,
			    uint64_t at)
{
	const struct load *mapping = mapping_at(maps, LOAD_GENERATED, address, at);

	if (!mapping)
		return LEFT_UNKNOWN;
	return mapping->start == start ? NAMED_RIGHTLY : MISNAMED;
}
