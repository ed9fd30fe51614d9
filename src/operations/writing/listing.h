/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The forms in which the kernel shows things in /proc and /sys. */
#pragma once

#include "boot/boot.h"

/* Adds text from an input, with control characters as \xNN so that it stays within its line. */
void add_phrase(struct buffer *text, const char *phrase);

/* The same with blanks too, so that it stays within its field, and with all that is not ASCII. */
void add_word(struct buffer *text, const char *word);

/* How many hex digits the kernel prints for an address. Best asked once modules are open. */
int address_digits(const struct boot *boot);

void add_kallsyms_line(struct buffer *text, int digits, const struct kallsym *symbol);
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
