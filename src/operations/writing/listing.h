/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The forms in which the kernel shows things in /proc and /sys. */
#pragma once

#include "boot/image.h"

/* Adds text from an input, with control characters as \xNN so that it stays within its line. */
void add_phrase(struct buffer *text, const char *phrase);

/* The same with blanks too, so that it stays within its field, and with all that is not ASCII. */
void add_word(struct buffer *text, const char *word);

/* How many hex digits the kernel prints for an address. */
int address_digits(const struct boot *boot, const struct kernel_symbols *symbols,
		   const module_array *modules);

void add_kallsyms_line(struct buffer *text, int digits, const struct kallsym *symbol);

/* Adds MARK_PARTIAL and MARK_ASSUMED, so that the next reader has the same doubts. @owner may be
 * NULL. */
void add_kallsyms_marks(struct buffer *text, int digits, const char *owner, bool is_partial,
			bool is_assumed);

/* Why any name from a list of the image's symbols is assumed, or NULL. */
const char *why_image_assumed(const struct kernel_symbols *symbols, const struct symbol_list *list);

/* Why a module's answers are assumed, whether they are from its file or from kallsyms; or NULL. */
const char *why_module_assumed(const struct boot *boot, const struct module *module, uint64_t at);

void add_modules_line(struct buffer *text, int digits, const struct listed_module *module);

#define MODULE_NOTE_PATH "sys/module/%s/notes/.note.gnu.build-id"
#define KERNEL_NOTES_PATH "sys/kernel/notes"

struct build_id_note {
	size_t size; /* 0 for an unknown ID */
	uint8_t bytes[sizeof(Elf32_Nhdr) + sizeof(ELF_NOTE_GNU) + BUILD_ID_MAX];
};

struct build_id_note build_id_note(const struct build_id *id, bool big_endian);

/* Whether a folder can have the module's name, as it can for all that a kernel loaded. */
static inline bool fits_in_sysfs(const struct module *module)
{
	return !strchr(module->name, '/') && module->name[0] != '.';
}
