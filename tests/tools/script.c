// SPDX-License-Identifier: LGPL-2.1-or-later
#include "script.h"

#include <err.h>
#include <stdio.h>

#include "base/text.h"

static void run_line(const struct statement *statements, void *state, char *line)
{
	char *words[SCRIPT_MAX_WORDS + 1] = {};
	const char *keyword = cut_word(&line);

	if (!keyword)
		return;
	for (size_t i = 0; i < SCRIPT_MAX_WORDS; i++)
		words[i] = cut_word(&line);
	while (statements->keyword && !streq(statements->keyword, keyword))
		statements++;
	if (!statements->keyword)
		errx(2, "%s: no such statement", keyword);
	statements->run(state, words);
}

void script_run(const struct statement *statements, void *state)
{
	char line[1024];

	while (fgets(line, sizeof(line), stdin)) {
		line[strcspn(line, "\n")] = '\0';
		run_line(statements, state, line);
	}
}

uint64_t script_number(const char *word)
{
	uint64_t value = 0;

	if (word && !parse_hex(word, &value))
		errx(2, "%s: not a hex number", word);
	return value;
}

struct build_id script_build_id(const char *word)
{
	struct build_id id = {};

	for (; word && word[0] && word[1] && id.size < BUILD_ID_MAX; word += 2)
		id.bytes[id.size++] = (uint8_t)script_number((char[]){ word[0], word[1], '\0' });
	return id;
}
