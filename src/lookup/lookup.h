/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding what is at an address or a named place. */
#pragma once

#include "boot/module.h"
#include "formats/text/query.h"

/* An answer, and what is behind it. */
struct lookup {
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
int lookup_address(const struct boot *boot, uint64_t address, uint64_t at, bool returning,
		   struct lookup *lookup, struct error *error);

/* For the other two kinds of query. The reason may point into @reason. */
int lookup_name(const struct boot *boot, const struct query *query, uint64_t at, bool returning,
		struct lookup *lookup, struct error *reason);

/* A byte of a section of a module that has a layout. */
int lookup_in_section(const struct boot *boot, const struct module *module, uint32_t section,
		      uint64_t offset, uint64_t at, struct lookup *lookup, struct error *error);

/* A result with only a status and its reason; and one with a module too, unless that is NULL. */
struct lookup lookup_without_answer(enum kmodmap_status status, const char *reason);
struct lookup lookup_in_module(const struct module *module, enum kmodmap_status status,
			       const char *reason);

/* Adds facts, and brings the answer's status, basis and reason up to date. */
void lookup_add_facts(struct lookup *lookup, const struct facts *facts);
void lookup_add_fact(struct lookup *lookup, enum fact fact, const char *why);

/* Whether a call can end on this byte, so that the next one can be a return address. */
bool lookup_can_call(const struct lookup *lookup);

/*
 * For a result that can call: returns 1 if another symbol may begin at the next byte, and the code
 * shows that no call ends here. A frame at that byte was interrupted.
 */
int lookup_ends_without_call(const struct boot *boot, const struct lookup *lookup);

/* Turns a result for the byte before a return address into one for the address itself. */
void lookup_step_over_call(struct lookup *lookup);
