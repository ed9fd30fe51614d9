// SPDX-License-Identifier: LGPL-2.1-or-later
/* The tree for perf kvm --guestmount. It has no module files, so perf takes names from kallsyms. */
#include "boot/evidence.h"
#include "operations/export/export-job.h"
#include "operations/writing/listing.h"

#define BIG_ENDIAN_HOST (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

int guestmount_check(const struct export_job *job)
{
	const struct perf_source *source = &job->boot->settings->perf;

	if (!job->directory)
		return fail(job->error, EINVAL,
			    "guestmount is a tree of files; name its folder with --output-dir");
	if (!source->guest || source->guest_pid <= 0)
		return fail(job->error, EINVAL,
			    "guestmount needs the ID of the VM's process, as in --guest=1234");
	return 0;
}

static int put(struct export_job *job, const char *inside, const void *data, size_t size)
{
	char path[PATH_MAX + sizeof("2147483647/")];

	snprintf(path, sizeof(path), "%d/%s", job->boot->settings->perf.guest_pid, inside);
	return size ? export_put(job, path, data, size) : 0;
}

static int put_note(struct export_job *job, const char *inside, const struct build_id *id)
{
	struct build_id_note note = build_id_note(id, BIG_ENDIAN_HOST);

	return put(job, inside, note.bytes, note.size);
}

/* perf report learns of a guest's PID only from the build IDs that perf record found here. */
static int put_build_ids(struct export_job *job)
{
	struct build_id kernel = {};
	char path[PATH_MAX];
	int err = boot_read_build_id(job->boot, NULL, &kernel);

	err = err ?: put_note(job, KERNEL_NOTES_PATH, &kernel);

	array_for_each(entry, &job->modules) {
		const struct module *module = *entry;
		/* A file's ID would verify it for the next reader. */
		bool has_file = module_has_layout(module) &&
				!module_trust(job->boot, module, job->at).why;

		snprintf(path, sizeof(path), MODULE_NOTE_PATH, module->name);
		if (!err && fits_in_sysfs(module))
			err = put_note(job, path,
				       has_file ? &module->object->build_id :
						  &module->file->build_id);
	}
	return err;
}

int export_guestmount(struct export_job *job)
{
	SCOPED(buffer_release) struct buffer symbols = {};
	SCOPED(buffer_release) struct buffer modules = {};
	int err = export_proc_modules(job, &modules) ?: export_kallsyms(job, &symbols, NULL);

	if (err || symbols.failed || modules.failed)
		return err ?: -ENOMEM;
	err = put(job, "proc/kallsyms", symbols.data, symbols.length);
	err = err ?: put(job, "proc/modules", modules.data, modules.length);
	return err ?: put_build_ids(job);
}
