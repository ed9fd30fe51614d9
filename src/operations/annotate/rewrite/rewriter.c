// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/rewrite/rewriter.h"

#include "boot/image.h"
#include "layout/calls/interrupts.h"
#include "lookup/oops-size.h"
#include "operations/annotate/rewrite/left-alone.h"
#include "operations/annotate/rewrite/perf-names.h"
#include "operations/annotate/scan/words.h"

#define SOURCE_FLAGS (KMODMAP_LINES | KMODMAP_INLINES)

void rewriter_release(struct rewriter *rewriter)
{
	formatter_release(&rewriter->formatter);
	look_ahead_release(&rewriter->ahead);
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

static int add_source(struct rewriter *rewriter, const struct token *token,
		      const struct lookup *lookup)
{
	const struct kmodmap_source *source = lookup->answer.source;

	if (!wants_source(rewriter, token) || !lookup->code)
		return 0;
	if (!source || !source->file || !source->line)
		return tell_why_left(&rewriter->ahead, token, lookup);
	rewriter_copy_up_to(rewriter, token->end);
	format_source(&rewriter->formatter, source);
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

bool may_be_kernels(uint64_t address, bool is_frame)
{
	const uint64_t lowest_32bit_module = 0x7f000000;
	const uint64_t usual_32bit_module = 0xbf000000;

	if (address > UINT32_MAX)
		return address > INT64_MAX || address >> 32 == 0x3ff; /* s390 */
	return address >= (is_frame ? lowest_32bit_module : usual_32bit_module);
}

static bool has_name(const struct lookup *lookup)
{
	return lookup->answer.status == KMODMAP_STATUS_OK;
}

static int resolve_bare(struct rewriter *rewriter, const struct token *token,
			const struct lookup **lookup)
{
	struct look_ahead *ahead = &rewriter->ahead;
	unsigned int flags = address_flags(rewriter, token);
	uint64_t address = token->address;

	if (token->kind == TOKEN_MAP_OFFSET)
		return perf_resolve_map_offset(ahead, token, flags, lookup);

	int err = look_ahead_resolve_address(ahead, address, flags, lookup);

	/* On a 32-bit kernel a negative number has its sign extended. */
	if (!err && token->is_number && !has_name(*lookup) && address >= (uint64_t)INT32_MIN)
		err = look_ahead_resolve_address(ahead, (uint32_t)address, flags, lookup);
	return err;
}

/* Finds the name of a token that has none. *ret stays NULL if there is none to be had. */
static int find_name(struct rewriter *rewriter, const struct token *token,
		     const struct lookup **ret)
{
	struct look_ahead *ahead = &rewriter->ahead;
	bool is_frame = token->kind != TOKEN_FAULT && !token->is_number;
	bool is_kernels = token->kind == TOKEN_MAP_OFFSET ||
			  may_be_kernels(token->address, is_frame && !token->is_register);
	const struct lookup *lookup;
	int result = resolve_bare(rewriter, token, &lookup);

	if (!result && !has_name(lookup) && is_kernels && token->kind != TOKEN_FAULT)
		result = look_ahead_infer(ahead);
	if (result > 0)
		result = resolve_bare(rewriter, token, &lookup);
	if (result)
		return result;
	if (!has_name(lookup))
		return is_frame && is_kernels ? tell_why_left(ahead, token, lookup) : 0;

	/* A stale word may point at memory that a module got later. */
	const struct linked_list *list = look_ahead_list_against(ahead, lookup);

	if (list && is_frame)
		tell_of_unlisted(ahead, list, lookup);
	if (list || (token->is_number && !lookup->code))
		return 0;

	const char *name = lookup->answer.symbol;

	if (!lookup_is_in_module(lookup) && token->place != STACK_NONE)
		copy_word(rewriter->frame_above, sizeof(rewriter->frame_above), name,
			  name + strlen(name));
	*ret = lookup;
	return 0;
}

static int append_name(struct rewriter *rewriter, const struct token *token,
		       const struct lookup *lookup)
{
	struct lookup sized = *lookup;

	if (lookup->symbol) {
		sized.module = oops_size_module(rewriter->ahead.now.text.boot, lookup->module,
						lookup->symbol);
		if (!sized.module)
			return -ENOMEM;
	}
	rewriter_copy_up_to(rewriter, token->end);
	format_kernel_frame(&rewriter->formatter, &sized);
	return add_source(rewriter, token, lookup);
}

static int annotate_address(struct rewriter *rewriter, const struct token *token)
{
	const struct lookup *lookup = NULL;
	int err = find_name(rewriter, token, &lookup);

	if (err || !lookup)
		return err;
	if (token->kind == TOKEN_FAULT && !lookup_is_in_module(lookup) &&
	    !(lookup->code && (rewriter->flags & KMODMAP_ALL)))
		return 0;
	return append_name(rewriter, token, lookup);
}

static int annotate_symbol(struct rewriter *rewriter, const struct token *token)
{
	struct look_ahead *ahead = &rewriter->ahead;
	const struct boot *boot = ahead->now.text.boot;
	unsigned int flags = lookup_flags(rewriter, token);
	const struct lookup *lookup;

	demangle_in_place(rewriter, token);
	rewriter->frames_without_lines += token->query.size && !token->has_source;
	if (!wants_source(rewriter, token) || !token->query.symbol[0])
		return 0;
	if (token->is_cut) {
		tell_of_cut(ahead);
		return 0;
	}
	if (token_is_in_image(token) && !boot->settings->vmlinux) {
		const struct kernel_image *debug = boot_debug_image(boot);

		if (debug && !debug->elf)
			tell_of_no_debug_image(ahead, token);
		if (!debug || !debug->elf)
			return debug ? 0 : -ENOMEM;
	}

	struct query query = query_of_token(token);
	int err = look_ahead_resolve(ahead, &query, flags, &lookup);

	/* The address, if there is one, chooses among functions of one name. */
	if (!err && lookup->answer.status == KMODMAP_STATUS_AMBIGUOUS && token->address) {
		const struct lookup *placed;

		err = look_ahead_resolve_address(ahead, token->address, flags, &placed);
		if (!err && (!has_name(placed) || (streq(placed->answer.symbol, query.symbol) &&
						   placed->answer.offset == query.value)))
			lookup = placed;
	}
	if (err)
		return err;
	return has_name(lookup) ? add_source(rewriter, token, lookup) :
				  tell_why_left(ahead, token, lookup);
}

/* A caller may have been interrupted at its first instruction, so that name is right too. */
static int check_perf_name(struct rewriter *rewriter, const struct token *token,
			   const struct lookup **lookup, bool *right)
{
	struct look_ahead *ahead = &rewriter->ahead;
	unsigned int flags = address_flags(rewriter, token);
	int err = perf_name_is_right(ahead->now.text.boot, token, *lookup, right);

	if (err || *right || !token->returning)
		return err;

	err = look_ahead_resolve_address(ahead, token->address,
					 flags & ~(unsigned int)KMODMAP_RETURN_ADDRESS, lookup);
	if (!err && has_name(*lookup))
		err = perf_name_is_right(ahead->now.text.boot, token, *lookup, right);
	return err || *right ? err :
			       look_ahead_resolve_address(ahead, token->address, flags, lookup);
}

static int replace_perf_name(struct rewriter *rewriter, const struct token *token,
			     const struct lookup *lookup)
{
	cut_out(rewriter, token->name, token->offset_end);
	format_perf_frame(&rewriter->formatter, lookup);
	return add_source(rewriter, token, lookup);
}

static int annotate_perf_unknown(struct rewriter *rewriter, const struct token *token)
{
	const struct lookup *lookup = NULL;
	int err = find_name(rewriter, token, &lookup);

	return err || !lookup ? err : replace_perf_name(rewriter, token, lookup);
}

/* The word after the address was not its name, but prose. */
static int annotate_in_prose(struct rewriter *rewriter, const struct token *token,
			     const struct lookup *lookup)
{
	struct token number = *token;

	number.end = token->address_end;
	return lookup->code ? append_name(rewriter, &number, lookup) : 0;
}

static int annotate_perf_named(struct rewriter *rewriter, const struct token *token)
{
	bool replaces = rewriter->flags & KMODMAP_REPLACE;
	bool may_be_prose = (rewriter->flags & KMODMAP_ALL) && token->address_end;
	bool wants_line = wants_source(rewriter, token);
	const struct lookup *lookup;
	bool right = false;

	if (!token->name || !(replaces || may_be_prose || wants_line)) {
		demangle_in_place(rewriter, token);
		return 0;
	}

	int err = look_ahead_resolve_address(&rewriter->ahead, token->address,
					     address_flags(rewriter, token), &lookup);

	if (err)
		return err;

	/* Only modules are mended: perf is right about the image and the BPF code of the time. */
	bool may_mend = replaces && lookup_is_in_module(lookup);

	if (has_name(lookup) && (may_mend || may_be_prose || wants_line)) {
		err = check_perf_name(rewriter, token, &lookup, &right);
		if (err)
			return err;
		if (!right && may_mend)
			return replace_perf_name(rewriter, token, lookup);
		if (!right && may_be_prose)
			return annotate_in_prose(rewriter, token, lookup);
	}
	demangle_in_place(rewriter, token);
	if (right)
		return add_source(rewriter, token, lookup);
	if (!wants_line || token->address_end || !may_be_kernels(token->address, true))
		return 0;
	if (has_name(lookup))
		tell_of_other_name(&rewriter->ahead, lookup);
	return has_name(lookup) ? 0 : tell_why_left(&rewriter->ahead, token, lookup);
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
	case TOKEN_MODULE:
	case TOKEN_MAPPING:
	case TOKEN_RELEASE:
	case TOKEN_CODE:
		break;
	}
	return 0;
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
	if (!text_boot_covers(&rewriter->ahead.now.text, token))
		return 0;
	if (token->place != STACK_NONE)
		follow_stack(rewriter, token);
	return look_ahead_at_token(&rewriter->ahead, token) ?: rewrite_by_kind(rewriter, token);
}
