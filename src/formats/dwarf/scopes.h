/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The functions of one compilation unit, and the calls that were inlined into them. */
#pragma once

#include "formats/dwarf/dwarf-image.h"
#include "formats/dwarf/range-map.h"

struct scope {
	const char *function; /* lives with the DWARF; may be NULL */
	uint32_t caller; /* the scope that this was inlined into, or NO_OWNER */
	uint32_t call_file;
	uint32_t call_line;
};

/* A zeroed tree is empty. */
struct scope_tree {
	struct dwarf_image *image;
	ARRAY(struct scope) scopes;
	struct range_map ranges;
};

/* Returns 0, -EBADMSG, -ESTALE or -ENOMEM. */
int scope_tree_read(struct scope_tree *tree, struct dwarf_image *image, Dwarf_Die *unit);

/* The innermost scope at an address, or NULL. */
const struct scope *scope_tree_find(const struct scope_tree *tree, uint64_t address);

/* NULL if the scope was not inlined. */
const struct scope *scope_tree_caller(const struct scope_tree *tree, const struct scope *scope);

void scope_tree_release(struct scope_tree *tree);
