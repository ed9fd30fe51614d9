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
	struct session session; /* it has no inputs and no boot before the first question */
	struct resolver *resolver; /* for the public answers alone, so that nothing else ends one */
	struct held_sample sample;
	struct arena list; /* the last list that was asked for */
	struct unfinished unfinished;
	bool is_streaming; /* in a text or a recording, whose warnings can wait for its end */
	struct error error;
};

/* If this fails, the caller may name other inputs and try again. */
int context_open_inputs(struct kmodmap *map);

/* Makes the boot, unless it is up to date. For calls that go on to read the samples. */
static inline int context_open_for_samples(struct kmodmap *map)
{
	return map->session.inputs ? session_update(&map->session, &map->error) :
				     context_open_inputs(map);
}

/* The same for any other question, which needs all that a pipe will show. */
static inline int context_open(struct kmodmap *map)
{
	int err = context_open_for_samples(map);

	if (err || !map->session.inputs->recording)
		return err;
	return session_drain_pipe(&map->session, &map->error);
}

/* Passes on the warnings that were gathered by their causes. */
static inline void context_flush(struct kmodmap *map)
{
	if (map->session.inputs)
		log_flush(&map->session.inputs->log);
}

/* Ends each call. Describes a lack of memory, which the other folders leave without a message. */
static inline int context_result(struct kmodmap *map, int result)
{
	if (!map->is_streaming)
		context_flush(map);
	if (result == -ENOMEM)
		error_set(&map->error, "%s", error_message(&map->error, result));
	return result;
}

/* The same for a call that returns 1 while its text or recording goes on. */
static inline int context_stream_result(struct kmodmap *map, int result)
{
	map->is_streaming = result > 0;
	return context_result(map, result);
}
