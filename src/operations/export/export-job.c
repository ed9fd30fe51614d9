// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/export/export-job.h"

int export_put(struct export_job *job, const char *path, const void *data, size_t size)
{
	int err = job->folder.fd < 0 ? folder_open(&job->folder, job->directory, job->error) : 0;

	return err ?: folder_put(&job->folder, path, data, size, job->error);
}

int export_send(struct buffer *text, FILE *stream, struct error *error)
{
	if (text->failed)
		return -ENOMEM;
	if (!text->length)
		return 0;
	if (!stream)
		return fail(error, EINVAL, "this export needs a stream to write to");
	errno = 0;
	if (fwrite(text->data, 1, text->length, stream) != text->length || fflush(stream))
		return fail_errno(error, "cannot write the export");
	buffer_clear(text);
	return 0;
}

void export_leave_out(struct export_job *job, const struct module *module, const char *cause)
{
	log_warning(job->boot->log, "%s is left out: %s", module->name, cause);
	/* One with no usable file was counted when it was selected. */
	if (job->named && module->file->status == KMODMAP_STATUS_OK)
		job->failures++;
}

int export_fail_empty(struct export_job *job)
{
	if (job->boot->kernel.hides_addresses)
		return fail(job->error, EPERM, "nothing to export, as no address is known");
	if (!job->boot->loads.modules.count && !job->named)
		return fail(job->error, ENOENT, "nothing to export, as no module is loaded");
	return fail(job->error, ENOENT,
		    "nothing to export, as no module has both an address and a usable file");
}
