// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/writing/listing.h"

#include <endian.h>
#include <inttypes.h>

#include "boot/symbol-list.h"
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

static uint64_t highest_address(const struct kallsyms *table)
{
	return table->symbols.count ? table->symbols.items[table->symbols.count - 1].address : 0;
}

int address_digits(const struct boot *boot)
{
	uint64_t highest = MAX(boot->symbols ? highest_address(boot->symbols->table) : 0,
			       highest_address(&boot->image.system_map));
	bool wide = boot->elf_machine == EM_S390 ||
		    (boot->image.elf && boot->image.elf->object->is_64bit);

	array_for_each(entry, &boot->modules) {
		const struct module *module = *entry;

		highest = MAX(highest, module->load->start);
		array_for_each(section, &module->sysfs)
			highest = MAX(highest, section->address);
		wide |= module->status == KMODMAP_STATUS_OK && module->object->is_64bit;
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

void add_modules_line(struct buffer *text, int digits, const struct listed_module *module)
{
	static const char *const lives[] = {
		[MODULE_LIVE] = "Live",
		[MODULE_LOADING] = "Loading",
		[MODULE_UNLOADING] = "Unloading",
	};

	add_word(text, module->name);
	buffer_printf(text, " %" PRIu64 " - - %s 0x%0*" PRIx64 "\n", module->size,
		      lives[module->life], digits, module->base);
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
