// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/writing/listing.h"

#include <endian.h>
#include <inttypes.h>

#include "formats/text/pasted.h"

static bool is_phrase_char(char c)
{
	return (unsigned char)c >= ' ' && c != 0x7f;
}

static bool is_visible_ascii(char c)
{
	return c > ' ' && c <= '~';
}

void add_phrase(struct buffer *text, const char *phrase)
{
	buffer_add_escaped(text, phrase, is_phrase_char);
}

void add_word(struct buffer *text, const char *word)
{
	buffer_add_escaped(text, word, is_visible_ascii);
}

static uint64_t highest_address(const struct symbol_list *list)
{
	size_t count = list ? list->table->symbols.count : 0;

	return count ? list->table->symbols.items[count - 1].address : 0;
}

int address_digits(const struct boot *boot, const struct kernel_symbols *symbols,
		   const module_array *modules)
{
	const struct module *elf = symbols->image->elf;
	uint64_t highest = MAX(highest_address(symbols->kallsyms),
			       highest_address(symbols->image->map));
	bool wide = boot->kernel.machine == EM_S390 || (elf && elf->object->is_64bit);

	array_for_each(module, modules) {
		highest = MAX(highest, (*module)->load->start);
		wide |= module_has_layout(*module) && (*module)->object->is_64bit;
	}
	return wide || !highest || highest > UINT32_MAX ? DIGITS_64BIT : DIGITS_32BIT;
}

void add_kallsyms_line(struct buffer *text, int digits, const struct kallsym *symbol)
{
	buffer_printf(text, "%0*" PRIx64 " %c ", digits, symbol->address,
		      is_visible_ascii(symbol->type) ? symbol->type : '?');
	add_word(text, symbol->name);
	if (symbol->owner) {
		buffer_add_string(text, "\t[");
		add_word(text, symbol->owner);
		buffer_add_string(text, "]");
	}
	buffer_add_string(text, "\n");
}

void add_kallsyms_marks(struct buffer *text, int digits, const char *owner, bool is_partial,
			bool is_assumed)
{
	/* A line with the address 0 would pass for a hidden one. */
	struct kallsym mark = { .address = 1, .name = MARK_PARTIAL, .owner = owner, .type = 'a' };

	if (is_partial)
		add_kallsyms_line(text, digits, &mark);
	mark.name = MARK_ASSUMED;
	if (is_assumed)
		add_kallsyms_line(text, digits, &mark);
}

const char *why_image_assumed(const struct kernel_symbols *symbols, const struct symbol_list *list)
{
	if (list != symbols->kallsyms)
		return trust_in_file(&symbols->image->facts).why;
	return list->why_assumed ?: list->why_other_build;
}

const char *why_module_assumed(const struct boot *boot, const struct module *module, uint64_t at)
{
	struct facts facts = module_facts_at(boot, module, at);

	return trust_decide(&facts, module_has_layout(module) ? READ_FROM_FILE : READ_FROM_KALLSYMS,
			    KMODMAP_BASIS_COMPUTED)
		.why;
}

void add_modules_line(struct buffer *text, int digits, const struct listed_module *module)
{
	static const char *const lives[] = {
		[MODULE_LIVE] = "Live",
		[MODULE_LOADING] = "Loading",
		[MODULE_UNLOADING] = "Unloading",
	};

	add_word(text, module->name);
	buffer_printf(text, " %" PRIu64 " - - %s 0x%0*" PRIx64 "%s\n", module->size,
		      lives[module->life], digits, module->base,
		      module->is_assumed ? " " MARK_IN_LIST : "");
}

struct build_id_note build_id_note(const struct build_id *id, bool big_endian)
{
	uint32_t header[] = { sizeof(ELF_NOTE_GNU), id->size, NT_GNU_BUILD_ID };
	size_t id_at = sizeof(header) + sizeof(ELF_NOTE_GNU);
	struct build_id_note note = {};

	for (size_t i = 0; i < ARRAY_SIZE(header); i++)
		header[i] = big_endian ? htobe32(header[i]) : htole32(header[i]);
	memcpy(note.bytes, header, sizeof(header));
	memcpy(note.bytes + sizeof(header), ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU));
	memcpy(note.bytes + id_at, id->bytes, id->size);
	note.size = id->size ? id_at + (size_t)round_up(id->size, sizeof(uint32_t)) : 0;
	return note;
}
