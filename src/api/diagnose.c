// SPDX-License-Identifier: LGPL-2.1-or-later
#include "api/context.h"

int kmodmap_diagnose(struct kmodmap *map, const char *perf_version,
		     const struct kmodmap_diagnosis **diagnosis)
{
	(void)perf_version, (void)diagnosis;
	return fail(&map->error, ENOSYS, "diagnose is not built yet");
}
