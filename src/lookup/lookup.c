// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/lookup.h"

#include "boot/module-calls.h"

struct lookup lookup_without_answer(enum kmodmap_status status, const char *reason)
{
	const struct kmodmap_answer answer = {
		.address = KMODMAP_UNKNOWN,
		.section_offset = KMODMAP_UNKNOWN,
		.offset = KMODMAP_UNKNOWN,
		.size = KMODMAP_UNKNOWN,
		.status = status,
		.reason = reason,
	};

	return (struct lookup){ .answer = answer };
}

struct lookup lookup_in_module(const struct module *module, enum kmodmap_status status,
			       const char *reason)
{
	struct lookup lookup = lookup_without_answer(status, reason);

	lookup.module = module;
	lookup.answer.module = module ? module->name : NULL;
	return lookup;
}

static const char *why_nameless(const struct module *module, uint32_t section)
{
	const struct placement *place = &module->layout.sections[section];

	if (place->stub)
		return "a stub that the loader wrote; look at the calling frame";
	if (!module->file->stored->symbols.symbols.count)
		return "the file has no symbols; name an unstripped one with --module-file";
	if (place->code)
		return "padding, or code that has no symbol; disassemble the section at this offset";
	return "data that has no symbol; dump the section at this offset";
}

void lookup_add_facts(struct lookup *lookup, const struct facts *facts)
{
	struct facts all = *facts;

	all.set |= lookup->facts | (lookup->code ? 0 : FACT(IS_DATA));

	struct trust trust = trust_decide(&all, lookup->from, lookup->found);

	if (trust.status != KMODMAP_STATUS_OK) {
		uint64_t address = lookup->answer.address;

		*lookup = lookup_in_module(lookup->module, trust.status, trust.why);
		lookup->answer.address = address;
		return;
	}
	lookup->facts = all.set;

	/* If an earlier fact still decides, so does its reason. */
	lookup->why_assumed = trust.is_lowered ? trust.why ?: lookup->why_assumed : NULL;
	lookup->answer.basis = trust.basis;
	if (lookup->answer.status == KMODMAP_STATUS_OK)
		lookup->answer.reason = lookup->why_assumed;
}

void lookup_add_fact(struct lookup *lookup, enum fact fact, const char *why)
{
	struct facts facts = {};

	facts_add(&facts, fact, why);
	lookup_add_facts(lookup, &facts);
}

int lookup_in_section(const struct boot *boot, const struct module *module, uint32_t section,
		      uint64_t offset, uint64_t at, struct lookup *lookup, struct error *error)
{
	struct stored_file *file = module->file->stored;
	struct kmodmap_answer *answer = &lookup->answer;
	int err = stored_file_read_symbols(file, error);

	if (module_section_state(module, section) == KMODMAP_STATE_RESIDENT)
		module = boot_module_for_section(boot, module, section);
	if (err || !module)
		return err ?: -ENOMEM;

	const struct placement *place = &module->layout.sections[section];
	const struct symbol *symbol = symbol_at(&file->symbols, section, offset);
	struct facts facts = module_facts_at(boot, module, at);
	int is_stripped = !symbol && place->code ?
				  stored_file_read_debug_symbols(file, boot->debug_search) :
				  0;

	if (is_stripped < 0)
		return is_stripped;

	*lookup = lookup_in_module(module, KMODMAP_STATUS_OK, NULL);
	lookup->section = section;
	lookup->code = place->code;
	lookup->symbol = is_stripped ? symbol_at(&file->debug_symbols, section, offset) : symbol;
	lookup->from = READ_FROM_FILE;
	lookup->found = KMODMAP_BASIS_COMPUTED; /* with no address, from the file alone */
	answer->section = module->object->sections[section].name;
	answer->section_offset = offset;
	if (module_section_state(module, section) == KMODMAP_STATE_RESIDENT) {
		answer->address = place->address + offset;
		lookup->found = place->basis;
	}
	if (lookup->symbol) {
		answer->symbol = lookup->symbol->name;
		answer->offset = offset - lookup->symbol->offset;
		answer->size = lookup->symbol->size;
	} else {
		answer->status = KMODMAP_STATUS_NO_SYMBOL;
		answer->reason = why_nameless(module, section);
	}
	lookup_add_facts(lookup, &facts);
	return 0;
}

/* The padding before a function has a symbol of its own, but never runs. */
bool lookup_can_call(const struct lookup *lookup)
{
	const char *name = lookup->answer.symbol;

	return lookup->answer.status == KMODMAP_STATUS_OK && lookup->code &&
	       !starts_with(name, "__pfx_") && !starts_with(name, "__cfi_");
}

/* Reading the code takes time, and inside a function both bytes have the same name anyway. */
int lookup_ends_without_call(const struct boot *boot, const struct lookup *lookup)
{
	if (!lookup->section)
		return 0;

	const struct module *module = lookup->module;
	uint64_t offset = lookup->answer.section_offset + 1;
	const struct symbol *next = symbol_at(symbols_around(module->file->stored, lookup->symbol),
					      lookup->section, offset);
	bool ends_section = offset == module->layout.sections[lookup->section].size;

	if (!ends_section && (!next || next == lookup->symbol))
		return 0;
	return module_lacks_call(boot, module, lookup->section, offset);
}

static void step(uint64_t *value)
{
	if (*value != KMODMAP_UNKNOWN)
		++*value;
}

void lookup_step_over_call(struct lookup *lookup)
{
	step(&lookup->answer.address);
	step(&lookup->answer.section_offset);
	step(&lookup->answer.offset);
	lookup->after_call = true;
}
