// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/diagnose/diagnose.h"

#include "api/context.h"

int kmodmap_diagnose(struct kmodmap *map, const char *perf_version,
		     const struct kmodmap_diagnosis **diagnosis)
{
	int err = context_open_for_samples(map);

	arena_release(&map->list);
	if (!err)
		err = diagnose(&map->session, perf_version, &map->list, diagnosis, &map->error);
	return context_result(map, err);
}
