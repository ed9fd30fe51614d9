/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding what is at an address or a named place. */
#pragma once

#include "boot/module.h"
#include "formats/text/query.h"

/* An answer, and what is behind it. */
struct spot {
	struct kmodmap_answer answer;
	const struct module *module; /* NULL for generated code, and the image as kallsyms has it */
	const struct symbol *symbol; /* if the answer comes from the module's file */
	uint64_t facts; /* as in struct facts */
	const char *why_assumed; /* if one of those made it so */
	enum read_from from;
	enum kmodmap_basis found; /* the basis, but for the facts */
	uint32_t section; /* header index; 0 if the answer does not come from a file */
	bool code;
	bool after_call; /* the byte before was looked up */
};

/* With @returning, @address is a return address. */
int spot_at_address(const struct boot *boot, uint64_t address, uint64_t at, bool returning,
		    struct spot *spot, struct error *error);

/* For the other two kinds of query. The reason may point into @reason. */
int spot_by_name(const struct boot *boot, const struct query *query, uint64_t at, bool returning,
		 struct spot *spot, struct error *reason);

/* A byte of a section of a module that has a layout. */
int spot_in_section(const struct boot *boot, const struct module *module, uint32_t section,
		    uint64_t offset, uint64_t at, struct spot *spot, struct error *error);

/* A spot with only a status and its reason; and one with a module too, unless that is NULL. */
struct spot spot_without_answer(enum kmodmap_status status, const char *reason);
struct spot spot_in_module(const struct module *module, enum kmodmap_status status,
			   const char *reason);

/* Adds facts, and brings the answer's status, basis and reason up to date. */
void spot_add_facts(struct spot *spot, const struct facts *facts);
void spot_add_fact(struct spot *spot, enum fact fact, const char *why);

/* Whether a call can end on this byte, so that the next one can be a return address. */
bool spot_can_call(const struct spot *spot);

/*
 * For a spot that can call: returns 1 if another symbol may begin at the next byte, and the code
 * shows that no call ends here. A frame at that byte was interrupted.
 */
int spot_ends_without_call(const struct boot *boot, const struct spot *spot);

/* Turns a spot for the byte before a return address into one for the address itself. */
void spot_step_over_call(struct spot *spot);
