// SPDX-License-Identifier: LGPL-2.1-or-later
/* From "[MODULE]+0xOFF" or "SECTION+0xOFF [MODULE]" to its result. */
#include "boot/warnings.h"
#include "lookup/question.h"

/* The code is where the base is, so that its offsets need no base. */
static uint32_t code_section_at(const struct module *module, uint64_t offset)
{
	for (uint32_t i = 1; i < module->object->section_count; i++) {
		const struct placement *place = &module->layout.sections[i];

		if (place->loaded && place->region == KMODMAP_REGION_TEXT &&
		    offset - place->offset < place->size && offset >= place->offset)
			return i;
	}
	return 0;
}

static int answer_without_base(const struct question *question, const struct module *module,
			       uint64_t offset)
{
	uint32_t section = code_section_at(module, offset);

	if (!section || module->layout.sections[section].basis == KMODMAP_BASIS_ASSUMED) {
		module = boot_module(question->boot, module->load, NEED_ALL);
		if (!module)
			return -ENOMEM;
		section = code_section_at(module, offset);
	}
	if (!section) {
		error_set(question->error, "not in the module's code, and its base is unknown; %s",
			  question->boot->kernel.hides_addresses ? boot_why_hidden(question->boot) :
								   "give it with --load");
		return answer_with(question, KMODMAP_STATUS_NO_BASE, module);
	}

	const struct placement place = module->layout.sections[section];
	int err = lookup_in_section(question->boot, module, section, offset - place.offset,
				    question->at, question->lookup, question->error);

	if (err)
		return err;
	question->lookup->found = place.basis;
	lookup_add_facts(question->lookup, &(struct facts){});
	return 0;
}

int answer_offset(const struct question *question, const struct module *module)
{
	uint64_t offset = question->query->value;
	struct lookup *lookup = question->lookup;
	int err;

	if (module->file->base) {
		err = lookup_address(question->boot, add_saturating(module->file->base, offset),
				     question->at, question->returning, lookup, question->error);
		if (err || (lookup->module && lookup->module->load == module->load))
			return err;
		error_set(question->error, "in no section of %s; `kmodmap map %s` lists them",
			  module->name, module->name);
		return answer_with(question, KMODMAP_STATUS_UNMAPPED, module);
	}
	if (module->file->status != KMODMAP_STATUS_OK) {
		error_set(question->error, "%s", module->file->reason);
		return answer_with(question, module->file->status, module);
	}
	if (question->returning && offset) {
		err = answer_without_base(question, module, offset - 1);
		lookup_step_over_call(lookup);
		if (err || lookup_can_call(lookup))
			return err;
	}
	return answer_without_base(question, module, offset);
}

static size_t count_sections(const struct object *object, const char *name)
{
	size_t count = 0;

	for (uint32_t i = 1; i < object->section_count; i++)
		count += streq(object->sections[i].name, name);
	return count;
}

int answer_section(const struct question *question, const struct module *module)
{
	const char *name = question->query->symbol;
	uint64_t offset = question->query->value;
	uint32_t section = object_find_section(module->object, name);
	const struct placement place = module->layout.sections[section];
	size_t count = count_sections(module->object, name);
	bool returning = question->returning && offset && place.code;

	if (count > 1) {
		error_set(question->error, "%s has %zu sections named %s; ask by address or symbol",
			  module->name, count, name);
		return answer_with(question, KMODMAP_STATUS_AMBIGUOUS, module);
	}
	if (!place.loaded) {
		error_set(question->error, "the kernel does not load the section %s", name);
		return answer_with(question, KMODMAP_STATUS_UNMAPPED, module);
	}
	if (offset - returning >= place.size)
		return answer_overshoot(question, place.size, module);

	int err = lookup_in_section(question->boot, module, section, offset - returning,
				    question->at, question->lookup, question->error);

	if (!err && returning)
		lookup_step_over_call(question->lookup);
	return err;
}
