// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public calls that ask about single addresses and samples. */
#include "api/context.h"
#include "operations/annotate/line-query.h"

int kmodmap_resolve_address(struct kmodmap *map, uint64_t address, unsigned int flags,
			    const struct kmodmap_answer **answer)
{
	const struct lookup *lookup = NULL;
	int err = context_open(map);

	if (!err)
		err = resolve_address(map->resolver, address, flags, &lookup, &map->error);
	*answer = err ? NULL : &lookup->answer;
	return context_result(map, err);
}

int kmodmap_resolve(struct kmodmap *map, const char *query, unsigned int flags,
		    const struct kmodmap_answer **answer)
{
	const struct lookup *lookup = NULL;
	int err = context_open(map);

	if (!err)
		err = resolve_line(map->resolver, query, flags, &lookup, &map->error);
	*answer = err ? NULL : &lookup->answer;
	return context_result(map, err);
}

static int hold_sample(struct held_sample *held, const struct kmodmap_sample *sample)
{
	if (!array_reserve(&held->frames, sample->frame_count))
		return -ENOMEM;
	if (sample->frame_count)
		memcpy(held->frames.items, sample->frames, sample->frame_count * sizeof(uint64_t));
	held->sample = *sample;
	held->sample.frames = held->frames.items;
	return 0;
}

int kmodmap_next_sample(struct kmodmap *map, const struct kmodmap_sample **sample)
{
	if (!map->settings.perf.path)
		return fail(&map->error, EINVAL, "no recording was named");

	int result = context_open_for_samples(map);

	if (!result)
		result = session_next_sample(&map->session, sample, &map->error);
	if (result > 0) {
		result = hold_sample(&map->sample, *sample) ?: 1;
		*sample = &map->sample.sample;
	}
	return context_stream_result(map, result);
}

uint64_t kmodmap_epoch(const struct kmodmap *map)
{
	return map->session.epoch;
}

void kmodmap_read_ahead(struct kmodmap *map)
{
	map->settings.read_ahead = true;
}

double kmodmap_progress(const struct kmodmap *map)
{
	const struct inputs *inputs = map->session.inputs;

	return inputs && inputs->recording ? recording_progress(inputs->recording) : -1;
}
