// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public calls that ask about single addresses and samples. */
#include "api/context.h"
#include "machine/recording.h"

int kmodmap_resolve_address(struct kmodmap *map, uint64_t address, unsigned int flags,
			    const struct kmodmap_answer **answer)
{
	const struct spot *spot = NULL;
	int err = map->resolver ? 0 : context_open(map);

	err = err ?: resolve_address(map->resolver, address, flags, &spot, &map->error);
	*answer = err ? NULL : &spot->answer;
	return context_result(map, err);
}

int kmodmap_resolve(struct kmodmap *map, const char *query, unsigned int flags,
		    const struct kmodmap_answer **answer)
{
	const struct spot *spot = NULL;
	int err = context_open(map) ?:
				      resolve_text(map->resolver, query, flags, &spot, &map->error);

	*answer = err ? NULL : &spot->answer;
	return context_result(map, err);
}

int kmodmap_next_sample(struct kmodmap *map, const struct kmodmap_sample **sample)
{
	if (!map->settings.perf.path)
		return fail(&map->error, EINVAL, "no recording was named");

	int result = context_open(map) ?: recording_next_sample(map->machine, sample, &map->error);

	if (result > 0)
		resolver_expect(map->resolver, (*sample)->frames, (*sample)->frame_count);
	return context_result(map, result);
}

double kmodmap_progress(const struct kmodmap *map)
{
	if (!map->machine || !map->machine->recording)
		return -1;
	return perf_progress(recording_reader(map->machine->recording));
}
