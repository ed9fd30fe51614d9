/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Columns, and how one value of each type is written. */
#pragma once

#include <kmodmap.h>

#include "cli/escape.h"

enum cell_type {
	CELL_TEXT,
	CELL_HEX,
	CELL_DECIMAL,
	CELL_TIME, /* nanoseconds, written as seconds */
	CELL_SHARE, /* from share_of(), written as a percentage */
	CELL_INLINES,
};

/* NULL and KMODMAP_UNKNOWN are missing values. */
union cell {
	const char *text;
	uint64_t number;
	const struct kmodmap_source *inlines;
};

struct column {
	const char *name;
	enum cell_type type;
	unsigned int needs; /* the kmodmap_flags without which it stays empty */
};

/* In hundredths of a percent. */
static inline uint64_t share_of(double part, double whole)
{
	return whole > 0 ? (uint64_t)(part / whole * 10000 + 0.5) : KMODMAP_UNKNOWN;
}

void cell_write(struct text *text, enum cell_type type, union cell cell, enum syntax syntax);
