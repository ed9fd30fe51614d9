// SPDX-License-Identifier: LGPL-2.1-or-later
/* A perf.data file through its reader alone, which is many times as fast as naming its frames. */
#include "formats/perf/reader.h"
#include "harness.h"

static void check_record(const struct perf_reader *reader, const struct perf_record *record)
{
	switch (record->kind) {
	case PERF_GOT_SAMPLE:
		assert(record->sample.comm && record->sample.event);
		fuzz_touch(record->sample.comm);
		fuzz_touch(record->sample.event);
		for (uint32_t i = 1; i < record->sample.frame_count; i++)
			assert(record->sample.frames[i]);
		break;
	case PERF_GOT_MAPPING:
		fuzz_touch(record->mapping.path);
		fuzz_touch(record->mapping.reference);
		perf_build_id(reader, record->mapping.path);
		break;
	case PERF_GOT_CODE:
		fuzz_touch(record->code.name);
		break;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct fuzz_file file = fuzz_file(data, size);
	const struct span wanted = { 0, size % 32 == 2 ? 0 : INT64_MAX };
	const struct perf_source source = { .path = file.path,
					    .guest = size % 4 == 1,
					    .guest_pid = PERF_ANY_GUEST,
					    .wanted_callers = size % 16 == 2 ? &wanted : NULL };
	AUTO(perf_close) struct perf_reader *reader = NULL;
	const struct perf_record *record;
	struct error error;

	if (perf_open(&source, &fuzz_log, &reader, &error))
		return 0;
	while (perf_next(reader, &record, &error) > 0)
		check_record(reader, record);
	assert(perf_progress(reader) <= 1);
	return 0;
}
