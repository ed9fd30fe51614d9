// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/packed-symbols.h"

#include "base/limits.h"
#include "formats/memory/memory-limits.h"

/* Nearly every token is shorter, and a copy of fixed size is much faster than a loop. */
#define SHORT_TOKEN 16

/* For a first block of names, which saves page faults. Real ones average about 25 bytes. */
#define USUAL_NAME_SIZE 28

struct token {
	const char *text;
	size_t length;
	char start[SHORT_TOKEN];
	bool is_word;
};

static bool read_tokens(const struct packed_symbols *packed, struct token *tokens)
{
	struct cursor index = packed_cursor(packed, packed->token_index);

	for (size_t i = 0; i < KALLSYMS_TOKENS; i++) {
		struct cursor text = packed_cursor(packed, packed->token_table);

		cursor_take(&text, cursor_u16(&index));
		tokens[i].text = (const char *)text.at;
		tokens[i].length = text.at ? strnlen(tokens[i].text, text.left) : 0;
		if (!text.at || tokens[i].length == text.left)
			return false;
		memcpy(tokens[i].start, text.at, MIN(tokens[i].length, SHORT_TOKEN));
		tokens[i].is_word = !tokens[i].length || is_one_word(tokens[i].text);
	}
	return !index.overrun;
}

static int32_t offset_of(const struct packed_symbols *packed, uint32_t index)
{
	struct cursor entry = packed_cursor(packed, packed->offsets + (size_t)index * 4);

	return (int32_t)cursor_u32(&entry);
}

/* Mirrors kallsyms_sym_address() in kernel/kallsyms.c. */
static uint64_t address_of(const struct packed_symbols *packed, uint32_t index)
{
	int64_t offset = offset_of(packed, index);
	uint64_t address;

	if (packed->encoding == OFFSET_FROM_BASE)
		address = packed->base + (uint32_t)offset;
	else if (packed->encoding == OFFSET_ABSOLUTE_PERCPU)
		address = offset >= 0 ? (uint64_t)offset : packed->base - 1 - (uint64_t)offset;
	else
		address = packed->address + packed->offsets + (uint64_t)index * 4 +
			  (uint64_t)offset;
	return packed->is_64bit ? address : (uint32_t)address;
}

/* The first letter of an entry is the symbol's type. */
static bool spells(const struct token *tokens, const uint8_t *numbers, size_t count,
		   const char *name)
{
	size_t skip = 1;

	for (size_t i = 0; i < count; i++) {
		const struct token *token = &tokens[numbers[i]];

		for (size_t at = skip; at < token->length; at++)
			if (token->text[at] != *name++)
				return false;
		if (token->length)
			skip = 0;
	}
	return !*name;
}

/* Returns @count if there is no such symbol. */
static uint32_t index_of(const struct packed_symbols *packed, const char *name)
{
	struct cursor names = packed_cursor(packed, packed->names);
	struct token tokens[KALLSYMS_TOKENS];

	if (!read_tokens(packed, tokens))
		return packed->count;
	for (uint32_t i = 0; i < packed->count; i++) {
		size_t length;
		const uint8_t *numbers = packed_next_name(&names, &length);

		if (!numbers)
			break;
		if (spells(tokens, numbers, length, name))
			return i;
	}
	return packed->count;
}

static bool is_sorted(const struct packed_symbols *packed)
{
	uint64_t last = 0;

	for (uint32_t i = 0; i < packed->count; i++) {
		uint64_t address = address_of(packed, i);

		if (address < last)
			return false;
		last = address;
	}
	return last > address_of(packed, 0);
}

/* The base is the lowest address that is counted from it, and code lies before the tables. */
static bool has_shape_of_encoding(const struct packed_symbols *packed)
{
	uint32_t i = 0;

	if (packed->encoding == OFFSET_FROM_BASE)
		return offset_of(packed, 0) == 0;
	if (packed->encoding == OFFSET_FROM_ENTRY)
		return offset_of(packed, 0) < -1;
	while (i < packed->count - 1 && offset_of(packed, i) >= 0)
		i++;
	return offset_of(packed, i) == -1;
}

bool packed_symbols_check(struct packed_symbols *packed, uint64_t stext)
{
	if (packed->count > LIMIT_KERNEL_SYMBOLS ||
	    packed_cursor(packed, packed->offsets).left / 4 < packed->count)
		return false;

	uint32_t index = index_of(packed, "_stext");

	if (index == packed->count)
		return false;
	for (packed->encoding = 0; packed->encoding <= OFFSET_FROM_ENTRY; packed->encoding++)
		if ((stext ? address_of(packed, index) == stext : has_shape_of_encoding(packed)) &&
		    is_sorted(packed))
			return true;
	return false;
}

uint64_t packed_symbols_lookup(const struct packed_symbols *packed, const char *name)
{
	uint32_t index = index_of(packed, name);

	return index < packed->count ? address_of(packed, index) : 0;
}

/* Writes the type and the name. Returns their length, or 0 if they are damaged. */
static size_t expand(const struct token *tokens, const uint8_t *numbers, size_t count,
		     char text[static SYMBOL_NAME_SIZE + SHORT_TOKEN])
{
	size_t length = 0;

	for (size_t i = 0; i < count; i++) {
		const struct token *token = &tokens[numbers[i]];

		if (!token->is_word || token->length > SYMBOL_NAME_SIZE - length)
			return 0;
		memcpy(text + length, token->start, SHORT_TOKEN);
		if (token->length > SHORT_TOKEN)
			memcpy(text + length, token->text, token->length);
		length += token->length;
	}
	text[length] = '\0';
	return length;
}

int packed_symbols_unpack(const struct packed_symbols *packed, const char *path,
			  struct kallsyms *table, struct error *error)
{
	struct cursor names = packed_cursor(packed, packed->names);
	struct token tokens[KALLSYMS_TOKENS];
	size_t total = 0;

	if (!read_tokens(packed, tokens))
		return fail(error, EBADMSG, "%s: the tokens of kallsyms are damaged", path);
	if (!array_reserve(&table->symbols, table->symbols.count + packed->count) ||
	    !arena_room(&table->strings, (size_t)packed->count * USUAL_NAME_SIZE))
		return -ENOMEM;

	for (uint32_t i = 0; i < packed->count; i++) {
		char *text = arena_room(&table->strings, SYMBOL_NAME_SIZE + SHORT_TOKEN);

		if (!text)
			return -ENOMEM;

		size_t count;
		const uint8_t *numbers = packed_next_name(&names, &count);
		size_t length = numbers ? expand(tokens, numbers, count, text) : 0;
		uint64_t address = address_of(packed, i);

		if (!length)
			return fail(error, EBADMSG, "%s: name %u of kallsyms is damaged", path, i);
		total += length;
		if (total > LIMIT_KERNEL_NAMES)
			return fail(error, EFBIG,
				    "%s: the names of kallsyms pass the limit of %zu MiB", path,
				    LIMIT_KERNEL_NAMES >> 20);
		if (!address || !text[1] || is_mapping_symbol(text + 1))
			continue;
		arena_use(&table->strings, length + 1);
		table->symbols.items[table->symbols.count] = (struct kallsym){
			.address = address,
			.name = text + 1,
			.order = (uint32_t)table->symbols.count,
			.type = text[0],
		};
		table->symbols.count++;
	}
	return 0;
}
