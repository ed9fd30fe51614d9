/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All that a context reads from, and that its boots share. */
#pragma once

#include "base/string-pool.h"
#include "files/store.h"
#include "source/source.h"

struct inputs {
	const struct settings *settings;
	struct log log; /* passes each warning on once */
	struct pool warnings;
	uint32_t traits_warned_of;
	bool debuginfod_failed;
	struct pool names; /* for what is handed out, and must last as long as the context */
	struct file_store *store;
	ARRAY(struct source *) sources; /* the most trusted first */
	struct recording *recording; /* or NULL */
	uint64_t generation; /* changes when a source does */
};

/* Reads nothing yet. @settings must outlive the inputs. */
int inputs_new(const struct settings *settings, struct inputs **ret, struct error *error);
void inputs_free(struct inputs *inputs);
DEFINE_AUTO(struct inputs *, inputs_free)

/*
 * Makes the sources whose inputs have changed forget what they read, and returns whether there
 * were any. Boots must then be rebuilt before they are used again.
 */
bool inputs_refresh(struct inputs *inputs);
