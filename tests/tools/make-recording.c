// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * make-recording FILE RELEASE ARCH <DESCRIPTION writes a perf recording. Numbers are hex.
 *
 *   event NAME                         before all else; the default is one cpu-clock
 *   pipe                               before all else too: as from perf record -o -
 *   kernel START LENGTH [BUILD_ID]
 *   module PATH START LENGTH [BUILD_ID]
 *   bpf NAME START LENGTH
 *   unload NAME START LENGTH
 *   sample ADDRESS [CHAIN]...          the chain as the kernel writes it, with markers
 *   user ADDRESS                       a sample in user space
 *   count EVENT PERIOD                 later samples are of that event, from 0, and period
 *   comm NAME                          of the samples' thread; "\n" stands for a newline
 *   repeat RECORDING COUNT             its mappings, and its kernel samples over and over
 *   settle                             nothing that follows is sorted before this
 *   guest PID                          later records are of that guest; 0 for the host
 *   default-guest                      or of the one that perf kvm knows by no PID
 */
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "formats/perf/reader.h"
#include "script.h"
#include "support/perf-writer.h"

#define MAX_DEPTH 128
#define SAMPLES_PER_ROUND 2000

struct draft {
	struct writer_options options;
	char event_names[WRITER_MAX_EVENTS][64];
	size_t event_count;
	struct perf_writer *writer; /* made when the events are known */
	size_t event;
	uint64_t period;
	uint64_t time;
	bool has_samples;
	bool in_guest;
	int32_t guest_pid;
};

struct chain {
	uint64_t entries[1 + MAX_DEPTH];
	size_t depth;
};

typedef ARRAY(struct chain) chain_array;

static struct perf_writer *writer_of(struct draft *draft)
{
	if (!draft->writer)
		draft->writer = writer_new(&draft->options);
	return draft->writer;
}

static void choose_pipe(void *state, char **words)
{
	(void)words;
	((struct draft *)state)->options.pipe = true;
}

static void add_event(void *state, char **words)
{
	struct draft *draft = state;
	size_t index = draft->event_count++;

	if (draft->writer || index == WRITER_MAX_EVENTS || !words[0])
		errx(2, "event: too late, too many, or without a name");
	snprintf(draft->event_names[index], sizeof(draft->event_names[index]), "%s", words[0]);
	draft->options.events[index] = (struct writer_event){
		.name = draft->event_names[index],
		.sample_type = WRITER_SAMPLE_TYPE,
	};
}

static uint16_t mode_of(const struct draft *draft)
{
	return draft->in_guest ? PERF_RECORD_MISC_GUEST_KERNEL : PERF_RECORD_MISC_KERNEL;
}

static void add_mapping(struct draft *draft, const char *path, char **words, uint64_t file_offset)
{
	const struct writer_mapping mapping = {
		.mode = mode_of(draft),
		.pid = draft->guest_pid,
		.path = path,
		.start = script_number(words[0]),
		.length = script_number(words[1]),
		.file_offset = file_offset,
		.time = draft->has_samples ? draft->time + 1 : 0,
		.id = script_build_id(words[2]),
	};

	writer_mapping(writer_of(draft), &mapping);
}

static void add_kernel(void *state, char **words)
{
	struct draft *draft = state;
	char path[64] = "[kernel.kallsyms]_text";

	if (draft->guest_pid)
		snprintf(path, sizeof(path), "[guest.kernel.kallsyms.%d]_text", draft->guest_pid);
	else if (draft->in_guest)
		snprintf(path, sizeof(path), "[guest.kernel.kallsyms]_text");
	add_mapping(draft, path, words, script_number(words[0]));
}

static void add_module(void *state, char **words)
{
	add_mapping(state, words[0], words + 1, 0);
}

static void announce(struct draft *draft, char **words, bool removed)
{
	const struct writer_code code = {
		.time = ++draft->time,
		.name = words[0],
		.start = script_number(words[1]),
		.length = (uint32_t)script_number(words[2]),
		.removed = removed,
	};

	writer_code(writer_of(draft), &code);
}

static void add_bpf(void *state, char **words)
{
	announce(state, words, false);
}

static void remove_bpf(void *state, char **words)
{
	announce(state, words, true);
}

static struct writer_sample next_sample(struct draft *draft, uint64_t address)
{
	draft->has_samples = true;
	return (struct writer_sample){
		.mode = mode_of(draft),
		.event = draft->event,
		.period = draft->period,
		.time = ++draft->time,
		.pid = draft->in_guest ? draft->guest_pid : 1,
		.ip = address,
	};
}

static void add_sample(void *state, char **words)
{
	uint64_t chain[SCRIPT_MAX_WORDS];
	struct writer_sample sample = next_sample(state, script_number(words[0]));

	sample.chain = words[1] ? chain : NULL;
	while (*++words)
		chain[sample.depth++] = script_number(*words);
	writer_sample(writer_of(state), &sample);
}

static void add_user_sample(void *state, char **words)
{
	struct writer_sample sample = next_sample(state, script_number(words[0]));

	sample.mode = PERF_RECORD_MISC_USER;
	writer_sample(writer_of(state), &sample);
}

static void choose_count(void *state, char **words)
{
	struct draft *draft = state;

	draft->event = (size_t)script_number(words[0]);
	draft->period = script_number(words[1]);
	if (draft->event >= MAX(draft->event_count, 1))
		errx(2, "count: no such event");
}

static void name_thread(void *state, char **words)
{
	struct draft *draft = state;

	for (char *escape; (escape = strstr(words[0], "\\n"));) {
		*escape = '\n';
		memmove(escape + 1, escape + 2, strlen(escape + 2) + 1);
	}
	writer_comm(writer_of(draft), ++draft->time, 1, words[0]);
}

static void copy_record(struct draft *draft, const struct perf_record *record, chain_array *chains)
{
	if (record->kind == PERF_GOT_MAPPING) {
		const struct writer_mapping mapping = {
			.path = record->mapping.path,
			.start = record->mapping.start,
			.length = record->mapping.length,
			.file_offset = record->mapping.reference_address,
		};

		writer_mapping(writer_of(draft), &mapping);
	} else if (record->kind == PERF_GOT_SAMPLE && record->sample.frame_count) {
		size_t frames = MIN(record->sample.frame_count, MAX_DEPTH);
		struct chain chain = { { (uint64_t)PERF_CONTEXT_KERNEL }, 1 + frames };

		memcpy(chain.entries + 1, record->sample.frames, frames * sizeof(uint64_t));
		if (array_push(chains, chain))
			errx(2, "out of memory");
	}
}

static void repeat_recording(void *state, char **words)
{
	AUTO(perf_close) struct perf_reader *reader = NULL;
	SCOPED(array_release) chain_array chains = {};
	const struct perf_record *record;
	const struct log silent = {};
	struct error error = { "no kernel samples" };
	uint64_t count = script_number(words[1]);
	int result = perf_open(&(struct perf_source){ .path = words[0] }, &silent, &reader, &error);

	while (result >= 0 && (result = perf_next(reader, &record, &error)) > 0)
		copy_record(state, record, &chains);
	if (result < 0 || !chains.count)
		errx(2, "repeat: %s", error_message(&error, result));

	for (uint64_t i = 0; i < count; i++) {
		const struct chain *chain = &chains.items[i % chains.count];
		struct writer_sample sample = next_sample(state, chain->entries[1]);

		sample.chain = chain->entries;
		sample.depth = chain->depth;
		writer_sample(writer_of(state), &sample);
		if (i % SAMPLES_PER_ROUND == 0)
			writer_round(writer_of(state));
	}
}

static void settle(void *state, char **words)
{
	struct draft *draft = state;

	(void)words;
	writer_round(writer_of(draft));
	writer_round(writer_of(draft));
}

static void enter_guest(void *state, char **words)
{
	struct draft *draft = state;

	draft->guest_pid = (int32_t)script_number(words[0]);
	draft->in_guest = draft->guest_pid != 0;
}

static void enter_default_guest(void *state, char **words)
{
	struct draft *draft = state;

	(void)words;
	draft->guest_pid = 0;
	draft->in_guest = true;
}

int main(int argc, char **argv)
{
	static const struct statement statements[] = {
		{ "event", add_event },
		{ "pipe", choose_pipe },
		{ "kernel", add_kernel },
		{ "module", add_module },
		{ "bpf", add_bpf },
		{ "unload", remove_bpf },
		{ "sample", add_sample },
		{ "user", add_user_sample },
		{ "count", choose_count },
		{ "comm", name_thread },
		{ "repeat", repeat_recording },
		{ "guest", enter_guest },
		{ "settle", settle },
		{ "default-guest", enter_default_guest },
		{},
	};

	if (argc != 4)
		errx(2, "usage: make-recording FILE RELEASE ARCH <DESCRIPTION");

	struct draft draft = { .options = { .release = argv[2], .arch = argv[3] } };

	script_run(statements, &draft);
	writer_save(writer_of(&draft), argv[1]);
	writer_free(writer_of(&draft));
	return 0;
}
