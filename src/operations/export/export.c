// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/export/export.h"

#include "boot/boot.h"
#include "operations/export/export-job.h"

static void job_release(struct export_job *job)
{
	free(job->modules.items);
	folder_release(&job->folder);
}

static int select_modules(struct export_job *job, const char *const *names, bool with_unlisted)
{
	size_t kept = 0;

	job->failures = boot_select(job->boot, names, &job->modules, job->error);
	if (job->failures < 0)
		return job->failures;

	int err = job->named || !with_unlisted ?
			  0 :
			  boot_select_unlisted(job->boot, &job->modules, job->error);

	if (err)
		return err;

	array_for_each(module, &job->modules) {
		if (module_is_loaded(*module))
			job->modules.items[kept++] = *module;
		else if ((*module)->status == KMODMAP_STATUS_OK)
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

int export_write(struct boot *boot, enum kmodmap_export format, const char *const *names,
		 const char *directory, FILE *out, struct unfinished *unfinished,
		 struct error *error)
{
	SCOPED(buffer_release) struct buffer text = {};
	SCOPED(job_release)
	struct export_job job = {
		.boot = boot,
		.named = names && names[0],
		.follow = format == KMODMAP_EXPORT_GDB_FOLLOW,
		.directory = directory,
		.folder = FOLDER_CLOSED(unfinished),
		.error = error,
	};
	bool for_gdb = job.follow || format == KMODMAP_EXPORT_GDB;
	int err = format == KMODMAP_EXPORT_GUESTMOUNT ? guestmount_check(&job) : 0;

	if (format == KMODMAP_EXPORT_ELF && !directory)
		return fail(error, EINVAL,
			    "the ELF files need a folder; name one with --output-dir");

	/* Either may tell of more modules. */
	if (!for_gdb) {
		err = err ?: boot_read_whole_recording(boot, error);
		err = err ?: boot_read_image(boot, error);
	}
	err = err ?: select_modules(&job, names, !for_gdb);
	err = err ?: compose(&job, format, &text, out);
	if (err)
		return err;

	boot_warn_of_all_traits(boot, &job.modules);
	err = export_send(&text, out, error);
	if (!err)
		folder_finish(&job.folder);
	return err ?: job.failures;
}
