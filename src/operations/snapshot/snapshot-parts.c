// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/snapshot/snapshot-parts.h"

#include <stdarg.h>

#include "operations/writing/listing.h"

int snapshot_put(struct snapshot *snapshot, const void *data, size_t size, const char *format, ...)
{
	char path[PATH_MAX];
	va_list args;

	va_start(args, format);
	int length = vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	if (length < 0 || length >= PATH_MAX)
		return fail(snapshot->error, ENAMETOOLONG, "%s: a name is too long to save",
			    snapshot->folder.path);
	return folder_put(&snapshot->folder, path, data, size, snapshot->error);
}

void snapshot_note(struct snapshot *snapshot, const char *key, const char *subject,
		   const char *rest)
{
	struct buffer *manifest = &snapshot->manifest;

	buffer_printf(manifest, "%s ", key);
	add_word(manifest, subject);
	if (rest) {
		buffer_add_string(manifest, " ");
		add_phrase(manifest, rest);
	}
	buffer_add_string(manifest, "\n");
}
