/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a module's name and build ID to its opened file. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/log.h"
#include "files/store.h"
#include "kmodmap.h"

struct named_path {
	const char *module;
	const char *path;
};

typedef ARRAY(struct named_path) named_path_array;

/* All must outlive the finder. */
struct finder_places {
	struct file_store *store;
	const char *root;
	const char *release; /* the tree under lib/modules to search; NULL for none */
	bool release_is_known; /* false if the tree is only a guess */
	named_path_array files; /* --module-file; the items are borrowed */
	const string_array *directories; /* --module-dir */
	const char *perf_cache; /* perf's build ID cache, or NULL */
	const struct log *log;
};

struct wanted_module {
	const char *name; /* with underscores */
	const char *recorded_path; /* where perf saw it, inside the root; may be NULL */
	struct build_id build_id; /* of the loaded module, if known */
	uint16_t machine; /* the kernel's EM_* value; 0 if unknown */
	struct debug_search
		*debug_search; /* for a debug file to stand in; NULL if code is needed */
};

struct found_module {
	struct stored_file *file; /* if OK: a relocatable file, without its code as a last resort */
	enum kmodmap_status status; /* OK, NO_FILE or WRONG_FILE */
	bool absent; /* NO_FILE, with no candidate at all */
	bool one_of_several; /* another build was as good a candidate */
	char *reason; /* unless OK, or if @one_of_several: the file, cause and remedy. Free it */
};

struct finder;

int finder_new(const struct finder_places *places, struct finder **ret);
void finder_free(struct finder *finder);

/* Fills found[i] for each wanted[i], opening files on threads. Returns 0 or -ENOMEM. */
int finder_open(struct finder *finder, const struct wanted_module *wanted,
		struct found_module *found, size_t count);

/* Appends the releases that have a tree in the root, sorted; or else those that have a tree of
 * debug files. The names live in @arena. */
int finder_list_releases(const char *root, struct arena *arena, string_array *releases);
