// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/sample-reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "cli/message.h"

#define SECONDS_BEFORE_PROGRESS 0.5
#define SECONDS_BETWEEN_PROGRESS 0.2
#define SAMPLES_BETWEEN_CLOCK_READS 1024

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void sample_reader_start(struct sample_reader *reader, const struct job *job, bool show_progress)
{
	*reader = (struct sample_reader){
		.job = job,
		.next_progress = show_progress ? now() + SECONDS_BEFORE_PROGRESS : 0,
	};
	kmodmap_read_ahead(job->map);
}

void sample_reader_release(struct sample_reader *reader)
{
	free(reader->events);
}

static void update_progress(struct sample_reader *reader)
{
	if (reader->next_progress == 0 || now() < reader->next_progress)
		return;

	double done = kmodmap_progress(reader->job->map);

	if (done < 0)
		notice("Read %" PRIu64 " samples", reader->samples_read);
	else
		notice("Read %" PRIu64 " samples (%.0f%%)", reader->samples_read, 100 * done);
	reader->next_progress = now() + SECONDS_BETWEEN_PROGRESS;
}

/* The library has one pointer for each event, so its name need not be read. */
static size_t find_event(struct sample_reader *reader, const char *name)
{
	const char *wanted = reader->job->arguments->last[OPTION_EVENT];

	for (size_t i = 0; i < reader->event_count; i++) {
		if (reader->events[i].name == name)
			return i;
	}

	reader->events = resize(reader->events, reader->event_count + 1, sizeof(*reader->events));
	reader->events[reader->event_count] = (struct seen_event){
		.name = name,
		.selected = !wanted || (name && !strcmp(name, wanted)),
	};
	return reader->event_count++;
}

bool sample_reader_next(struct sample_reader *reader)
{
	while (!reader->failed) {
		int result = kmodmap_next_sample(reader->job->map, &reader->sample);

		if (result <= 0) {
			reader->failed = result < 0;
			break;
		}
		if (++reader->samples_read % SAMPLES_BETWEEN_CLOCK_READS == 0)
			update_progress(reader);

		size_t event = find_event(reader, reader->sample->event);

		if (reader->events[event].selected)
			return true;
	}
	return false;
}

const struct kmodmap_answer *sample_reader_frame(struct sample_reader *reader, uint64_t address,
						 bool returning)
{
	const struct job *job = reader->job;
	unsigned int flags = job->flags | KMODMAP_EXECUTED |
			     (returning ? KMODMAP_RETURN_ADDRESS : 0);
	const struct kmodmap_answer *answer;

	if (kmodmap_resolve_address(job->map, address, flags, &answer) < 0) {
		reader->failed = true;
		return NULL;
	}
	return answer;
}

const struct kmodmap_tally *const *sample_reader_tally(struct sample_reader *reader,
						       enum kmodmap_unit unit,
						       struct kmodmap_profile **profile)
{
	const struct job *job = reader->job;
	const struct kmodmap_tally *const *tallies = NULL;

	reader->failed = kmodmap_profile_new(job->map, unit, job->flags, profile) < 0;
	while (sample_reader_next(reader))
		reader->failed = kmodmap_profile_add(*profile, reader->sample) < 0;
	if (!reader->failed)
		reader->failed = kmodmap_profile_tallies(*profile, &tallies) < 0;
	return tallies;
}

static bool found_wanted_event(const struct sample_reader *reader, const char *wanted)
{
	const char **names = allocate(reader->event_count, sizeof(*names));
	size_t count = 0;

	for (size_t i = 0; i < reader->event_count; i++) {
		if (reader->events[i].name)
			names[count++] = reader->events[i].name;
	}
	if (!count)
		message("the recording has no samples of '%s' or any other named event", wanted);

	bool found = count && choose("event", wanted, names, count) >= 0;

	free(names);
	return found;
}

int sample_reader_finish(const struct sample_reader *reader)
{
	const char *wanted = reader->job->arguments->last[OPTION_EVENT];

	notice_clear();
	if (reader->failed)
		return library_failed(reader->job->map);
	return wanted && !found_wanted_event(reader, wanted) ? EXIT_TROUBLE : EXIT_DONE;
}
