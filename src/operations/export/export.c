// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/export/export.h"

#include "boot/select.h"
#include "boot/warnings.h"
#include "operations/export/export-job.h"

static void job_release(struct export_job *job)
{
	free(job->modules.items);
	folder_release(&job->folder);
}

static int select_modules(struct export_job *job, const char *const *names)
{
	size_t kept = 0;

	job->failures = boot_select(job->boot, names, job->at, &job->modules, job->error);
	if (job->failures < 0)
		return job->failures;

	array_for_each(module, &job->modules) {
		if (load_is_in_kernel((*module)->load))
			job->modules.items[kept++] = *module;
		else if ((*module)->file->status == KMODMAP_STATUS_OK)
			export_leave_out(job, *module,
					 "it is not loaded; give it a base with --load");
	}
	job->modules.count = kept;
	return 0;
}

static int compose(struct export_job *job, enum kmodmap_export format, struct buffer *text,
		   FILE *out)
{
	switch (format) {
	case KMODMAP_EXPORT_GDB:
	case KMODMAP_EXPORT_GDB_FOLLOW:
		return export_gdb(job, text);
	case KMODMAP_EXPORT_KALLSYMS:
		return export_kallsyms(job, text, out);
	case KMODMAP_EXPORT_PROC_MODULES:
		return export_proc_modules(job, text);
	case KMODMAP_EXPORT_GUESTMOUNT:
		return export_guestmount(job);
	case KMODMAP_EXPORT_ELF:
		return export_elf(job);
	}
	return fail(job->error, EINVAL, "this release of libkmodmap has no export number %u",
		    format);
}

int export_write(const struct session *session, enum kmodmap_export format,
		 const char *const *names, const char *directory, FILE *out,
		 struct unfinished *unfinished, struct error *error)
{
	SCOPED(buffer_release) struct buffer text = {};
	SCOPED(job_release)
	struct export_job job = {
		.boot = session->boot,
		.at = session->at,
		.named = names && names[0],
		.follow = format == KMODMAP_EXPORT_GDB_FOLLOW,
		.directory = directory,
		.folder = FOLDER_CLOSED(unfinished),
		.error = error,
	};
	int err = format == KMODMAP_EXPORT_GUESTMOUNT ? guestmount_check(&job) : 0;

	if (format == KMODMAP_EXPORT_ELF && !directory)
		return fail(error, EINVAL,
			    "the ELF files need a folder; name one with --output-dir");

	err = err ?: boot_symbols(job.boot, &job.symbols) ?: select_modules(&job, names);
	err = err ?: compose(&job, format, &text, out);
	if (err)
		return err;

	boot_warn_of_all_traits(job.boot, &job.modules);
	err = export_send(&text, out, error);
	if (!err)
		folder_finish(&job.folder);
	return err ?: job.failures;
}
