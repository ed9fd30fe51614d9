// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/cpu-numbers.h"

#include "formats/memory/memory-limits.h"

#define WORD sizeof(uint64_t)

typedef ARRAY(uint32_t) number_array;

/* Each CPU writes its note into its own copy of crash_notes, and the dump has them in order. */
static int find_savers(struct paging *paging, const struct packed_symbols *symbols,
		       number_array *savers, struct error *error)
{
	uint64_t offsets = packed_symbols_lookup(symbols, "__per_cpu_offset");
	uint64_t count = 0;
	uint64_t notes;
	int err = paging_read_number(paging, packed_symbols_lookup(symbols, "crash_notes"), WORD,
				     &notes, error);

	err = err   ?:
		      paging_read_number(paging, packed_symbols_lookup(symbols, "nr_cpu_ids"),
					 sizeof(uint32_t), &count, error);
	for (uint32_t cpu = 0; !err && cpu < MIN(count, LIMIT_CPUS); cpu++) {
		uint64_t name_size = 0;
		uint64_t offset;

		err = paging_read_number(paging, offsets + cpu * WORD, WORD, &offset, error);
		err = err   ?:
			      paging_read_number(paging, notes + offset, sizeof(uint32_t),
						 &name_size, error);
		if (!err && name_size)
			err = array_push(savers, cpu);
	}
	return err;
}

int cpu_numbers_read(struct ram *ram, const struct kernel_tables *tables, cpu_states *cpus,
		     struct error *error)
{
	AUTO(paging_free) struct paging *paging = NULL;
	SCOPED(array_release) number_array savers = {};

	if (!ram->vmcoreinfo || !tables->symbols.count)
		return 0;

	int err = paging_new(ram, &tables->running.form, &paging);

	err = err ?: find_savers(paging, &tables->symbols, &savers, error);
	for (size_t i = 0; !err && savers.count == cpus->count && i < savers.count; i++)
		cpus->items[i].number = savers.items[i];
	return err == -EFAULT ? 0 : err;
}
