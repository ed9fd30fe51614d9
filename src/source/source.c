// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/source.h"

#include "source/inputs.h"

int source_describe(struct source *source, struct error *error)
{
	int err = source->described ? 0 : source->ops->describe(source, error);

	/* A text from another boot keeps the release when this source is read again. */
	err = err ?: pool_keep(&source->inputs->names, &source->info.release);
	if (err)
		source_forget(source);
	source->described = !err;
	return err;
}

int source_read_symbols(struct source *source)
{
	if (source->symbols_read || !source->ops->symbols)
		return 0;

	int err = source->ops->symbols(source, &source->symbols);

	source->symbols_read = !err;
	clock_gettime(CLOCK_MONOTONIC, &source->symbols_time);
	return err;
}

int source_watch(struct source *source, const char *path)
{
	if (table_get(&source->watched_paths, path))
		return 0;

	char *copy = arena_strdup(&source->arena, path);

	if (!copy ||
	    array_push(&source->watched, (struct watched_file){ copy, stamp_of_path(path) }))
		return -ENOMEM;
	return table_put(&source->watched_paths, copy, copy);
}

bool source_has_changed(struct source *source)
{
	if (!source->described)
		return false;

	array_for_each(file, &source->watched) {
		struct stamp now = stamp_of_path(file->path);

		if (source->is_live ? now.inode != file->stamp.inode :
				      !stamps_equal(now, file->stamp))
			return true;
	}
	return source->ops->changed && source->ops->changed(source);
}

bool source_age_symbols(struct source *source)
{
	const struct timespec *then = &source->symbols_time;
	struct timespec now;

	if (!source->is_live || !source->symbols_read || source->symbols_are_old)
		return false;
	clock_gettime(CLOCK_MONOTONIC, &now);
	if (now.tv_sec - then->tv_sec - (now.tv_nsec < then->tv_nsec) < 1)
		return false;

	source->symbols_are_old = true;
	array_for_each(symbol, &source->symbols.symbols)
		if (symbol->owner && is_generated_owner(symbol->owner))
			return true;
	return false;
}

void source_forget(struct source *source)
{
	source->described = source->symbols_read = source->symbols_are_old = false;
	info_release(&source->info);
	kallsyms_release(&source->symbols);
	source->watched.count = 0;
	table_release(&source->watched_paths);
	arena_release(&source->arena);
}
