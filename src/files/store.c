// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/store.h"

#include <pthread.h>
#include <string.h>

#include "base/stamp.h"
#include "layout/layout.h"

struct entry {
	struct stored_file file;
	struct stamp stamp;
	struct entry *older; /* the entry that was added before */
};

struct file_store {
	pthread_mutex_t lock;
	struct table by_path; /* to the newest entry for it */
	struct entry *newest;
};

int file_store_new(struct file_store **ret)
{
	*ret = calloc(1, sizeof(**ret));
	if (!*ret)
		return -ENOMEM;
	pthread_mutex_init(&(*ret)->lock, NULL);
	return 0;
}

static void entry_free(struct entry *entry)
{
	if (!entry)
		return;
	source_index_free(entry->file.source);
	object_free(entry->file.debug);
	symbols_release(&entry->file.debug_symbols);
	object_free(entry->file.unstripped);
	free(entry->file.name_hashes);
	symbols_release(&entry->file.symbols);
	free(entry->file.damage);
	free(entry->file.stub_counts);
	object_free(entry->file.object);
	free(entry);
}

DEFINE_AUTO(struct entry *, entry_free)

void file_store_free(struct file_store *store)
{
	if (!store)
		return;
	for (struct entry *entry = store->newest, *older; entry; entry = older) {
		older = entry->older;
		entry_free(entry);
	}
	table_release(&store->by_path);
	pthread_mutex_destroy(&store->lock);
	free(store);
}

/*
 * A file without a build ID is known again by a checksum of its code. Counting stubs takes the
 * relocations, and on ppc64 those also lead from a descriptor to its function.
 */
static bool needs_code(const struct object *object)
{
	return !object->build_id.size || (object->type == ET_REL && layout_counts_stubs(object));
}

static int read_file(const char *path, struct stored_file *file, struct error *error)
{
	struct error damage;
	int err = object_open_parts(path, OBJECT_SYMBOLS, &file->object, error);

	if (!err && !file->object->compression && needs_code(file->object)) {
		object_free(TAKE(file->object));
		err = object_open_parts(path, OBJECT_WITHOUT_DEBUG, &file->object, error);
	}
	if (err)
		return err;
	if (file->object->type == ET_REL)
		err = layout_count_stubs(file->object, &file->stub_counts, &damage);
	if (err == -ENOMEM || (err && !(file->damage = strdup(damage.message))))
		return -ENOMEM;
	return object_shrink(file->object);
}

static struct entry *find_current(const struct file_store *store, const char *path,
				  struct stamp stamp)
{
	struct entry *entry = table_get(&store->by_path, path);

	return entry && stamps_equal(entry->stamp, stamp) ? entry : NULL;
}

/* Takes *fresh over, unless another thread has read the same file meanwhile. */
static struct entry *add(struct file_store *store, struct entry **fresh)
{
	const char *path = (*fresh)->file.object->path;
	struct entry *entry = find_current(store, path, (*fresh)->stamp);

	if (entry || table_put(&store->by_path, path, *fresh))
		return entry;
	(*fresh)->older = store->newest;
	store->newest = TAKE(*fresh);
	return store->newest;
}

int file_store_open(struct file_store *store, const char *path, struct stored_file **ret,
		    struct error *error)
{
	AUTO(entry_free) struct entry *fresh = NULL;
	struct stamp stamp = stamp_of_path(path);

	pthread_mutex_lock(&store->lock);
	struct entry *entry = find_current(store, path, stamp);
	pthread_mutex_unlock(&store->lock);

	if (!entry) {
		fresh = calloc(1, sizeof(*fresh));

		int err = fresh ? read_file(path, &fresh->file, error) : -ENOMEM;

		if (err)
			return err;
		fresh->stamp = stamp;
		pthread_mutex_lock(&store->lock);
		entry = add(store, &fresh);
		pthread_mutex_unlock(&store->lock);
	}
	*ret = entry ? &entry->file : NULL;
	return entry ? 0 : -ENOMEM;
}
