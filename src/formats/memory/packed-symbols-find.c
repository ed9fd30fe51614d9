// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Finds the kallsyms tables by their content. Their order in the image is one of:
 *
 *   before 6.4:  offsets, relative_base, num_syms, names, markers, [seqs_of_names], tokens
 *   since:       num_syms, names, markers, tokens, offsets, [relative_base], seqs_of_names
 *
 * Each table is aligned to 4 or 8 bytes.
 */
#include "formats/memory/memory-limits.h"
#include "formats/memory/packed-symbols.h"

/* A character that some name uses is its own token, so these follow one another. */
static const char digit_tokens[] = "0\0001\0002\0003\0004\0005\0006\0007\0008\0009";

/* kallsyms_markers has the position of every 256th name. A name takes 2 to 514 bytes. */
#define NAMES_PER_MARKER 256
#define SHORTEST_STRIDE ((size_t)NAMES_PER_MARKER * 2)
#define LONGEST_STRIDE ((size_t)NAMES_PER_MARKER * 514)

/* A real image takes a few million steps. One made of near misses must not take for ever. */
#define STEP_LIMIT ((int64_t)1 << 27)

struct search {
	struct packed_symbols *packed;
	uint64_t stext;
	int64_t steps_left;
};

static uint32_t u32_at(const struct packed_symbols *packed, size_t position)
{
	struct cursor cursor = packed_cursor(packed, position);

	return cursor_u32(&cursor);
}

static size_t aligned(size_t position, size_t alignment)
{
	return (size_t)round_up(position, alignment);
}

static bool try_offsets(struct search *search, size_t offsets, size_t relative_base)
{
	struct packed_symbols *packed = search->packed;
	struct cursor base = packed_cursor(packed, relative_base);

	packed->offsets = offsets;
	packed->relative_base = relative_base;
	packed->base = packed->is_64bit ? cursor_u64(&base) : cursor_u32(&base);
	search->steps_left -= packed->count;
	return packed_symbols_check(packed, search->stext);
}

static bool find_offsets(struct search *search, size_t num_syms)
{
	const struct packed_symbols *packed = search->packed;
	size_t word = packed->is_64bit ? 8 : 4;
	size_t size = (size_t)packed->count * 4;
	size_t after_tokens = packed->token_index + (size_t)KALLSYMS_TOKENS * 2;
	size_t room = aligned(size, word) + word;

	return (num_syms >= room && try_offsets(search, num_syms - room, num_syms - word)) ||
	       try_offsets(search, after_tokens, aligned(after_tokens + size, word));
}

/* Whether the names agree with every marker, and end where the markers begin. */
static bool names_fit(struct search *search, size_t markers)
{
	const struct packed_symbols *packed = search->packed;
	struct cursor names = packed_cursor(packed, packed->names);
	struct cursor marker = packed_cursor(packed, markers);
	size_t length;

	for (uint32_t i = 0; i < packed->count; i++, search->steps_left--) {
		size_t position = packed->size - names.left - packed->names;

		if (i % NAMES_PER_MARKER == 0 && cursor_u32(&marker) != position)
			return false;
		if (!packed_next_name(&names, &length))
			return false;
	}

	size_t end = packed->size - names.left;

	return end <= markers && markers - end < 8;
}

/* How many values at @position could be markers. The last may belong to the next table. */
static size_t count_markers(struct search *search, size_t position)
{
	const struct packed_symbols *packed = search->packed;
	size_t count = 1;

	if (u32_at(packed, position))
		return 0;
	for (; position + 8 <= packed->token_table; position += 4, count++, search->steps_left--) {
		uint32_t stride = u32_at(packed, position + 4) - u32_at(packed, position);

		if (stride < SHORTEST_STRIDE || stride > LONGEST_STRIDE)
			break;
	}
	return count;
}

static bool find_names(struct search *search, size_t markers, size_t marker_count)
{
	struct packed_symbols *packed = search->packed;
	size_t least = u32_at(packed, markers + (marker_count - 2) * 4);
	size_t most = MIN(markers, least + 2 * LONGEST_STRIDE + 16);

	for (size_t back = aligned(least + 8, 4); back <= most; back += 4, search->steps_left--) {
		size_t num_syms = markers - back;

		packed->count = u32_at(packed, num_syms);
		if (packed->count > LIMIT_KERNEL_SYMBOLS || search->steps_left < 0 ||
		    marker_count - howmany(packed->count, NAMES_PER_MARKER) > 1)
			continue;

		/* No name is empty, so zeros are padding. */
		packed->names = num_syms + (u32_at(packed, num_syms + 4) ? 4 : 8);
		if (names_fit(search, markers) && find_offsets(search, num_syms))
			return true;
	}
	return false;
}

static bool find_markers(struct search *search)
{
	size_t position = search->packed->token_table / 4 * 4;

	/* Only seqs_of_names lies between, with 3 bytes for each symbol. */
	size_t lowest = position - MIN(position, 4 * LIMIT_KERNEL_SYMBOLS);

	while (position > lowest && search->steps_left-- > 0) {
		position -= 4;

		size_t count = count_markers(search, position);

		if (count >= 2 && find_names(search, position, count))
			return true;
	}
	return false;
}

/* Steps over a token. A real one is a few letters long. */
static bool skip_token(struct cursor *tokens)
{
	const uint8_t *end = tokens->at ? memchr(tokens->at, 0, MIN(tokens->left, 512)) : NULL;

	return end && cursor_take(tokens, (uint64_t)(end - tokens->at) + 1);
}

/* Whether @index has the position of each token, given that of the token "0". */
static bool try_token_index(struct packed_symbols *packed, size_t digits, size_t index)
{
	struct cursor positions = packed_cursor(packed, index + (size_t)'0' * 2);
	size_t before_digits = cursor_u16(&positions);

	if (before_digits > digits)
		return false;
	packed->token_table = digits - before_digits;
	packed->token_index = index;
	positions = packed_cursor(packed, index);

	struct cursor tokens = packed_cursor(packed, packed->token_table);

	for (size_t i = 0; i < KALLSYMS_TOKENS; i++)
		if (cursor_u16(&positions) != packed->size - tokens.left - packed->token_table ||
		    !skip_token(&tokens))
			return false;
	return !positions.overrun;
}

static bool find_tokens(struct packed_symbols *packed, size_t digits)
{
	struct cursor tokens = packed_cursor(packed, digits);

	for (size_t i = '0'; i < KALLSYMS_TOKENS; i++)
		if (!skip_token(&tokens))
			return false;

	size_t end = packed->size - tokens.left;

	return try_token_index(packed, digits, aligned(end, 4)) ||
	       try_token_index(packed, digits, aligned(end, 8));
}

bool packed_symbols_find(struct packed_symbols *packed, uint64_t stext)
{
	struct search search = { packed, stext, STEP_LIMIT };

	for (size_t at = 0; at < packed->size && search.steps_left > 0; at++) {
		const uint8_t *digits = memmem(packed->data + at, packed->size - at, digit_tokens,
					       sizeof(digit_tokens));

		if (!digits)
			break;
		at = (size_t)(digits - packed->data);
		search.steps_left -= (int64_t)KALLSYMS_TOKENS * 16;
		if (find_tokens(packed, at) && find_markers(&search))
			return true;
	}
	return false;
}
