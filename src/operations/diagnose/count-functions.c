// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/text.h"
#include "boot/select.h"
#include "boot/symbol-reach.h"
#include "boot/warnings.h"
#include "operations/diagnose/count.h"

/* Some kernels give the padding before each function a symbol of its own. */
static bool is_padding(const char *name)
{
	return starts_with(name, "__pfx_") || starts_with(name, "__cfi_");
}

static int count_fault(struct findings *findings, const struct fault *fault)
{
	struct tally *tally;
	int err = findings_tally(findings, fault, &tally);

	if (!err && tally)
		findings_count(findings, tally, false);
	return err;
}

/* What is hidden now may be shown to a privileged perf, so the other fault counts as well. */
static int count_function(struct study *study, const struct fault *fault)
{
	const struct fault hidden = { LEFT_UNKNOWN, KMODMAP_CAUSE_HIDDEN_ADDRESSES,
				      .module = fault->module };
	int err;

	findings_next_item(&study->findings);
	err = count_fault(&study->findings, fault);
	if (!err && study->session->boot->kernel.hides_addresses)
		err = count_fault(&study->findings, &hidden);
	return err;
}

static uint64_t distance_from_base(const struct module *module, uint32_t section)
{
	const struct placement *place = &module->layout.sections[section];

	return place->address && module->file->base ? place->address - module->file->base :
						      place->offset;
}

/* perf's mapping starts at the base, but on s390 at .text. */
static uint64_t mapping_from_base(const struct module *module)
{
	uint32_t text = object_find_section(module->object, ".text");

	return module->object->machine == EM_S390 && text ? distance_from_base(module, text) : 0;
}

static bool is_lasting_function(const struct module *module, const struct symbol *symbol)
{
	const struct placement *place = &module->layout.sections[symbol->section];
	const struct object *object = module->object;

	return place->loaded && place->code && !region_is_init(place->region) && symbol->size &&
	       !is_padding(symbol->name) && object_symbol(object, symbol->index).type == STT_FUNC;
}

/* A function fares as its middle byte does. */
static int count_from_file(struct study *study, const struct module *module,
			   const struct subject *subject)
{
	const struct symbol *previous = NULL;
	uint64_t mapping = mapping_from_base(module);
	int err = 0;

	array_for_each(symbol, &subject->symbols.symbols) {
		if (err || !is_lasting_function(module, symbol) ||
		    (previous && previous->section == symbol->section &&
		     previous->offset == symbol->offset))
			continue;
		previous = symbol;

		uint64_t middle = symbol->offset + (symbol->end - symbol->offset) / 2;
		uint64_t distance = distance_from_base(module, symbol->section) + middle - mapping;
		struct fault fault = subject_judge(subject, module, symbol->section, middle,
						   distance);

		err = count_function(study, &fault);
	}
	return err;
}

/* With no kallsyms either, the module is still a finding, of no known functions. */
static int count_from_kallsyms(struct study *study, const struct module *module,
			       const struct subject *subject)
{
	struct fault fault = subject->fault;
	uint64_t previous = 0;
	struct tally *tally;
	const struct symbol_list *list = boot_kallsyms(study->session->boot);
	int err = 0;

	if (!list || findings_tally(&study->findings, &fault, &tally))
		return -ENOMEM;
	fault.mendable = true;
	array_for_each(entry, &kallsyms_of_load(list, module->load)->lines) {
		const struct kallsym *symbol = *entry;

		if (err || !kallsym_is_code(symbol) || is_padding(symbol->name) ||
		    symbol->address == previous ||
		    !symbol_is_live(study->session->boot, list, symbol))
			continue;
		previous = symbol->address;
		err = count_function(study, &fault);
	}
	return err;
}

int count_functions(struct study *study, struct error *error)
{
	SCOPED(array_release) module_array modules = {};
	int selected = boot_select(study->session->boot, NULL, ANY_TIME, &modules, error);
	int err = MIN(selected, 0);

	for (size_t i = 0; !err && i < modules.count; i++) {
		struct subject *subject;

		err = study_subject(study, modules.items[i], &subject, error);
		if (!err && modules.items[i]->file->status == KMODMAP_STATUS_OK)
			err = count_from_file(study, modules.items[i], subject);
		else if (!err)
			err = count_from_kallsyms(study, modules.items[i], subject);
		if (!err)
			subject_drop_symbols(subject);
	}
	if (!err)
		boot_warn_of_all_traits(study->session->boot, &modules);
	return err;
}
