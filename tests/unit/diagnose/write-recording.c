// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * write-recording FILE ARCH RELEASE, for the tests that are shell scripts. It reads a record a
 * line from standard input, with numbers in hex:
 *
 *	image START LENGTH
 *	module START LENGTH PATH [BUILD_ID]
 *	code START LENGTH NAME
 *	gone START LENGTH NAME
 *	sample ADDRESS...
 */
#include <stdio.h>
#include <stdlib.h>

#include "../../support/perf-writer.h"
#include "base/text.h"

#define MAX_DEPTH 16
#define RECORDED_ID_SIZE 20

static uint64_t cut_number(char **line)
{
	const char *word = cut_word(line);
	uint64_t number;

	if (!word || !parse_hex(word, &number))
		abort();
	return number;
}

static struct build_id parse_build_id(const char *hex)
{
	struct build_id id = {};

	for (; hex && hex[0] && hex[1] && id.size < RECORDED_ID_SIZE; hex += 2)
		id.bytes[id.size++] = (uint8_t)(hex_value(hex[0]) * 16 + hex_value(hex[1]));
	return id;
}

static void add_sample(struct perf_writer *writer, uint64_t time, char *line)
{
	uint64_t chain[MAX_DEPTH] = { PERF_CONTEXT_KERNEL, cut_number(&line) };
	struct writer_sample sample = { .time = time, .ip = chain[1], .chain = chain, .depth = 2 };

	while (line[strspn(line, " ")] && sample.depth < MAX_DEPTH)
		chain[sample.depth++] = cut_number(&line);
	writer_sample(writer, &sample);
}

static void add_range(struct perf_writer *writer, uint64_t time, const char *kind, char *line)
{
	uint64_t start = cut_number(&line);
	uint64_t length = cut_number(&line);
	const char *name = cut_word(&line);
	struct writer_mapping mapping = { .path = name, .start = start, .length = length };

	if (streq(kind, "code") || streq(kind, "gone")) {
		writer_code(writer, &(struct writer_code){ time, name, start, (uint32_t)length,
							   .removed = streq(kind, "gone") });
		return;
	}
	if (streq(kind, "image")) {
		mapping.path = "[kernel.kallsyms]_text";
		mapping.file_offset = start;
	}
	mapping.id = parse_build_id(cut_word(&line));
	mapping.pid = -1;
	writer_mapping(writer, &mapping);
}

int main(int argc, char **argv)
{
	char text[4096];

	if (argc != 4)
		return EXIT_FAILURE;

	struct perf_writer *writer =
		writer_new(&(struct writer_options){ .arch = argv[2], .release = argv[3] });

	for (uint64_t time = 1; fgets(text, sizeof(text), stdin); time++) {
		char *line = text;

		text[strcspn(text, "\n")] = '\0';

		const char *kind = cut_word(&line);

		if (kind && streq(kind, "sample"))
			add_sample(writer, time, line);
		else if (kind)
			add_range(writer, time, kind, line);
	}
	writer_save(writer, argv[1]);
	writer_free(writer);
	return EXIT_SUCCESS;
}
