/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which DIE covers an address. Where ranges overlap, the one added last wins. */
#pragma once

#include <elfutils/libdw.h>
#include <stdint.h>

#include "base/array.h"

#define NO_OWNER UINT32_MAX

struct owned_range {
	uint64_t start;
	uint64_t end;
	uint32_t owner;
};

/* Reaches to the start of the next piece. */
struct range_piece {
	uint64_t start;
	uint32_t owner;
	uint32_t skip; /* while building: leads towards the next piece without an owner */
};

/* A zeroed map is empty. */
struct range_map {
	ARRAY(struct owned_range) added;
	ARRAY(struct range_piece) pieces;
};

/* These give a range, or the code of @die, to @owner. They return 0, -EBADMSG or -ENOMEM. */
int range_map_add_range(struct range_map *map, uint64_t start, uint64_t end, uint32_t owner);
int range_map_add(struct range_map *map, Dwarf_Die *die, uint32_t owner);

/* Makes what was added searchable. Returns 0 or -ENOMEM. */
int range_map_build(struct range_map *map);

/* NULL if nothing covers the address. A new piece begins wherever a range begins or ends. */
const struct range_piece *range_map_find(const struct range_map *map, uint64_t address);

void range_map_release(struct range_map *map);
