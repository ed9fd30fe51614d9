// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/diagnose/study.h"

#include "base/text.h"

bool study_lacks_addresses(const struct study *study)
{
	const struct boot *boot = study->session->boot;

	return !boot->recording->module_count &&
	       (boot->settings->perf.guest ||
		!image_is_located(&boot->recording->source->info.image));
}

static int examine(struct study *study, struct subject *subject, const struct module *module,
		   struct error *error)
{
	const struct boot *boot = study->session->boot;
	struct fault *fault = &subject->fault;
	const struct record *record = module->load->record;

	fault->module = module->name;
	if (boot->recording && !record) {
		fault->naming = LEFT_UNKNOWN;
		fault->cause = study_lacks_addresses(study) ? KMODMAP_CAUSE_HIDDEN_ADDRESSES :
							      KMODMAP_CAUSE_LOADED_LATE;
		return 0;
	}
	subject->mapped_at = record ? record->start : 0;

	int err = module_has_layout(module) ?
			  symbols_read(module->object, &subject->symbols, error) :
			  0;

	err = err ?: perf_files_check(&study->files, boot, module, record, fault);
	if (err || fault->naming != NAMED_RIGHTLY)
		return err;

	/* The file is there, but too damaged to be of use. */
	if (module->file->status != KMODMAP_STATUS_OK) {
		fault->naming = LEFT_UNKNOWN;
		fault->cause = KMODMAP_CAUSE_MISSING_FILE;
		return 0;
	}
	return perf_view_init(&subject->view, study->version, module->object, &subject->symbols);
}

int study_subject(struct study *study, const struct module *module, struct subject **ret,
		  struct error *error)
{
	struct subject *subject = table_get(&study->by_name, module->name);

	*ret = subject;
	if (subject && subject->record == module->load->record)
		return 0;

	subject = arena_alloc(&study->arena, sizeof(*subject));
	if (!subject || array_push(&study->subjects, subject) ||
	    table_put(&study->by_name, module->name, subject))
		return -ENOMEM;
	subject->name = module->name;
	subject->record = module->load->record;
	subject->base = module->file->base;
	*ret = subject;
	return examine(study, subject, module, error);
}

struct fault subject_judge(const struct subject *subject, const struct module *module,
			   uint32_t section, uint64_t offset, uint64_t distance)
{
	struct fault fault = subject->fault;

	fault.section = module->object->sections[section].name;
	fault.mendable = true;
	if (fault.naming != NAMED_RIGHTLY)
		return fault;

	fault.naming = perf_view_judge(&subject->view, section, offset, distance);
	fault.cause = perf_view_maps(&subject->view, section) ? KMODMAP_CAUSE_SHIFTED_TEXT :
								KMODMAP_CAUSE_OUTSIDE_MAPPING;
	return fault;
}

void subject_drop_symbols(struct subject *subject)
{
	free(TAKE(subject->view.symbols.items));
	subject->view.symbols.count = 0;
	symbols_release(&subject->symbols);
}

void study_release(struct study *study)
{
	array_for_each(subject, &study->subjects)
		subject_drop_symbols(*subject);
	free(study->subjects.items);
	table_release(&study->by_name);
	arena_release(&study->arena);
	perf_files_release(&study->files);
	findings_release(&study->findings);
}
