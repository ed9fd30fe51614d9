// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/debug-candidate.h"

#include <sys/stat.h>
#include <zlib.h>

#include "base/text.h"
#include "files/file-release.h"

bool debug_query_mark_seen(struct debug_query *query, const char *path)
{
	struct stat status;

	if (debug_query_is_over(query) || stat(path, &status) < 0)
		return false;
	array_for_each(file, &query->seen)
		if (file->device == status.st_dev && file->inode == status.st_ino)
			return false;
	query->err = array_push(&query->seen,
				(struct file_identity){ status.st_dev, status.st_ino });
	return !query->err;
}

static uint32_t next_allocated(const struct object *object, uint32_t index)
{
	while (++index < object->section_count)
		if (object->sections[index].flags & SHF_ALLOC)
			return index;
	return 0;
}

static bool same_section(const struct object_section *a, const struct object_section *b)
{
	if (!streq(a->name, b->name) || a->size != b->size)
		return false;
	return !a->data || !b->data || memcmp(a->data, b->data, (size_t)a->size) == 0;
}

static bool same_allocated_sections(const struct object *a, const struct object *b)
{
	uint32_t i = next_allocated(a, 0);
	uint32_t j = next_allocated(b, 0);

	while (i && j && same_section(&a->sections[i], &b->sections[j])) {
		i = next_allocated(a, i);
		j = next_allocated(b, j);
	}
	return !i && !j;
}

/* The strongest evidence at hand decides. */
static int check_pairing(const struct debug_query *query, const struct object *file,
			 struct error *error)
{
	const struct object *object = query->object;

	if (build_id_matches(&query->build_id, &file->build_id))
		return 0;
	if (query->for_shared_file || build_id_conflicts(&query->build_id, &file->build_id))
		return fail(error, EINVAL, "%s: has build ID %s, but %s needs %s", file->path,
			    file->build_id.size ? build_id_text(&file->build_id).hex : "none",
			    object->path, build_id_text(&query->build_id).hex);
	if (query->link_name && crc32_z(0, file->image.data, file->image.size) != query->link_crc)
		return fail(error, EINVAL, "%s: its checksum is not the one that %s names",
			    file->path, object->path);
	if (!query->link_name &&
	    (file->machine != object->machine || !same_allocated_sections(object, file)))
		return fail(error, EINVAL, "%s: its sections differ from those of %s", file->path,
			    object->path);
	return 0;
}

void debug_query_try(struct debug_query *query, const char *path)
{
	if (debug_query_mark_seen(query, path))
		query->consider(query, path);
}

/* Unless both have a build ID, the pairing is checked by the file's contents. */
static int open_debug_file(const struct debug_query *query, const char *path, struct object **ret,
			   struct error *error)
{
	enum object_parts parts = query->build_id.size ? query->parts : OBJECT_WHOLE;
	int err = object_open_parts(path, parts, ret, error);

	if (err || parts == OBJECT_WHOLE || (*ret)->build_id.size)
		return err;
	object_free(TAKE(*ret));
	return object_open(path, ret, error);
}

void consider_debug_file(struct debug_query *query, const char *path)
{
	AUTO(object_free) struct object *file = NULL;
	struct error error;
	int err = open_debug_file(query, path, &file, &error);

	if (!err && !query->for_shared_file && !object_has_dwarf(file))
		return;
	err = err ?: check_pairing(query, file, &error);
	if (err == -ENOMEM)
		query->err = err;
	else if (err)
		log_warning(query->search->log, "%s; not used for source lines", error.message);
	else
		query->found = TAKE(file);
}

/* A directory may hold the images of several kernels, and a packed or stripped one too. */
static bool may_be_debug_image(const struct debug_query *query, const struct object *file)
{
	struct file_release release = file_release_of(file);

	if (file->type == ET_REL || !file->has_debug_info || !file->symtab)
		return false;
	return build_id_matches(&query->build_id, &file->build_id) || !query->data ||
	       !release.length || file_release_is(release, query->data);
}

void consider_debug_image(struct debug_query *query, const char *path)
{
	AUTO(object_free) struct object *file = NULL;
	struct error error;
	int err = object_open_parts(path, OBJECT_HEADERS, &file, &error);

	if (err == -ENOEXEC || (!err && !may_be_debug_image(query, file)))
		return;
	if (!err && build_id_conflicts(&query->build_id, &file->build_id))
		err = fail(&error, EINVAL, "%s: has build ID %s, but the kernel's is %s", path,
			   build_id_text(&file->build_id).hex, build_id_text(&query->build_id).hex);
	if (err == -ENOMEM)
		query->err = err;
	else if (err)
		log_warning(query->search->log, "%s; not used", error.message);
	else
		query->found = TAKE(file);
}

int debug_query_finish(struct debug_query *query, struct object **ret)
{
	free(query->seen.items);
	*ret = query->found;
	return query->err;
}
