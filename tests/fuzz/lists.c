// SPDX-License-Identifier: LGPL-2.1-or-later
/* One text, read as a module list and as a list of queries. */
#include "harness.h"

static void read_as_modules(const struct fuzz_file *file)
{
	AUTO(kmodmap_free) struct kmodmap *map = fuzz_context();

	fuzz_set(map, KMODMAP_INPUT_PROC_MODULES, file->path);
	fuzz_survey(map);
}

static void read_as_queries(const struct fuzz_file *file, unsigned int flags)
{
	AUTO(kmodmap_free) struct kmodmap *map = fuzz_context();
	const struct kmodmap_answer *answer;
	struct kmodmap_text *text;
	const char *query;

	if (kmodmap_text_new(map, file->fd, file->path, &text))
		abort();
	while (kmodmap_text_resolve(text, flags, &query, &answer) > 0) {
		fuzz_touch(query);
		fuzz_check_answer(answer);
	}
	kmodmap_text_free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct fuzz_file file = fuzz_file(data, size);

	read_as_modules(&file);
	read_as_queries(&file, size % 2 ? KMODMAP_RETURN_ADDRESS : 0);
	return 0;
}
