/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the parts of lookup_name() share. */
#pragma once

#include "lookup/lookup.h"

struct question {
	const struct boot *boot;
	const struct query *query;
	uint64_t at;
	bool returning;
	struct lookup *lookup;
	struct error *error; /* holds the result's reason too */
};

/* Answers with a status whose reason is in question->error. @module may be NULL. Returns 0. */
int answer_with(const struct question *question, enum kmodmap_status status,
		const struct module *module);

/* Answers that the query's offset lies beyond the @size bytes of its symbol or section. */
int answer_overshoot(const struct question *question, uint64_t size, const struct module *module);

/* Answers that the query is about another build, for the reason in question->error. */
int answer_other_build(const struct question *question, const struct module *module);

/* @named is NULL if the query names the image, generated code or nothing. */
int answer_symbol(const struct question *question, const struct module *named);
int answer_offset(const struct question *question, const struct module *module);

/* The query's symbol is the name of a section of @module, which has a layout. */
int answer_section(const struct question *question, const struct module *module);
