// SPDX-License-Identifier: LGPL-2.1-or-later
#include "api/context.h"

int kmodmap_export(struct kmodmap *map, enum kmodmap_export format, const char *const *modules,
		   const char *directory, FILE *out)
{
	(void)format, (void)modules, (void)directory, (void)out;
	return fail(&map->error, ENOSYS, "export is not built yet");
}

int kmodmap_snapshot(struct kmodmap *map, const char *directory)
{
	(void)directory;
	return fail(&map->error, ENOSYS, "snapshot is not built yet");
}
