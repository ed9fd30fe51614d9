/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* kallsyms or a System.map: which of its lines name memory, and whether any may be missing. */
#pragma once

#include "formats/text/kallsyms.h"
#include "source/info.h"

typedef ARRAY(const struct kallsym *) kallsym_array;

/* What stands in brackets after some of the lines. */
struct symbol_owner {
	const char *name;
	kallsym_array lines; /* by address; none that are absolute, or known to be freed */
	uint32_t freed_from; /* the lines from this position in the file on are freed init code */
	bool is_scattered; /* its code is listed in several runs, and one of them may be that */
	bool has_moved; /* a more trusted input has the module elsewhere */
	const char *why_partial; /* set if lines of it may be missing */
	const char *why_assumed; /* set if kmodmap wrote them, and was not sure */
};

struct symbol_list {
	struct kallsyms *table;
	ARRAY(struct symbol_owner *) owners; /* by address */
	struct table owners_by_name;
	bool is_old; /* the kernel has run on since, so its generated code may be gone */
	bool is_ignored; /* it is of another boot or of several, and serves only to cast doubt */
	const char *why_other_build; /* or boot, than the other inputs are of */

	/* Of the image. An address is 0 if the list lacks that symbol. */
	bool has_code;
	bool has_two_boots;
	uint64_t text;
	uint64_t stext;
	uint64_t ends[3]; /* _etext, _edata and _end */
	const char *why_partial;
	const char *why_assumed;
};

/* Fills a zeroed list. @table must outlive it. Release it on failure too. */
int symbol_list_init(struct symbol_list *list, struct kallsyms *table);
void symbol_list_release(struct symbol_list *list);

static inline uint64_t symbol_list_start(const struct symbol_list *list)
{
	return list->text ?: list->stext;
}

static inline uint64_t symbol_list_end(const struct symbol_list *list)
{
	return list->ends[2] ?: UINT64_MAX;
}

static inline bool kallsym_is_absolute(const struct kallsym *symbol)
{
	return strchr("aAuUnN?", symbol->type);
}

/* Returns 1 if the recorded image stops at one of @ends, -1 if not, and 0 if that is unknown. */
int compare_image_length(const struct image_info *image, const uint64_t ends[3], uint64_t slide);
