// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/dwarf/scopes.h"

#include <dwarf.h>

#define MAX_NESTING 512
#define MAX_REFERENCES 16

struct position {
	uint32_t scope; /* the enclosing one, or NO_OWNER */
	unsigned int depth;
	bool in_namespace;
};

/* Not dwarf_diename(), which may open a split DWARF file wherever the unit says it is. */
static const char *function_name(struct dwarf_image *image, Dwarf_Die die)
{
	const Dwarf_CU *unit = die.cu;
	Dwarf_Attribute attribute;

	for (int i = 0; i < MAX_REFERENCES; i++) {
		if (dwarf_attr(&die, DW_AT_name, &attribute))
			return dwarf_formstring(&attribute);
		if (!dwarf_attr(&die, DW_AT_abstract_origin, &attribute) &&
		    !dwarf_attr(&die, DW_AT_specification, &attribute))
			break;
		if (!dwarf_formref_die(&attribute, &die))
			break;
		/* After link-time optimization the name is in another unit. */
		if (die.cu != unit && dwarf_image_prepare_unit(image, &die))
			break;
	}
	return NULL;
}

static uint32_t number_or(Dwarf_Die *die, unsigned int name, uint32_t otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	if (dwarf_formudata(dwarf_attr(die, name, &attribute), &value) || value > UINT32_MAX)
		return otherwise;
	return (uint32_t)value;
}

/* Makes @die the current scope. Returns 1 for a function that has no code of its own. */
static int enter_scope(struct scope_tree *tree, Dwarf_Die *die, bool inlined, uint32_t *current)
{
	size_t ranges_before = tree->ranges.added.count;
	uint32_t index = (uint32_t)tree->scopes.count;
	int err = range_map_add(&tree->ranges, die, index);

	if (err)
		return err;
	if (!inlined && tree->ranges.added.count == ranges_before)
		return 1;

	struct scope scope = { .function = function_name(tree->image, *die), .caller = NO_OWNER };

	if (inlined) {
		scope.caller = *current;
		scope.call_file = number_or(die, DW_AT_call_file, UINT32_MAX);
		scope.call_line = number_or(die, DW_AT_call_line, 0);
	}
	*current = index;
	return array_push(&tree->scopes, scope);
}

static int visit_children(struct scope_tree *tree, Dwarf_Die *parent, struct position position);

static int visit(struct scope_tree *tree, Dwarf_Die *die, struct position position)
{
	int tag = dwarf_tag(die);
	int result = 0;

	switch (tag) {
	case DW_TAG_invalid:
		return -EBADMSG;
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
		result = enter_scope(tree, die, tag == DW_TAG_inlined_subroutine, &position.scope);
		break;
	case DW_TAG_namespace:
		position.in_namespace = true;
		break;
	case DW_TAG_lexical_block:
		break;
	default:
		/* Types are the bulk of a unit. Those of Rust hold code, those of C do not. */
		if (!position.in_namespace)
			return 0;
	}
	if (result)
		return result < 0 ? result : 0;
	return visit_children(tree, die, position);
}

static int visit_children(struct scope_tree *tree, Dwarf_Die *parent, struct position position)
{
	Dwarf_Die die;
	int end;

	if (++position.depth > MAX_NESTING)
		return -EBADMSG;

	for (end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int err = visit(tree, &die, position);

		if (err)
			return err;
	}
	return end < 0 ? -EBADMSG : 0;
}

/* A scope is added before those inside it, which therefore win its addresses. */
int scope_tree_read(struct scope_tree *tree, struct dwarf_image *image, Dwarf_Die *unit)
{
	int err = dwarf_image_prepare_unit(image, unit);

	tree->image = image;
	err = err ?: visit_children(tree, unit, (struct position){ .scope = NO_OWNER });
	return err ?: range_map_build(&tree->ranges);
}

const struct scope *scope_tree_find(const struct scope_tree *tree, uint64_t address)
{
	const struct range_piece *piece = range_map_find(&tree->ranges, address);

	return piece ? &tree->scopes.items[piece->owner] : NULL;
}

const struct scope *scope_tree_caller(const struct scope_tree *tree, const struct scope *scope)
{
	return scope->caller == NO_OWNER ? NULL : &tree->scopes.items[scope->caller];
}

void scope_tree_release(struct scope_tree *tree)
{
	free(tree->scopes.items);
	range_map_release(&tree->ranges);
	*tree = (struct scope_tree){};
}
