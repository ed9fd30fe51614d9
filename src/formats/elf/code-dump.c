// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/elf/code-dump.h"

#include "base/cursor.h"
#include "formats/elf/relocation-types.h"

#define X86_NOP 0x90
#define ARM64_INSTRUCTION 4
#define ARM64_HINT 0xd503201f
#define ARM64_HINT_MASK 0xfffff01f

/* In bytes. On x86 the kernel also rewrites the opcodes of calls, returns, locks and ENDBRs. */
#define X86_FEWEST_DIFFERING 16
#define ARM64_FEWEST_DIFFERING 8 /* a probe takes one instruction */

static void mark(struct loaded_code *code, uint64_t offset, uint64_t length)
{
	if (offset < code->section->size)
		memset(code->changes + offset, true,
		       (size_t)MIN(length, code->section->size - offset));
}

static void mark_relocated(struct loaded_code *code, const relocation_array *relocations)
{
	array_for_each(entry, relocations) {
		const struct fixup_type *type = fixup_type_find(code->machine, entry->type);

		mark(code, entry->offset, type ? type->size : sizeof(uint32_t));
	}
}

/*
 * struct alt_instr has two offsets of 32 bits, then the feature, then the length. x86 widened the
 * feature from 16 to 32 bits in Linux 6.3, which made an entry 14 bytes long.
 */
static void mark_alternatives(struct loaded_code *code, const struct object *object,
			      const struct object_section *table,
			      const relocation_array *relocations)
{
	uint32_t section = (uint32_t)(code->section - object->sections);
	uint64_t entry_size = table->size;

	array_for_each(entry, relocations)
		if (entry->offset > sizeof(uint32_t))
			entry_size = MIN(entry_size, entry->offset);

	array_for_each(entry, relocations) {
		struct object_symbol symbol = object_symbol(object, entry->symbol);
		uint64_t length_at = entry->offset + (entry_size == 14 ? 12 : 10);

		if (symbol.section == section && table->data && length_at < table->size &&
		    entry->offset % entry_size == 0)
			mark(code, symbol.value + (uint64_t)entry->addend, table->data[length_at]);
	}
}

int loaded_code_read(const struct object *object, uint32_t section, struct loaded_code *code,
		     struct error *error)
{
	uint32_t alternatives = object_find_section(object, ".altinstructions");
	SCOPED(array_release) relocation_array relocations = {};

	*code = (struct loaded_code){ &object->sections[section], .machine = object->machine };
	if ((object->machine != EM_X86_64 && object->machine != EM_AARCH64) ||
	    object->type != ET_REL || !code->section->data)
		return 0;
	code->changes = calloc((size_t)code->section->size + 1, sizeof(*code->changes));
	if (!code->changes)
		return -ENOMEM;

	for (uint32_t i = 1; i < object->section_count; i++) {
		uint32_t target = object->sections[i].info;

		if (object->sections[i].type != SHT_RELA || !target ||
		    (target != section && target != alternatives))
			continue;

		int err = object_relocations(object, i, &relocations, error);

		if (err)
			return err;
		if (target == section)
			mark_relocated(code, &relocations);
		else
			mark_alternatives(code, object, &object->sections[target], &relocations);
	}
	return 0;
}

void loaded_code_release(struct loaded_code *code)
{
	free(TAKE(code->changes));
}

/* Compilers leave these for the kernel to fill: for ftrace, call thunks and shadow stacks. */
static bool is_placeholder(const uint8_t *code, size_t size)
{
	struct cursor word = cursor_over(code, size, false);

	return size == 1 ? *code == X86_NOP : (cursor_u32(&word) & ARM64_HINT_MASK) == ARM64_HINT;
}

bool loaded_code_differs(const struct loaded_code *code, uint64_t offset,
			 const struct code_dump *dump)
{
	bool is_arm64 = code->machine == EM_AARCH64;
	size_t unit = is_arm64 ? ARM64_INSTRUCTION : 1;
	size_t compared = 0;
	size_t differing = 0;

	for (size_t i = 0; code->changes && i + unit <= dump->size; i += unit) {
		uint64_t at = offset - dump->before + i;

		if (at >= code->section->size || unit > code->section->size - at ||
		    code->changes[at] || is_placeholder(code->section->data + at, unit))
			continue;
		compared += unit;
		if (memcmp(code->section->data + at, dump->bytes + i, unit) != 0)
			differing += unit;
	}
	return differing >= (is_arm64 ? ARM64_FEWEST_DIFFERING : X86_FEWEST_DIFFERING) &&
	       differing * 3 > compared;
}
