// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/spot.h"

#include "boot/module-calls.h"

struct spot spot_without_answer(enum kmodmap_status status, const char *reason)
{
	const struct kmodmap_answer answer = {
		.address = KMODMAP_UNKNOWN,
		.section_offset = KMODMAP_UNKNOWN,
		.offset = KMODMAP_UNKNOWN,
		.size = KMODMAP_UNKNOWN,
		.status = status,
		.reason = reason,
	};

	return (struct spot){ .answer = answer };
}

struct spot spot_in_module(const struct module *module, enum kmodmap_status status,
			   const char *reason)
{
	struct spot spot = spot_without_answer(status, reason);

	spot.module = module;
	spot.answer.module = module ? module->name : NULL;
	return spot;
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

void spot_add_facts(struct spot *spot, const struct facts *facts)
{
	struct facts all = *facts;

	all.set |= spot->facts | (spot->code ? 0 : FACT(IS_DATA));

	struct trust trust = trust_decide(&all, spot->from, spot->found);

	if (trust.status != KMODMAP_STATUS_OK) {
		uint64_t address = spot->answer.address;

		*spot = spot_in_module(spot->module, trust.status, trust.why);
		spot->answer.address = address;
		return;
	}
	spot->facts = all.set;

	/* If an earlier fact still decides, so does its reason. */
	spot->why_assumed = trust.is_lowered ? trust.why ?: spot->why_assumed : NULL;
	spot->answer.basis = trust.basis;
	if (spot->answer.status == KMODMAP_STATUS_OK)
		spot->answer.reason = spot->why_assumed;
}

void spot_add_fact(struct spot *spot, enum fact fact, const char *why)
{
	struct facts facts = {};

	facts_add(&facts, fact, why);
	spot_add_facts(spot, &facts);
}

int spot_in_section(const struct boot *boot, const struct module *module, uint32_t section,
		    uint64_t offset, uint64_t at, struct spot *spot, struct error *error)
{
	struct stored_file *file = module->file->stored;
	struct kmodmap_answer *answer = &spot->answer;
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

	*spot = spot_in_module(module, KMODMAP_STATUS_OK, NULL);
	spot->section = section;
	spot->code = place->code;
	spot->symbol = is_stripped ? symbol_at(&file->debug_symbols, section, offset) : symbol;
	spot->from = READ_FROM_FILE;
	spot->found = KMODMAP_BASIS_COMPUTED; /* with no address, from the file alone */
	answer->section = module->object->sections[section].name;
	answer->section_offset = offset;
	if (module_section_state(module, section) == KMODMAP_STATE_RESIDENT) {
		answer->address = place->address + offset;
		spot->found = place->basis;
	}
	if (spot->symbol) {
		answer->symbol = spot->symbol->name;
		answer->offset = offset - spot->symbol->offset;
		answer->size = spot->symbol->size;
	} else {
		answer->status = KMODMAP_STATUS_NO_SYMBOL;
		answer->reason = why_nameless(module, section);
	}
	spot_add_facts(spot, &facts);
	return 0;
}

/* The padding before a function has a symbol of its own, but never runs. */
bool spot_can_call(const struct spot *spot)
{
	const char *name = spot->answer.symbol;

	return spot->answer.status == KMODMAP_STATUS_OK && spot->code &&
	       !starts_with(name, "__pfx_") && !starts_with(name, "__cfi_");
}

/* Reading the code takes time, and inside a function both bytes have the same name anyway. */
int spot_ends_without_call(const struct boot *boot, const struct spot *spot)
{
	if (!spot->section)
		return 0;

	const struct module *module = spot->module;
	uint64_t offset = spot->answer.section_offset + 1;
	const struct symbol *next = symbol_at(symbols_around(module->file->stored, spot->symbol),
					      spot->section, offset);
	bool ends_section = offset == module->layout.sections[spot->section].size;

	if (!ends_section && (!next || next == spot->symbol))
		return 0;
	return module_lacks_call(boot, module, spot->section, offset);
}

static void step(uint64_t *value)
{
	if (*value != KMODMAP_UNKNOWN)
		++*value;
}

void spot_step_over_call(struct spot *spot)
{
	step(&spot->answer.address);
	step(&spot->answer.section_offset);
	step(&spot->answer.offset);
	spot->after_call = true;
}
