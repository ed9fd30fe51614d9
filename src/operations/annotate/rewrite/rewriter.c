// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/rewrite/rewriter.h"

#include "boot/image.h"
#include "layout/calls/interrupts.h"
#include "lookup/oops-size.h"
#include "operations/annotate/rewrite/perf-names.h"
#include "operations/annotate/scan/words.h"

#define SOURCE_FLAGS (KMODMAP_LINES | KMODMAP_INLINES)

void rewriter_release(struct rewriter *rewriter)
{
	formatter_release(&rewriter->formatter);
	prescan_release(&rewriter->ahead.prescan);
	text_boot_release(&rewriter->text);
}

void rewriter_copy_up_to(struct rewriter *rewriter, const char *end)
{
	buffer_add(&rewriter->formatter.out, rewriter->copied, (size_t)(end - rewriter->copied));
	rewriter->copied = end;
}

static void cut_out(struct rewriter *rewriter, const char *start, const char *end)
{
	rewriter_copy_up_to(rewriter, start);
	rewriter->copied = end;
}

/* In garbled text, what is right behind a frame would run into an added line number or name. */
static bool would_run_on(const char *rest)
{
	return is_letter(*rest) || is_digit(*rest) || *rest == '_' || *skip_name(rest) == '+';
}

static bool wants_source(const struct rewriter *rewriter, const struct token *token)
{
	return (rewriter->flags & SOURCE_FLAGS) && !token->has_source && !would_run_on(token->end);
}

static unsigned int lookup_flags(const struct rewriter *rewriter, const struct token *token)
{
	return (wants_source(rewriter, token) ? rewriter->flags & SOURCE_FLAGS : 0) |
	       (token->returning ? KMODMAP_RETURN_ADDRESS : 0);
}

/* Of all addresses in a text, only that of a fault may be a module's data. */
static unsigned int address_flags(const struct rewriter *rewriter, const struct token *token)
{
	return lookup_flags(rewriter, token) | (token->kind == TOKEN_FAULT ? 0 : KMODMAP_EXECUTED);
}

static int add_source(struct rewriter *rewriter, const struct token *token, const struct spot *spot)
{
	if (!wants_source(rewriter, token))
		return 0;
	rewriter_copy_up_to(rewriter, token->end);
	format_source(&rewriter->formatter, spot->answer.source);
	return 0;
}

static void demangle_in_place(struct rewriter *rewriter, const struct token *token)
{
	char name[SYMBOL_NAME_SIZE];

	if (!rewriter->formatter.demangles || !token->name || *token->name != '_' ||
	    !copy_word(name, sizeof(name), token->name, token->name_end))
		return;
	cut_out(rewriter, token->name, token->name_end);
	format_name(&rewriter->formatter, name);
}

/* Whether a frame that has no name deserves a hint. User space has registers and stacks too. */
static bool may_be_kernels(const struct token *token)
{
	const uint64_t lowest_32bit_module = 0x7f000000;
	const uint64_t usual_32bit_module = 0xbf000000;
	uint64_t address = token->address;

	if (token->kind == TOKEN_MAP_OFFSET)
		return true;
	if (address > UINT32_MAX)
		return address > INT64_MAX || address >> 32 == 0x3ff; /* s390 */
	return address >=
	       (token->is_register || token->is_number ? usual_32bit_module : lowest_32bit_module);
}

/* A number is named only as code. On a 32-bit kernel a negative one has its sign extended. */
static int resolve_number(struct rewriter *rewriter, const struct token *token,
			  const struct spot **spot)
{
	unsigned int flags = address_flags(rewriter, token);
	uint64_t address = token->address;
	int err = text_boot_resolve(&rewriter->text, address, flags, spot);

	if (!err && !*spot && address >= (uint64_t)INT32_MIN)
		err = text_boot_resolve(&rewriter->text, (uint32_t)address, flags, spot);
	if (*spot && !(*spot)->code)
		*spot = NULL;
	return err;
}

static int resolve_bare(struct rewriter *rewriter, const struct token *token,
			const struct spot **spot)
{
	unsigned int flags = address_flags(rewriter, token);

	if (token->kind == TOKEN_MAP_OFFSET)
		return perf_resolve_map_offset(&rewriter->text, token, flags, spot);
	if (token->is_number)
		return resolve_number(rewriter, token, spot);
	return text_boot_resolve(&rewriter->text, token->address, flags, spot);
}

/*
 * A frame in a module that its report does not list contradicts the inputs. Any other number may
 * point at memory that the module got later, and merely stays unnamed. So may a frame, once a
 * module has been unloaded.
 */
static int check_linked_in(struct rewriter *rewriter, const struct token *token,
			   const struct spot **spot)
{
	struct text_boot *text = &rewriter->text;
	const struct spot *found = *spot;
	const struct linked_list *list = linked_lists_find(&rewriter->ahead.prescan.linked_in,
							   text->line_number);

	if (!list || (token->kind != TOKEN_ADDRESS && token->kind != TOKEN_FAULT))
		return 0;
	if (!spot_is_in_module(found) || !linked_list_rules_out(list, text->boot, found->module))
		return 0;
	*spot = NULL;
	if (list->has_unloaded || token->is_number || token->kind == TOKEN_FAULT ||
	    text->diverged || found->module->load->kind == LOAD_INFERRED)
		return 0;
	return text_boot_take_absence(text, found, list->line);
}

/* Finds the name of a token that has none. *spot is NULL if there is none to be had. */
static int find_name(struct rewriter *rewriter, const struct token *token, const struct spot **spot)
{
	int result = resolve_bare(rewriter, token, spot);

	if (!result && *spot)
		result = check_linked_in(rewriter, token, spot);
	if (!result && !*spot && token->kind != TOKEN_FAULT && may_be_kernels(token)) {
		result = look_ahead_at_bare_frame(&rewriter->ahead, &rewriter->text,
						  token->address);
		if (result > 0)
			result = resolve_bare(rewriter, token, spot);
		if (!result && !*spot)
			text_boot_hint_at_bases(&rewriter->text);
	}
	if (result || !*spot || spot_is_in_module(*spot) || token->place == STACK_NONE)
		return result;

	const char *name = (*spot)->answer.symbol;

	copy_word(rewriter->frame_above, sizeof(rewriter->frame_above), name, name + strlen(name));
	return 0;
}

static int append_name(struct rewriter *rewriter, const struct token *token,
		       const struct spot *spot)
{
	struct spot sized = *spot;

	if (spot->symbol) {
		sized.module = oops_size_module(rewriter->text.boot, spot->module, spot->symbol);
		if (!sized.module)
			return -ENOMEM;
	}
	rewriter_copy_up_to(rewriter, token->end);
	format_kernel_frame(&rewriter->formatter, &sized);
	return add_source(rewriter, token, spot);
}

static int annotate_address(struct rewriter *rewriter, const struct token *token)
{
	const struct spot *spot = NULL;
	int err = find_name(rewriter, token, &spot);

	if (err || !spot)
		return err;
	if (token->kind == TOKEN_FAULT && !spot_is_in_module(spot) &&
	    !(spot->code && (rewriter->flags & KMODMAP_ALL)))
		return 0;
	return append_name(rewriter, token, spot);
}

static int annotate_symbol(struct rewriter *rewriter, const struct token *token)
{
	struct text_boot *text = &rewriter->text;
	const struct query *query = &token->query;
	unsigned int flags = lookup_flags(rewriter, token);
	bool in_image = query->size && !query->module.text[0];
	const struct spot *spot;

	demangle_in_place(rewriter, token);
	if (!wants_source(rewriter, token) || !query->symbol[0])
		return 0;
	if (in_image && !text->given->vmlinux) {
		const struct kernel_image *debug = boot_debug_image(text->boot);

		if (!debug || !debug->elf)
			return debug ? 0 : -ENOMEM;
	}

	int err = text_boot_resolve_symbol(text, token, flags, &spot);

	if (!err && spot->answer.status == KMODMAP_STATUS_WRONG_FILE)
		return text_boot_take_other_build(text, spot);
	/* The address, if there is one, chooses among functions of one name. */
	if (!err && spot->answer.status == KMODMAP_STATUS_AMBIGUOUS && token->address) {
		err = text_boot_resolve(text, token->address, flags, &spot);
		if (spot && !(streq(spot->answer.symbol, query->symbol) &&
			      spot->answer.offset == query->value))
			spot = NULL;
	}
	return err || !spot ? err : add_source(rewriter, token, spot);
}

/* A caller may have been interrupted at its first instruction, so that name is right too. */
static int check_perf_name(struct rewriter *rewriter, const struct token *token,
			   const struct spot **spot, bool *right)
{
	struct text_boot *text = &rewriter->text;
	unsigned int flags = address_flags(rewriter, token);
	int err = perf_name_is_right(text->boot, token, *spot, right);

	if (err || *right || !token->returning)
		return err;

	err = text_boot_resolve(text, token->address, flags & ~(unsigned int)KMODMAP_RETURN_ADDRESS,
				spot);
	if (!err && *spot)
		err = perf_name_is_right(text->boot, token, *spot, right);
	if (err || *right)
		return err;
	return text_boot_resolve(text, token->address, flags, spot);
}

static int replace_perf_name(struct rewriter *rewriter, const struct token *token,
			     const struct spot *spot)
{
	cut_out(rewriter, token->name, token->offset_end);
	format_perf_frame(&rewriter->formatter, spot);
	return add_source(rewriter, token, spot);
}

static int annotate_perf_unknown(struct rewriter *rewriter, const struct token *token)
{
	const struct spot *spot = NULL;
	int err = find_name(rewriter, token, &spot);

	return err || !spot ? err : replace_perf_name(rewriter, token, spot);
}

/* The word after the address was not its name, but prose. */
static int annotate_in_prose(struct rewriter *rewriter, const struct token *token,
			     const struct spot *spot)
{
	struct token number = *token;

	number.end = token->address_end;
	return spot->code ? append_name(rewriter, &number, spot) : 0;
}

static int annotate_perf_named(struct rewriter *rewriter, const struct token *token)
{
	bool replaces = rewriter->flags & KMODMAP_REPLACE;
	bool may_be_prose = (rewriter->flags & KMODMAP_ALL) && token->address_end;
	const struct spot *spot = NULL;
	bool right = false;
	int err = 0;

	if (token->name && (replaces || may_be_prose || wants_source(rewriter, token)))
		err = text_boot_resolve(&rewriter->text, token->address,
					address_flags(rewriter, token), &spot);

	/* Only modules are mended: perf is right about the image and the BPF code of the time. */
	bool may_mend = replaces && spot && spot_is_in_module(spot);

	if (spot && (may_mend || may_be_prose || wants_source(rewriter, token)))
		err = check_perf_name(rewriter, token, &spot, &right);
	if (err)
		return err;

	if (spot && !right && may_mend)
		return replace_perf_name(rewriter, token, spot);
	if (spot && !right && may_be_prose)
		return annotate_in_prose(rewriter, token, spot);
	demangle_in_place(rewriter, token);
	return spot && right ? add_source(rewriter, token, spot) : 0;
}

static int rewrite_by_kind(struct rewriter *rewriter, const struct token *token)
{
	switch (token->kind) {
	case TOKEN_ADDRESS:
	case TOKEN_FAULT:
	case TOKEN_MAP_OFFSET:
		return annotate_address(rewriter, token);
	case TOKEN_SYMBOL:
		return annotate_symbol(rewriter, token);
	case TOKEN_PERF_UNKNOWN:
		return annotate_perf_unknown(rewriter, token);
	case TOKEN_PERF_NAMED:
		return annotate_perf_named(rewriter, token);
	case TOKEN_MANGLED:
		demangle_in_place(rewriter, token);
		break;
	case TOKEN_KERNEL_OFFSET:
		return look_ahead_after_offset(&rewriter->ahead, &rewriter->text);
	case TOKEN_MODULE:
	case TOKEN_MAPPING:
	case TOKEN_RELEASE:
	case TOKEN_CODE:
		break;
	}
	return 0;
}

/* perf's text is long, and never has what look_ahead_update() would search it for. */
static bool may_be_in_log(const struct token *token)
{
	return token->kind == TOKEN_ADDRESS || token->kind == TOKEN_FAULT ||
	       token->kind == TOKEN_SYMBOL || token->kind == TOKEN_RELEASE ||
	       token->kind == TOKEN_KERNEL_OFFSET;
}

/* A frame that was interrupted is no return address. */
static void follow_stack(struct rewriter *rewriter, struct token *token)
{
	char *above = rewriter->frame_above;
	bool is_named = token->name && token->kind != TOKEN_PERF_UNKNOWN;
	bool is_looked_up = !is_named || (rewriter->flags & (SOURCE_FLAGS | KMODMAP_REPLACE));

	if (token->place == STACK_BELOW && is_looked_up && *above && is_interrupt_entry(above))
		token->returning = false;
	if (!is_named || token->query.module.text[0] ||
	    !copy_word(above, sizeof(rewriter->frame_above), token->name, token->name_end))
		*above = '\0';
}

int rewrite_token(struct rewriter *rewriter, struct token *token)
{
	if (!text_boot_covers(&rewriter->text, token) || token->kind == TOKEN_CODE || token->is_cut)
		return 0;
	if (token->place != STACK_NONE)
		follow_stack(rewriter, token);

	int err = may_be_in_log(token) ? look_ahead_update(&rewriter->ahead, &rewriter->text) : 0;

	if (!err && !token->may_be_tail)
		err = text_boot_learn(&rewriter->text, token);
	return err ?: rewrite_by_kind(rewriter, token);
}
