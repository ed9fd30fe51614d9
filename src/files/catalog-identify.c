// SPDX-License-Identifier: LGPL-2.1-or-later
/* What the files of a catalog hold, whatever their names. */
#include <stdatomic.h>
#include <string.h>

#include "base/parallel.h"
#include "files/catalog.h"
#include "formats/elf/object.h"
#include "formats/text/module-name.h"

struct identification {
	ARRAY(struct catalog_file *) files;
	atomic_bool out_of_memory;
};

static int identify(struct catalog_file *file)
{
	AUTO(object_free) struct object *object = NULL;
	struct module_name name;
	struct error ignored;
	int err = object_open_parts(file->path, OBJECT_HEADERS, &object, &ignored);

	if (err)
		return err == -ENOMEM ? err : 0;

	file->build_id = object->build_id;
	file->is_relocatable = object->type == ET_REL;
	if (!file->is_relocatable || !module_name_from_object(&name, object))
		return 0;
	file->own_name = strdup(name.text);
	return file->own_name ? 0 : -ENOMEM;
}

static void identify_job(void *data, size_t index)
{
	struct identification *work = data;

	if (identify(work->files.items[index]))
		work->out_of_memory = true;
}

int catalog_identify(struct catalog *catalog,
		     int (*pick)(void *data, const struct catalog_file *file), void *data)
{
	SCOPED(array_release) struct identification work = {};

	if (catalog->identified)
		return 0;

	array_for_each(file, &catalog->files) {
		int picked = file->is_regular && !file->own_name ? pick(data, file) : 0;

		if (picked < 0 || (picked && array_push(&work.files, file)))
			return -ENOMEM;
	}
	parallel_for(work.files.count, identify_job, &work);
	catalog->identified = !work.out_of_memory;
	return work.out_of_memory ? -ENOMEM : 0;
}
