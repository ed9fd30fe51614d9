/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The files below some directories, where modules and debug files alike are searched for. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/build-id.h"
#include "base/log.h"
#include "base/table.h"

struct catalog_file {
	const char *directory;
	const char *name;
	const char *path; /* what to open; inside a root, that is a link's target */
	int fault; /* the errno code if it leads nowhere, and must not be opened */
	bool is_regular;
	size_t rank; /* the catalog's when it was added */
	const char *module; /* that its name stands for, or NULL */
	struct catalog_file *namesake; /* the next one for that module */

	/* From catalog_identify(). */
	bool is_relocatable;
	char *own_name; /* if it is a module */
	struct build_id build_id;
};

/* The caller sets the first group of fields, and zeroes the rest. */
struct catalog {
	const char *root; /* links stay inside it; NULL if they may lead anywhere */
	bool enters_links; /* to directories */
	const char *option; /* to which the user can give a smaller directory */
	const struct log *log;
	size_t rank;

	ARRAY(struct catalog_file) files; /* each directory's once, in the order of their names */
	struct table by_module; /* to the first file for it */
	bool scanned;
	bool identified;
	struct arena strings;
	struct table visited;
	size_t entry_count;
};

/* Leaves it empty, to be filled again. */
void catalog_release(struct catalog *catalog);

/*
 * Adds the files below a path of this machine, which root_resolve() must have given if there is a
 * root. Warns if it cannot be read, and when LIMIT_SCANNED_FILES stops the walk. 0 or -ENOMEM.
 */
int catalog_add(struct catalog *catalog, const char *directory);

/* The two halves of that, for a caller who picks among the names at the top. */
int catalog_list(struct catalog *catalog, const char *directory, string_array *names);
int catalog_add_name(struct catalog *catalog, const char *directory, const char *name);

/* Ends the adding, whose result is @err. A failure leaves the catalog empty, to be tried again. */
int catalog_finish(struct catalog *catalog, int err);

/* Reads the headers of the files that @pick returns 1 for, once and on threads. 0 or -ENOMEM. */
int catalog_identify(struct catalog *catalog,
		     int (*pick)(void *data, const struct catalog_file *file), void *data);
