// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/read-ahead.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

#include "base/macros.h"
#include "base/signals.h"

#define BATCHES 4

/* A record's size has 16 bits, and holds all the frames of its sample. */
#define SAMPLE_FRAMES_MAX ((UINT16_MAX + 1) / sizeof(uint64_t))

struct batch {
	struct perf_record samples[2048];
	uint64_t frames[4 * SAMPLE_FRAMES_MAX];
	size_t count;
	double progress;
	bool is_last;
};

struct read_ahead {
	struct perf_reader *reader;
	pthread_t thread;
	sem_t empty;
	sem_t full;
	atomic_bool stopping;
	struct batch batches[BATCHES];
	size_t current; /* the batch that the caller holds */
	size_t taken; /* of its samples */
};

/* A failure ends the batches. The reader repeats it to read_ahead_next(). */
static void fill(struct batch *batch, struct perf_reader *reader)
{
	uint64_t *frames = batch->frames;
	const uint64_t *frames_end = frames + ARRAY_SIZE(batch->frames);
	size_t count = 0;

	while (count < ARRAY_SIZE(batch->samples) && frames <= frames_end - SAMPLE_FRAMES_MAX) {
		const struct perf_record *record = perf_next_quietly(reader);

		if (!record) {
			batch->is_last = true;
			break;
		}
		if (record->kind != PERF_GOT_SAMPLE)
			continue;
		batch->samples[count] = *record;
		batch->samples[count++].sample.frames = frames;
		frames = mempcpy(frames, record->sample.frames,
				 record->sample.frame_count * sizeof(*frames));
	}
	batch->count = count;
	batch->progress = perf_progress(reader);
}

static void *fill_batches(void *data)
{
	struct read_ahead *ahead = data;

	for (size_t i = 1;; i = (i + 1) % BATCHES) {
		TEMP_FAILURE_RETRY(sem_wait(&ahead->empty));
		if (ahead->stopping)
			return NULL;
		fill(&ahead->batches[i], ahead->reader);
		sem_post(&ahead->full);
		if (ahead->batches[i].is_last)
			return NULL;
	}
}

struct read_ahead *read_ahead_start(struct perf_reader *reader)
{
	AUTO(free) struct read_ahead *ahead = calloc(1, sizeof(*ahead));

	if (!ahead)
		return NULL;
	ahead->reader = reader;
	sem_init(&ahead->empty, 0, BATCHES - 1);
	sem_init(&ahead->full, 0, 0);
	/* The thread inherits the mask. It must not take signals that the caller holds back. */
	SIGNALS_HELD;
	return pthread_create(&ahead->thread, NULL, fill_batches, ahead) ? NULL : TAKE(ahead);
}

void read_ahead_stop(struct read_ahead *ahead)
{
	if (!ahead)
		return;
	ahead->stopping = true;
	sem_post(&ahead->empty);
	pthread_join(ahead->thread, NULL);
	sem_destroy(&ahead->empty);
	sem_destroy(&ahead->full);
	free(ahead);
}

int read_ahead_next(struct read_ahead *ahead, const struct perf_record **ret, struct error *error)
{
	while (ahead->taken == ahead->batches[ahead->current].count) {
		/* The thread is done with the reader, which now tells how the file ended. */
		if (ahead->batches[ahead->current].is_last)
			return perf_next(ahead->reader, ret, error);
		sem_post(&ahead->empty);
		TEMP_FAILURE_RETRY(sem_wait(&ahead->full));
		ahead->current = (ahead->current + 1) % BATCHES;
		ahead->taken = 0;
	}
	*ret = &ahead->batches[ahead->current].samples[ahead->taken++];
	return 1;
}

double read_ahead_progress(const struct read_ahead *ahead)
{
	return ahead->batches[ahead->current].progress;
}
