// SPDX-License-Identifier: LGPL-2.1-or-later
/* A module list, from which perf makes one mapping for each module. */
#include "operations/export/export-job.h"
#include "operations/writing/listing.h"

static uint64_t text_size(const struct module *module)
{
	const struct layout *layout = &module->layout;

	if (module->file->status != KMODMAP_STATUS_OK)
		return 0;
	return round_up(layout->region_size[KMODMAP_REGION_TEXT], layout->page_size);
}

/* perf takes a module to be one block, so a size that sums scattered regions is cut short. */
static uint64_t mapped_size(const struct export_job *job, const struct module *module,
			    uint64_t base)
{
	return MIN(module->file->size ?: text_size(module),
		   loads_start_above(&job->boot->loads, MAX(base, module->load->start), job->at) -
			   base);
}

int export_proc_modules(struct export_job *job, struct buffer *text)
{
	int digits = address_digits(job->boot, &job->symbols, &job->modules);
	size_t placed = 0;

	array_for_each(entry, &job->modules) {
		const struct module *module = *entry;
		struct listed_module listed = { module->name,
						module->file->base ?: module_implied_base(module),
						0, module->load->life,
						why_module_assumed(job->boot, module, job->at) };
		bool has_no_code = module->file->status == KMODMAP_STATUS_OK && !text_size(module);

		if (!listed.base && !has_no_code) {
			if (!job->boot->kernel.hides_addresses)
				export_leave_out(job, module, "its base is not known");
			continue;
		}
		listed.size = mapped_size(job, module, listed.base);
		add_modules_line(text, digits, &listed);
		placed += listed.base != 0;
	}
	return placed ? 0 : export_fail_empty(job);
}
