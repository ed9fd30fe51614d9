// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public calls that ask about the layout as a whole. */
#include "api/context.h"
#include "operations/map/sections.h"
#include "operations/verify/verify.h"

int kmodmap_sections(struct kmodmap *map, const char *const *modules,
		     const struct kmodmap_section *const **sections)
{
	int err = context_open(map);

	arena_release(&map->list);
	if (!err)
		err = sections_list(&map->session, modules, &map->list, sections, &map->error);
	return context_result(map, err);
}

int kmodmap_verify(struct kmodmap *map, const struct kmodmap_verdict **verdict)
{
	int err = context_open(map);

	arena_release(&map->list);
	if (!err)
		err = verify_layout(&map->session, &map->list, verdict, &map->error);
	return context_result(map, err);
}
