// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public calls that write for other tools and other machines. */
#include "api/context.h"
#include "operations/export/export.h"
#include "operations/mend/mend.h"
#include "operations/snapshot/snapshot.h"

int kmodmap_export(struct kmodmap *map, enum kmodmap_export format, const char *const *modules,
		   const char *directory, FILE *out)
{
	int err = context_open(map);

	if (!err)
		err = export_write(&map->session, format, modules, directory, out, &map->unfinished,
				   &map->error);
	return context_result(map, err);
}

int kmodmap_snapshot(struct kmodmap *map, const char *directory)
{
	int err = context_open_for_samples(map);

	if (!err)
		err = snapshot_save(&map->session, directory, &map->unfinished, &map->error);
	return context_result(map, err);
}

int kmodmap_mend(struct kmodmap *map, const char *directory,
		 const struct kmodmap_mended *const **mended)
{
	const struct mend_request request = { directory, &map->unfinished, &map->list, mended };
	const char *path = map->settings.perf.path;

	if (!path)
		return fail(&map->error, EINVAL, "no recording was named");
	arena_release(&map->list);
	if (!is_pipe(path)) {
		int err = context_open_for_samples(map);

		if (!err)
			err = mend_file(&map->session, &request, &map->error);
		return context_result(map, err);
	}
	if (map->session.boot)
		return fail(&map->error, ESPIPE,
			    "%s: a pipe must be mended before any other question", path);
	return context_result(map, mend_pipe(&map->settings, &request, &map->error));
}

void kmodmap_remove_unfinished(const struct kmodmap *map)
{
	unfinished_remove(&map->unfinished);
}
