/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The boot that a text's addresses belong to. At first that is the context's. What the text adds
 * goes into a copy, and if the text is of another boot, only what it shows itself is used.
 */
#pragma once

#include "lookup/resolver.h"
#include "operations/annotate/scan/token.h"

/* What the functions that take in a fact return if the boot says otherwise. */
#define TEXT_DIFFERS 1

struct text_boot {
	const struct session *parent; /* the context's, which is never changed */
	struct error *error;

	struct session own; /* it has no boot while the parent's serves */
	const struct boot *boot; /* of one of the two */
	struct resolver *resolver;
	const char *release; /* the text's, or NULL */
	bool diverged; /* no address of the inputs is used */
	bool has_additions;
	bool agrees; /* the text has shown an address that the inputs have too */
	struct error difference; /* the last one */
};

static inline bool lookup_is_in_module(const struct lookup *lookup)
{
	return lookup->module && !lookup->module->is_image;
}

/* Forgets all that the text has added. Call it first, and again after a refresh of the context. */
int text_boot_reset(struct text_boot *text, bool diverged, const char *release);
void text_boot_release(struct text_boot *text);

/* Adds to the boot with no check. */
int text_boot_add(struct text_boot *text, const struct source_info *info);

/* Whether a token is about the examined kernel, and not about its host or its guest. */
bool text_boot_covers(const struct text_boot *text, const struct token *token);

/* Whether anything says where some code is loaded. */
bool knows_an_address(const struct boot *boot);

/* The token's query, with the kernel image as its module where the token implies that. */
struct query query_of_token(const struct token *token);

/* ---- text-learn.c ---- */

/* Hold what a line shows against the boot, and add it unless they return TEXT_DIFFERS. */
int text_boot_learn(struct text_boot *text, const struct token *token);
int text_boot_learn_offset(struct text_boot *text, const struct kernel_offset *offset);

/*
 * Sets *why if the inputs' boot shows that a module's file was rebuilt. It then serves no other
 * boot of that release either, unless the user chose files with --module-file.
 */
int text_boot_inherit_refutation(const struct text_boot *text, const char *name, const char **why);
