/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The places where debug files are kept. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/log.h"
#include "formats/elf/object.h"

struct debug_search {
	const char *root;
	const char *release; /* may be NULL */
	string_array directories; /* from --debug-dir and --module-dir; the search owns the array */
	bool debuginfod; /* the user allowed the network */
	bool *debuginfod_failed; /* it timed out or is unusable; shared by a context's searches */
	const struct log *log;

	/* Zeroed at first: the trees that were walked, so that each is walked once. */
	struct debug_tree *trees;
	struct arena arena;
};

void debug_search_release(struct debug_search *search);

/*
 * Finds the separate debug file of a module or kernel image, by build ID or path. Returns 0 and
 * sets *ret to NULL if there is none. A damaged or mismatched file is passed over with a warning.
 */
int debug_file_find_parts(struct debug_search *search, const struct object *object,
			  enum object_parts parts, struct object **ret);

static inline int debug_file_find(struct debug_search *search, const struct object *object,
				  struct object **ret)
{
	return debug_file_find_parts(search, object, OBJECT_WHOLE, ret);
}

/* The same for the file that the .gnu_debugaltlink of @debug names, if it has that section. */
int shared_file_find(struct debug_search *search, const struct object *debug, struct object **ret);

/*
 * The same for a vmlinux with DWARF, where no file of the kernel is at hand. Reads only its
 * headers. @id may be empty and @release NULL, if they are not known.
 */
int debug_image_find(struct debug_search *search, const struct build_id *id, const char *release,
		     struct object **ret);

/* Appends the debug files that have a module's name or ID, unread. They last as long as @search. */
int debug_files_list(struct debug_search *search, const char *module, const struct build_id *id,
		     string_array *paths);
