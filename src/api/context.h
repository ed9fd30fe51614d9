/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is behind the public handle. */
#pragma once

#include "lookup/resolver.h"

struct kmodmap {
	struct settings settings;
	struct arena strings; /* of the settings */
	struct machine *machine; /* opened by the first question */
	struct resolver *resolver;
	struct arena list; /* the last list that was asked for */
	struct error error;
};

/* Opens the machine, unless that was done. */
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
