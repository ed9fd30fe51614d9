/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the symbols that a query's name may stand for, in the files and in kallsyms. */
#pragma once

#include "lookup/question.h"

/* A symbol of the wanted name, from a file or else from kallsyms. */
struct symbol_match {
	const struct module *module;
	const struct symbol *symbol;
	const struct kallsym *listed;
	uint64_t size; /* as an oops prints it */
	uint64_t end; /* where @listed stops */
};

struct symbol_matches {
	size_t count;
	struct symbol_match last;
};

struct symbol_search {
	const struct boot *boot;
	const struct query *query;
	uint64_t at;
	struct error *error;
	char stem[SYMBOL_NAME_SIZE + 1]; /* the name and a dot */
	bool tries_listed_clones; /* a last resort, as kallsyms has no index for that */
	struct symbol_matches fitting; /* those that agree with the query's /SIZE */
	struct symbol_matches data; /* variables, whose size is not held against it */
	struct symbol_matches other;
};

/* Set the first four fields and zero the rest. @named is as for answer_symbol(). */
int symbol_search_run(struct symbol_search *search, const struct module *named);
