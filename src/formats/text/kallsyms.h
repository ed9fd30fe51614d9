/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* /proc/kallsyms and System.map, live or pasted. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/log.h"
#include "base/table.h"
#include "base/text.h"
#include "formats/text/lines.h"

/*
 * kmodmap puts such a symbol among those that it writes for a module or the image, if they may be
 * wrong or if some may be missing. It is absolute, so perf ignores it.
 */
#define MARK_ASSUMED "__kmodmap_assumed"
#define MARK_PARTIAL "__kmodmap_partial"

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
	bool is_damaged; /* a line that began with an address had to be left out */
	struct arena strings;
	struct table by_name; /* built by kallsyms_named() */
	const struct kallsym **namesakes;
};

/*
 * Fills a zeroed table, leaving mapping symbols out. A damaged line costs only itself, with a
 * warning. It is an error if there is text but no symbol in it.
 */
int kallsyms_read(int fd, const char *name, const struct log *log, struct kallsyms *table,
		  struct error *error);
void kallsyms_release(struct kallsyms *table);

/* For a table that was filled otherwise: by address, keeping the order of equals. 0 or -ENOMEM. */
int kallsyms_sort(struct kallsyms *table);

/* One symbol of a name, or NULL; then the next of that name. The symbols must no longer move. */
int kallsyms_named(struct kallsyms *table, const char *name, const struct kallsym **ret);
const struct kallsym *kallsyms_namesake(const struct kallsyms *table, const struct kallsym *symbol);

bool kallsyms_has_image_code(const struct kallsyms *table);

/* The address of a symbol of the kernel image, or 0. */
uint64_t kallsyms_image_address(const struct kallsyms *table, const char *name);

static inline bool kallsym_is_code(const struct kallsym *symbol)
{
	return (symbol->type | 0x20) == 't' || (symbol->type | 0x20) == 'w';
}

/* Names in brackets that are no modules. */
static inline bool is_generated_owner(const char *owner)
{
	return streq(owner, "bpf") || starts_with(owner, "__builtin__");
}

/* The assembler's own marks, such as $x and .L1, which name nothing. */
static inline bool is_mapping_symbol(const char *name)
{
	return name[0] == '$' || (name[0] == '.' && name[1] == 'L') ||
	       (name[0] == 'L' && name[1] == '0');
}
