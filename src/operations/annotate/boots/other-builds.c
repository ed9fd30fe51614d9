// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/boots/other-builds.h"

#include <inttypes.h>

#include "boot/evidence.h"
#include "formats/elf/bug-table.h"
#include "layout/listed-size.h"
#include "lookup/oops-size.h"

#define REFUTED 1
#define MISPLACED 2
#define ADVICE "; name the build that was loaded with --module-file"

static int check_code(const struct object *object, const struct lookup *lookup,
		      const struct code_dump *dump, struct error *why)
{
	SCOPED(loaded_code_release) struct loaded_code code = {};
	int err = loaded_code_read(object, lookup->section, &code, why);

	if (err || !loaded_code_differs(&code, lookup->answer.section_offset, dump))
		return err;
	error_set(why, "%s has other code than this line" ADVICE, object->path);
	return REFUTED;
}

static int check_trap(const struct object *object, const struct lookup *lookup,
		      const struct trap_source *trap, struct error *why)
{
	SCOPED(array_release) bug_array bugs = {};
	int err = bug_table_read(object, &bugs, why);

	array_for_each(bug, &bugs) {
		if (err || bug->section != lookup->section ||
		    bug->offset != lookup->answer.section_offset ||
		    bug_entry_fits(object, bug, trap->file, trap->line))
			continue;
		error_set(why, "the kernel printed %s:%" PRIu32 ", but %s has line %u there" ADVICE,
			  trap->file, trap->line, object->path, bug->line);
		return REFUTED;
	}
	return err;
}

/* A file that cannot be read again refutes nothing. Whatever needs its code will say so. */
static int check_contents(const struct token *token, const struct lookup *lookup, struct error *why)
{
	AUTO(object_free) struct object *object = NULL;
	int result = object_reopen(lookup->module->object, OBJECT_WITHOUT_DEBUG, &object, why);

	if (!result)
		result = token->kind == TOKEN_CODE ? check_code(object, lookup, &token->code, why) :
						     check_trap(object, lookup, &token->trap, why);
	return result == -ENOMEM ? result : result == REFUTED;
}

/* No module closes a frame of the image, so its size may have lost its last digits unseen. */
static int check_image_size(const struct boot *boot, struct query *query, struct error *why)
{
	uint64_t printed = query->size;
	struct error ignored;
	struct lookup lookup;

	query->size = query->value = 0;
	if (lookup_name(boot, query, ANY_TIME, false, &lookup, &ignored) == -ENOMEM)
		return -ENOMEM;
	if (lookup.answer.status != KMODMAP_STATUS_OK || (lookup.facts & FACT(BUILD_ID_MATCHES)))
		return 0;

	uint64_t size = lookup.symbol ? oops_size(lookup.module, lookup.symbol) :
					lookup.answer.size;

	error_set(why,
		  "%s has size %#" PRIx64 " in %s, not %#" PRIx64
		  "; name the build that ran with --vmlinux",
		  query->symbol, size, lookup.module ? lookup.module->object->path : "its symbols",
		  printed);
	while (size > printed)
		size >>= 4;
	return size != printed;
}

/* A hashed or signed address is far off, and on Thumb one may be off by one. */
static bool lies_elsewhere(const struct token *token, const struct kmodmap_answer *answer)
{
	uint64_t near = (uint64_t)(may_be_hashed(token->address) ? 1 : 16) << 20;
	uint64_t distance = MIN(token->address - answer->address, answer->address - token->address);

	return token->kind == TOKEN_SYMBOL && token->address && token->query.size &&
	       !token->is_debuggers && answer->status == KMODMAP_STATUS_OK &&
	       answer->address != KMODMAP_UNKNOWN && basis_is_firm(answer->basis) && distance > 1 &&
	       distance < near;
}

/* The kernel names a frame from the loaded file's symbols, and ours has lost none of them. */
static bool lacks_function(const struct token *token, const struct lookup *lookup)
{
	const struct module *module = lookup->module;

	return token->kind == TOKEN_SYMBOL && token->query.size && !token->is_debuggers &&
	       lookup->answer.status == KMODMAP_STATUS_NO_SYMBOL && lookup_is_in_module(lookup) &&
	       module_has_layout(module) && !looks_stripped(module->object) &&
	       !(module->facts.set & FACT(BUILD_ID_MATCHES));
}

/* Returns REFUTED or MISPLACED, and then @lookup has the module. */
static int check_token(const struct boot *boot, const struct token *token, struct lookup *lookup,
		       struct error *why)
{
	struct query query = query_of_token(token);
	bool shows_contents = token->kind == TOKEN_CODE || token->trap.line;
	bool is_named = token->kind != TOKEN_MAPPING && query.symbol[0] && query.module.text[0];
	int err;

	if (is_named)
		err = lookup_name(boot, &query, ANY_TIME, false, lookup, why);
	else if (shows_contents && token->address)
		err = lookup_address(boot, token->address, ANY_TIME, false, lookup, why);
	else
		return 0;
	if (err)
		return err == -ENOMEM ? err : 0;

	if (is_named && lookup->answer.status == KMODMAP_STATUS_WRONG_FILE) {
		lookup->answer.module = lookup->answer.module ?: KERNEL_IMAGE_NAME;
		return token_is_in_image(token) ? check_image_size(boot, &query, why) : REFUTED;
	}
	if (is_named && lacks_function(token, lookup)) {
		error_set(why, "%s has no function %s" ADVICE, lookup->module->object->path,
			  query.symbol);
		return REFUTED;
	}
	if (is_named && lies_elsewhere(token, &lookup->answer)) {
		error_set(why, "the inputs have this frame at %#" PRIx64 "; name those of its boot",
			  lookup->answer.address);
		return MISPLACED;
	}
	if (!shows_contents || !lookup->section || !lookup->answer.section ||
	    !lookup_is_in_module(lookup) || (lookup->facts & FACT(TEXT_HAS_BUILD_ID)))
		return 0;
	return check_contents(token, lookup, why);
}

int other_builds_check(struct other_builds *builds, const struct text_boot *text,
		       const char *text_name, const clue_array *clues, const struct lookup *lookup,
		       const char **why)
{
	bool of_image = streq(lookup->answer.module, KERNEL_IMAGE_NAME);

	for (size_t *next = &builds->checked[of_image]; *next < clues->count; ++*next) {
		const struct clue *clue = &clues->items[*next];
		struct error cause;
		struct lookup found;

		if (token_is_in_image(clue->token) != of_image ||
		    table_get(&builds->reasons,
			      of_image ? KERNEL_IMAGE_NAME : clue->token->query.module.text))
			continue;

		int result = check_token(text->boot, clue->token, &found, &cause);

		if (result < 0)
			return result;
		if (!result)
			continue;

		const char *reason =
			boot_reason(text->boot, "%s:%zu: this is another build of %s: %s",
				    text_name, clue->line, found.answer.module, cause.message);

		if (table_put(&builds->reasons, found.answer.module, (void *)reason))
			return -ENOMEM;
		if (result == MISPLACED && !of_image && !builds->why_all_modules)
			builds->why_all_modules = reason;
	}
	*why = table_get(&builds->reasons, lookup->answer.module);
	if (!*why && !of_image)
		*why = builds->why_all_modules;
	return 0;
}

void other_builds_reset(struct other_builds *builds, size_t skipped)
{
	table_release(&builds->reasons);
	*builds = (struct other_builds){ .checked = { skipped, skipped } };
}
