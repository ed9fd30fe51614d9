// SPDX-License-Identifier: LGPL-2.1-or-later
/* The two quicker ways through a file: past the samples that nobody wants, and on a thread. */
#include <stdio.h>
#include <unistd.h>

#include "base/signals.h"
#include "formats/perf/read-ahead.h"
#include "support/playback.h"

/* Many times what is read ahead. */
#define SAMPLES 40000
#define DEEPEST 8000

#define WANTED 0xffffffffc0100000

static size_t depth_at(uint64_t time)
{
	return time / 10 == 900 ? DEEPEST : 2 + (size_t)time % 5;
}

/* A frame says when and where it is. Every 1000th sample has a caller in the wanted page. */
static uint64_t frame_at(uint64_t time, size_t depth)
{
	return time % 1000 == 0 && depth == 1 ? WANTED + time / 1000 : time << 16 | depth;
}

static void write_samples(const struct writer_options *options)
{
	static uint64_t chain[1 + DEEPEST] = { PERF_CONTEXT_KERNEL };
	struct perf_writer *writer = writer_new(options);

	for (uint64_t time = 1; time <= SAMPLES; time++) {
		for (size_t depth = 0; depth < depth_at(time); depth++)
			chain[1 + depth] = frame_at(time, depth);
		SAMPLE(writer, .time = time, .ip = chain[1], .chain = chain,
		       .depth = 1 + depth_at(time));
		if (time == SAMPLES / 2)
			CODE(writer, .time = time, .name = "late", .start = 0x1000);
		if (time % 100 == 0)
			writer_round(writer);
	}
	writer_lost(writer, PERF_RECORD_LOST, 7);
	writer_save(writer, RECORDING);
	writer_free(writer);
}

static void only_unwanted_samples_are_left_out(void **state)
{
	static const struct writer_options forms[] = {
		{},
		{ .big_endian = true },
		{ .compression = USER_RECORD_COMPRESSED },
	};
	static const struct span wanted = { WANTED, WANTED + 0x1000 };
	struct playback *playback = *state;

	playback->source.wanted_callers = &wanted;
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		write_samples(&forms[i]);
		assert_int_equal(playback_read(playback), 0);
		assert_in_range(playback->samples, SAMPLES / 1000, SAMPLES / 10);
		assert_non_null(strstr(playback->records.data, "bpf late 1000+0"));
		for (uint64_t time = 1000; time <= SAMPLES; time += 1000) {
			char frame[32];

			snprintf(frame, sizeof(frame), " ffffffffc01%05x",
				 (unsigned int)time / 1000);
			assert_non_null(strstr(playback->records.data, frame));
		}
	}
}

static struct read_ahead *start_thread(struct playback *playback)
{
	write_samples(&(struct writer_options){});
	assert_int_equal(playback_open(playback), 0);

	struct read_ahead *ahead = read_ahead_start(playback->reader);

	assert_non_null(ahead);
	return ahead;
}

static void a_thread_gives_every_sample_and_warns_only_at_the_end(void **state)
{
	struct playback *playback = *state;
	const struct perf_record *record;
	struct read_ahead *ahead = start_thread(playback);

	for (uint64_t time = 1; time <= SAMPLES; time++) {
		assert_int_equal(read_ahead_next(ahead, &record, &playback->error), 1);
		assert_int_equal(record->sample.time, time);
		assert_int_equal(record->sample.frame_count, depth_at(time));
		for (size_t depth = 0; depth < depth_at(time); depth++)
			assert_int_equal(record->sample.frames[depth], frame_at(time, depth));
	}
	assert_int_equal(playback->warnings.length, 0);
	assert_int_equal(read_ahead_next(ahead, &record, &playback->error), 0);
	assert_int_equal(read_ahead_next(ahead, &record, &playback->error), 0);
	assert_non_null(strstr(playback->warnings.data, "lost"));
	assert_true(read_ahead_progress(ahead) == 1);
	read_ahead_stop(ahead);
}

static void a_thread_stops_in_the_middle(void **state)
{
	struct playback *playback = *state;
	const struct perf_record *record;
	struct read_ahead *ahead = start_thread(playback);

	assert_int_equal(read_ahead_next(ahead, &record, &playback->error), 1);
	assert_true(read_ahead_progress(ahead) < 0.5);
	read_ahead_stop(ahead);
	assert_true(perf_progress(playback->reader) < 0.5);
}

static void a_thread_takes_no_signal(void **state)
{
	struct playback *playback = *state;
	const struct perf_record *record;
	sigset_t wanted;
	int signal;
	struct read_ahead *ahead = start_thread(playback);

	assert_int_equal(read_ahead_next(ahead, &record, &playback->error), 1);
	SIGNALS_HELD;
	kill(getpid(), SIGUSR1);
	read_ahead_stop(ahead);
	sigemptyset(&wanted);
	sigaddset(&wanted, SIGUSR1);
	assert_int_equal(sigwait(&wanted, &signal), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		PLAYBACK_TEST(only_unwanted_samples_are_left_out),
		PLAYBACK_TEST(a_thread_gives_every_sample_and_warns_only_at_the_end),
		PLAYBACK_TEST(a_thread_stops_in_the_middle),
		PLAYBACK_TEST(a_thread_takes_no_signal),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
