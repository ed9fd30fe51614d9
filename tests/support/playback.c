// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/playback.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>

static void add_warning(void *warnings, const char *message)
{
	buffer_printf(warnings, "%s\n", message);
}

int playback_setup(void **state)
{
	struct playback *playback = calloc(1, sizeof(*playback));

	if (!playback)
		return -1;
	*playback = (struct playback){
		.source.path = RECORDING,
		.log = { .write = add_warning, .data = &playback->warnings },
		.directory = "perf-test.XXXXXX",
	};
	*state = playback;
	return mkdtemp(playback->directory) ? chdir(playback->directory) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status;
	(void)type;
	(void)walk;
	return remove(path);
}

int playback_teardown(void **state)
{
	AUTO(free) struct playback *playback = *state;

	perf_close(playback->reader);
	buffer_release(&playback->records);
	buffer_release(&playback->warnings);
	return chdir("..") ?: nftw(playback->directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int playback_open(struct playback *playback)
{
	perf_close(TAKE(playback->reader));
	playback->samples = 0;
	buffer_clear(&playback->records);
	buffer_add_string(&playback->records, "");
	buffer_clear(&playback->warnings);
	buffer_add_string(&playback->warnings, "");
	return perf_open(&playback->source, &playback->log, &playback->reader, &playback->error);
}

static void describe_sample(struct buffer *text, const struct kmodmap_sample *sample)
{
	if (sample->time == KMODMAP_UNKNOWN)
		buffer_add_string(text, "-");
	else
		buffer_printf(text, "%" PRIu64, sample->time);
	buffer_printf(text, " %s %s:", sample->comm, sample->event);
	for (uint32_t i = 0; i < sample->frame_count; i++)
		buffer_printf(text, " %" PRIx64, sample->frames[i]);
}

static void describe_mapping(struct buffer *text, const struct perf_mapping *mapping,
			     const struct build_id *listed)
{
	buffer_printf(text, "map %s %" PRIx64 "+%" PRIx64, mapping->path, mapping->start,
		      mapping->length);
	if (mapping->reference)
		buffer_printf(text, " %s%s=%" PRIx64, mapping->reference,
			      mapping->reference_guessed ? "?" : "", mapping->reference_address);
	if (mapping->build_id.size)
		buffer_printf(text, " own=%s", build_id_text(&mapping->build_id).hex);
	if (listed)
		buffer_printf(text, " table=%s", build_id_text(listed).hex);
}

static void describe_code(struct buffer *text, const struct perf_code *code)
{
	buffer_printf(text, "%s %s %" PRIx64 "+%" PRIx64 "%s", code->bpf ? "bpf" : "code",
		      code->name, code->start, code->length, code->removed ? " removed" : "");
}

int playback_read(struct playback *playback)
{
	struct buffer *text = &playback->records;
	const struct perf_record *record;
	int result = playback_open(playback);

	if (result)
		return result;

	while ((result = perf_next(playback->reader, &record, &playback->error)) > 0) {
		if (record->kind == PERF_GOT_SAMPLE)
			describe_sample(text, &record->sample);
		else if (record->kind == PERF_GOT_CODE)
			describe_code(text, &record->code);
		else
			describe_mapping(text, &record->mapping,
					 perf_build_id(playback->reader, record->mapping.path));
		buffer_add_string(text, "\n");
		playback->samples += record->kind == PERF_GOT_SAMPLE;
	}

	/* Asking again changes nothing, and repeats no warning. */
	assert_int_equal(perf_next(playback->reader, &record, &playback->error), result);
	return result;
}

void playback_expect(struct playback *playback, struct perf_writer *writer, const char *records,
		     const char *warnings)
{
	writer_save(writer, RECORDING);
	writer_free(writer);
	assert_int_equal(playback_read(playback), 0);
	assert_string_equal(playback->records.data, records);
	assert_string_equal(playback->warnings.data, warnings);
}
