/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The boot that a text's addresses belong to. At first that is the context's. What the text adds
 * goes into a copy, and once the text contradicts the inputs, only what it shows itself is used.
 */
#pragma once

#include "lookup/resolver.h"
#include "operations/annotate/other-builds.h"
#include "operations/annotate/scan/token.h"

struct text_boot {
	const struct session *parent; /* the context's, which is never changed */
	const char *text_name;
	const struct settings *given; /* the user's */
	size_t line_number;
	struct error *error;

	struct session own; /* it has no boot while the parent's serves */
	const struct boot *boot; /* of one of the two */
	struct resolver *resolver;
	uint64_t parent_epoch; /* as of when the text's own boot was made */
	size_t boots; /* how often that has happened */
	bool diverged; /* no address of the inputs is used */
	bool warned; /* of another boot */
	bool has_refuted; /* a file in its own boot */
	bool hinted; /* that nothing gives a base */
	const char *release; /* that the text showed last */
	struct arena arena;
	load_array shown; /* the bases that the text has spelt out */
	struct table shown_names;
	struct image_info shown_image;
	struct other_builds builds;
};

static inline bool spot_is_in_module(const struct spot *spot)
{
	return spot->module && !spot->module->is_image;
}

/* Call this before each line, as the context may have been refreshed. */
int text_boot_update(struct text_boot *text);

/* Takes in what a token shows. The boot may be another afterwards. */
int text_boot_learn(struct text_boot *text, const struct token *token);

/* The same for a release, of @length bytes, and for a "Kernel Offset" line. */
int text_boot_take_release(struct text_boot *text, const char *name, size_t length);
int text_boot_take_offset(struct text_boot *text, const struct kernel_offset *offset);

/* The text goes on with its next boot. Forgets its frames, its offset and what @was_inferred. */
int text_boot_reboot(struct text_boot *text, bool was_inferred);

/* Holds what a line shows against the boot, changes boots if it differs, and adds it. */
int text_boot_take(struct text_boot *text, const struct source_info *info);

/* The same for a line which says only that an address is in a module. */
int text_boot_take_owner(struct text_boot *text, const char *module, uint64_t address);

/* The report's list of modules, in @list_line, lacks one that the boot has at a frame. */
int text_boot_take_absence(struct text_boot *text, const struct spot *frame, size_t list_line);

/* The present line's answer @spot is "wrong-file". This ends the life of the spot. */
int text_boot_take_other_build(struct text_boot *text, const struct spot *spot);

/* Keeps a load for the boots that the text changes to later. */
int text_boot_remember(struct text_boot *text, const struct load *load);

/* Makes text->boot the text's own, so that it may be written to. */
int text_boot_fork(struct text_boot *text);

/* Builds the text's own boot anew, for the files of text->release and with all that was shown. */
int text_boot_reopen(struct text_boot *text);

/* Whether a token is about the examined kernel, and not about its host or its guest. */
bool text_boot_covers(const struct text_boot *text, const struct token *token);

/* Like resolve_address(), but *ret is NULL unless a symbol of the text's boot is there. */
int text_boot_resolve(struct text_boot *text, uint64_t address, unsigned int flags,
		      const struct spot **ret);

/* For a frame that stays unnamed: says, once, if that is for want of any base. */
void text_boot_hint_at_bases(struct text_boot *text);

/* The token's query, with the kernel image as its module where the token implies that. */
struct query query_of_token(const struct token *token);

/* Like resolve_query(), for a token's symbol. */
int text_boot_resolve_symbol(struct text_boot *text, const struct token *token, unsigned int flags,
			     const struct spot **ret);

void text_boot_release(struct text_boot *text);
