/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is behind the public handle. */
#pragma once

#include "lookup/resolver.h"
#include "operations/writing/unfinished.h"

/* The caller's copy of a sample, which outlives a rewind of the recording. */
struct held_sample {
	struct kmodmap_sample sample;
	ARRAY(uint64_t) frames;
};

struct kmodmap {
	struct settings settings;
	struct arena strings; /* of the settings */
	struct inputs *inputs; /* made for the first question, as are the next two */
	struct boot *boot;
	struct resolver *resolver; /* for the public answers alone, so that nothing else ends one */
	struct held_sample sample;
	struct arena list; /* the last list that was asked for */
	struct unfinished unfinished;
	struct error error;
};

/* Builds the boot, unless it is up to date. */
int context_open(struct kmodmap *map);

/* The same, for a call that returns a list and so ends the life of the one before. */
int context_open_for_list(struct kmodmap *map);

/* Describes a lack of memory, which the other folders leave without a message. */
static inline int context_result(struct kmodmap *map, int result)
{
	if (result == -ENOMEM)
		error_set(&map->error, "%s", error_message(&map->error, result));
	return result;
}
