// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The file is linked, not relocatable. perf annotate then shows run-time addresses, and nothing is
 * at address 0: perf 6.1 waits for ever if addr2line finds a name there.
 */
#include "operations/mend/perf-module.h"

#include <string.h>

#include "formats/text/pasted.h"
#include "operations/writing/listing.h"

#define TEXT_SECTION 1

/* perf cuts off what follows the type at 512 bytes, and takes a line with no owner for the image's.
 */
#define LISTED_NAME_SIZE 300

void perf_module_release(struct perf_module *module)
{
	elf_output_release(&module->output);
	free(module->code);
}

static int add_text(struct perf_module *module)
{
	struct output_section text = {
		.name = ".text",
		.flags = SHF_ALLOC | SHF_EXECINSTR,
		.address = module->start,
		.size = module->end - module->start,
		.type = SHT_PROGBITS,
	};

	return module->output.sections.count ? 0 : array_push(&module->output.sections, text);
}

static bool is_inside(const struct perf_module *module, uint64_t address)
{
	return address >= module->start && address < module->end;
}

static int take_code(struct perf_module *module, const struct output_section *section)
{
	if (!section->data || !is_inside(module, section->address) ||
	    section->size > module->end - section->address)
		return 0;
	if (!module->code)
		module->code = calloc(1, (size_t)(module->end - module->start));
	if (!module->code)
		return -ENOMEM;
	memcpy(module->code + (section->address - module->start), section->data,
	       (size_t)section->size);
	module->output.sections.items[0].data = module->code;
	return 0;
}

/* These tell a disassembler code from data. On other machines perf takes them for functions. */
static bool is_arm_marker(const struct elf_output *linked, const struct object_symbol *symbol)
{
	return symbol->name[0] == '$' &&
	       (linked->machine == EM_ARM || linked->machine == EM_AARCH64);
}

int perf_module_take(struct perf_module *module, const struct elf_output *linked)
{
	int err = add_text(module);

	array_for_each(section, &linked->sections) {
		if (!(section->flags & SHF_ALLOC))
			err = err ?: array_push(&module->output.sections, *section);
		else if (section->flags & SHF_EXECINSTR)
			err = err ?: take_code(module, section);
	}

	/* objdump labels operands with absolute symbols too, and perf ignores them. */
	array_for_each(entry, &linked->symbols) {
		struct object_symbol symbol = *entry;
		bool is_ours = is_inside(module, symbol.value);

		if (is_ours != is_arm_marker(linked, &symbol))
			continue;
		symbol.section = is_ours ? TEXT_SECTION : OBJECT_NO_SECTION;
		err = err ?: array_push(&module->output.symbols, symbol);
	}
	return err;
}

int perf_module_name(struct perf_module *module, const char *name, uint64_t start, uint64_t end)
{
	struct object_symbol symbol = {
		name, start, end - start, TEXT_SECTION, STT_FUNC, STB_GLOBAL
	};

	return start < end ? array_push(&module->output.symbols, symbol) : 0;
}

static bool is_named_code(const struct object_symbol *symbol)
{
	return symbol->section == TEXT_SECTION && symbol->type == STT_FUNC;
}

/* A call that never returns may end its function, and perf looks up the address after it. */
static void cover_return_addresses(struct perf_module *module)
{
	uint64_t next = module->end;

	for (size_t i = module->output.symbols.count; i--;) {
		struct object_symbol *symbol = &module->output.symbols.items[i];

		if (!is_named_code(symbol))
			continue;
		if (symbol->value + symbol->size < next)
			symbol->size++;
		next = symbol->value;
	}
}

int perf_module_write(struct perf_module *module, const char *name, struct bytes *file,
		      struct error *error)
{
	cover_return_addresses(module);
	return add_text(module) ?: elf_output_write_with_own_id(&module->output, name, file, error);
}

static void add_line(struct buffer *kallsyms, uint64_t address, const char *name, const char *owner)
{
	char cut[LISTED_NAME_SIZE];

	snprintf(cut, sizeof(cut), "%s", name);
	add_kallsyms_line(
		kallsyms, DIGITS_64BIT,
		&(struct kallsym){ .address = address, .name = cut, .owner = owner, .type = 't' });
}

/* A line reaches to the next one, so each gap needs a line of its own. */
void perf_module_list(const struct perf_module *module, const char *owner, uint64_t address,
		      struct buffer *kallsyms)
{
	uint64_t shift = address - module->start;
	uint64_t end = 0;

	array_for_each(symbol, &module->output.symbols) {
		if (!is_named_code(symbol))
			continue;
		if (end && end < symbol->value)
			add_line(kallsyms, end + shift, "(unknown)", owner);
		add_line(kallsyms, symbol->value + shift, symbol->name, owner);
		end = symbol->value + symbol->size;
	}
	if (end)
		add_line(kallsyms, end + shift, "(unknown)", owner);
}
