/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All that a context reads from, and that its boots share. */
#pragma once

#include "base/causes.h"
#include "files/finder.h"
#include "source/source.h"

struct inputs {
	const struct settings *settings;
	struct log log; /* passes each warning on once */
	struct pool warnings;
	struct causes causes;
	uint32_t traits_warned_of;
	bool debuginfod_failed;
	struct pool names; /* for what is handed out, and must last as long as the context */
	struct pool sample_names; /* likewise, but the thread that reads ahead adds to these */
	struct file_store *store;
	named_path_array module_files;
	ARRAY(struct source *) sources; /* the most trusted first */
	struct recording *recording; /* or NULL */
	uint64_t generation; /* changes when a source does */
};

/* Reads only the --module-files. @settings must outlive the inputs. */
int inputs_new(const struct settings *settings, struct inputs **ret, struct error *error);
void inputs_free(struct inputs *inputs);
DEFINE_AUTO(struct inputs *, inputs_free)

/* Whether the user has named none, so that they are the running system. */
static inline bool inputs_are_default(const struct inputs *inputs)
{
	return inputs->sources.count == 1 && inputs->sources.items[0]->is_host;
}

/*
 * Makes the sources whose inputs have changed forget what they read, and returns whether there
 * were any. Boots must then be rebuilt before they are used again.
 */
bool inputs_refresh(struct inputs *inputs);
