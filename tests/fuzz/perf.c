// SPDX-License-Identifier: LGPL-2.1-or-later
/* A perf.data file, to the names of its frames. */
#include "harness.h"

static void check_sample(struct kmodmap *map, const struct kmodmap_sample *sample)
{
	fuzz_touch(sample->comm);
	fuzz_touch(sample->event);
	for (uint32_t i = 0; i < sample->frame_count; i++) {
		unsigned int flags = i ? KMODMAP_RETURN_ADDRESS : 0;
		const struct kmodmap_answer *answer;

		if (!kmodmap_resolve_address(map, sample->frames[i], flags, &answer))
			fuzz_check_answer(answer);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(kmodmap_free) struct kmodmap *map = fuzz_context();
	const struct kmodmap_sample *sample;

	/* Recordings hold no options, so the size picks what is asked of one. */
	fuzz_set(map, KMODMAP_INPUT_PERF, fuzz_file(data, size).path);
	if (size % 8 == 1)
		fuzz_set(map, KMODMAP_INPUT_GUEST, "");
	if (size % 8 == 2)
		fuzz_survey(map);

	while (kmodmap_next_sample(map, &sample) > 0)
		check_sample(map, sample);
	assert(kmodmap_progress(map) <= 1);
	return 0;
}
