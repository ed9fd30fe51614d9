// SPDX-License-Identifier: LGPL-2.1-or-later
/* DIR/MODULE.elf for each module, linked at its run-time addresses. */
#include "operations/export/export-job.h"
#include "operations/writing/linker.h"

struct totals {
	size_t files;
	size_t left_in_code;
};

static int write_module(struct export_job *job, struct linker *linker, const struct module *module,
			struct totals *totals)
{
	SCOPED(linked_files_release) struct linked_files files = {};
	SCOPED(bytes_release) struct bytes contents = {};
	char name[sizeof(struct file_name) + sizeof(".elf")];
	struct error cause;

	if (!module->resident.count) {
		export_leave_out(job, module, "its address is not known");
		return 0;
	}

	int err = linker_link(linker, module, &files, &cause);

	if (err == -ENOMEM)
		return err;
	if (err) {
		export_leave_out(job, module, cause.message);
		return 0;
	}

	totals->files++;
	totals->left_in_code += files.linked.left_in_code;
	snprintf(name, sizeof(name), "%s.elf", file_name_for(module->name).text);
	err = elf_output_write(&files.linked.output, name, &contents, job->error);

	/* A large module would otherwise be in memory three times. */
	linked_files_release(&files);
	files = (struct linked_files){};
	return err ?: export_put(job, name, contents.data, contents.size);
}

static int compare_larger_first(const void *left, const void *right)
{
	const struct module *a = *(const struct module *const *)left;
	const struct module *b = *(const struct module *const *)right;

	return COMPARE(b->file->size, a->file->size) ?: strcmp(a->name, b->name);
}

int export_elf(struct export_job *job)
{
	SCOPED(linker_release) struct linker linker = { .boot = job->boot, .at = job->at };
	struct totals totals = {};
	int err = 0;

	/* The heap fragments as the work goes on, and amdgpu alone needs 45 MiB more. */
	array_sort(&job->modules, compare_larger_first);
	array_for_each(module, &job->modules)
		if (!err && module_has_layout(*module))
			err = write_module(job, &linker, *module, &totals);
	if (err)
		return err;
	if (!totals.files)
		return export_fail_empty(job);
	if (totals.left_in_code)
		log_warning(
			job->boot->log,
			"%zu operands in the code are not relocated, as they need a GOT or an "
			"address that the inputs do not give; symbols and lines are not affected",
			totals.left_in_code);
	return 0;
}
