// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/snapshot/snapshot.h"

#include "boot/warnings.h"
#include "files/file-release.h"
#include "operations/snapshot/snapshot-parts.h"
#include "operations/writing/staging.h"

/* If no input gives the release, it is that of the files, so that --release finds them later. */
static struct file_name tree_name(const struct snapshot *snapshot)
{
	const struct boot *boot = snapshot->boot;
	char first[NAME_MAX] = "";

	array_for_each(module, &snapshot->modules) {
		if (boot->kernel.release || (*module)->file->status != KMODMAP_STATUS_OK)
			continue;

		struct file_release own = file_release_of((*module)->object);

		if (file_release_is(own, boot->places.release))
			return file_name_for(boot->places.release);
		if (!first[0] && own.length)
			snprintf(first, sizeof(first), "%.*s", (int)MIN(own.length, NAME_MAX),
				 own.text);
	}
	return file_name_for(first[0] ? first : boot->places.release ?: "unknown");
}

static int fill(struct snapshot *snapshot)
{
	const struct boot *boot = snapshot->boot;

	snapshot->tree = tree_name(snapshot);
	buffer_printf(&snapshot->manifest, MANIFEST_FORMAT " %d\n", SNAPSHOT_FORMAT);
	array_for_each(trait, &boot->saved->traits)
		snapshot_note(snapshot, MANIFEST_TRAIT, *trait, NULL);
	array_for_each(trait, &boot->settings->traits)
		snapshot_note(snapshot, MANIFEST_TRAIT, *trait, NULL);

	int err = snapshot_save_evidence(snapshot) ?: snapshot_save_files(snapshot);

	buffer_add_string(&snapshot->manifest, MANIFEST_END "\n");
	if (err)
		return err;
	return folder_put_text(&snapshot->folder, SNAPSHOT_MANIFEST, &snapshot->manifest,
			       snapshot->error);
}

static void snapshot_release(struct snapshot *snapshot)
{
	free(snapshot->modules.items);
	folder_release(&snapshot->folder);
	buffer_release(&snapshot->manifest);
}

int snapshot_save(struct session *session, const char *directory, struct unfinished *unfinished,
		  struct error *error)
{
	SCOPED(staging_release) struct staging staging = {};
	SCOPED(snapshot_release)
	struct snapshot snapshot = { .folder = FOLDER_CLOSED(unfinished), .error = error };

	int err = staging_begin(&staging, directory, &snapshot.folder, error);

	err = err ?: snapshot_choose(&snapshot, session);
	err = err ?: fill(&snapshot);
	err = err ?: staging_commit(&staging, &snapshot.folder, error);
	if (!err && snapshot.boot->kernel.hides_addresses) {
		boot_warn_if_hidden(snapshot.boot);
		log_warning(snapshot.boot->log,
			    "%s holds no addresses, so it answers only queries by symbol",
			    directory);
	}
	return err;
}
