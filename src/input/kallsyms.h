/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* /proc/kallsyms and System.map, live or pasted. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/log.h"
#include "base/text.h"
#include "input/lines.h"

struct kallsym {
	uint64_t address;
	const char *name;
	const char *owner; /* what the brackets hold, one pointer per owner; NULL for the image */
	uint32_t order; /* position in the file */
	char type;
};

struct kallsyms {
	ARRAY(struct kallsym) symbols; /* by address, then order; none at address 0 */
	bool hidden; /* there were symbols, but every address was 0 or (null) */
	struct arena strings;
};

/*
 * Fills a zeroed table, leaving mapping symbols out. A damaged line costs only itself, with a
 * warning. It is an error if there is text but no symbol in it.
 */
int kallsyms_read(int fd, const char *name, const struct log *log, struct kallsyms *table,
		  struct error *error);
void kallsyms_release(struct kallsyms *table);

/* The assembler's own marks, such as $x and .L1, which name nothing. */
static inline bool is_mapping_symbol(const char *name)
{
	return name[0] == '$' || starts_with(name, ".L") || starts_with(name, "L0");
}
