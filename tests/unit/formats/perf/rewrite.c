// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/partial-file.h"
#include "support/playback.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "formats/perf/parking.h"
#include "formats/perf/rewrite.h"

#define COPY "copy"

static int create(void *data, const char *name, struct error *error)
{
	char path[64];

	(void)data, (void)error;
	mkdir(COPY, 0700);
	snprintf(path, sizeof(path), COPY "/%s", name);
	return open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
}

/* @remaps end with a zeroed one. */
static void expect_copy(struct playback *playback, struct perf_writer *writer, struct remap *remaps,
			const char *records)
{
	const struct perf_mapping image = { .path = "[kernel.kallsyms]_text",
					    .start = 0x100000,
					    .length = 0x1000,
					    .reference_address = 0x100000 };
	const struct perf_source source = { .path = RECORDING };
	remap_array list = { .items = remaps };
	const struct perf_rewrite request = { &source, &list, &image, true, create, NULL, COPY };

	while (remaps[list.count].module)
		list.count++;
	writer_save(writer, RECORDING);
	writer_free(writer);
	assert_int_equal(perf_rewrite(&request, &playback->error), 0);

	playback->source.path = COPY;
	assert_int_equal(playback_read(playback), 0);
	assert_string_equal(playback->records.data, records);
	assert_int_equal(playback->warnings.length, 0);
}

/* The reader passes over the parked mappings, so no expected text has them. */
#define PARKED(offset)            \
	PARKING_START + (offset), \
	{                         \
		1,                \
		{                 \
			0xee      \
		}                 \
	}
#define IMAGE "map [kernel.kallsyms]_text 100000+1000 _text=100000\n"

static void every_form_gets_the_new_mappings(void **state)
{
	static const struct writer_options forms[] = {
		{},
		{ .pipe = true },
		{ .big_endian = true },
		{ .big_endian = true, .long_is_32_bits = true },
		{ .compression = USER_RECORD_COMPRESSED, .unpacked_size = 50 },
		{ .compression = USER_RECORD_COMPRESSED2, .unpacked_size = 50, .pipe = true },
	};
	struct remap remaps[] = {
		{ "a_b", "/new/a_b.ko", 0x3000, 0x800, 0, REMAP_FOREVER, PARKED(0) }, {}
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		struct perf_writer *writer = writer_new(&forms[i]);

		MAPPING(writer, .path = "/c.ko", .start = 0x1000, .length = 0x5000,
			.id = { 1, { 0xcc } });
		MAPPING(writer, .path = "/a-b.ko.xz", .start = 0x3000, .length = 0x9000,
			.id = { 1, { 0xab } });
		SAMPLE(writer, .time = 5, .ip = 0x3010);
		expect_copy(*state, writer, remaps,
			    "map /c.ko 1000+2000 table=cc\n" IMAGE "map /new/a_b.ko 3000+800\n"
			    "5 swapper cpu-clock: 3010\n");
		assert_null(perf_build_id(((struct playback *)*state)->reader, "/a-b.ko.xz"));
		assert_string_equal(perf_header(((struct playback *)*state)->reader)->release,
				    "6.1.0");
	}
}

static void a_mapping_comes_and_goes_at_its_time(void **state)
{
	struct remap remaps[] = {
		{ "a", "/new/a.ko", 0x1000, 0x800, 0, 20, PARKED(0) },
		{ "a", "/new/a.2.ko", 0x2000, 0x800, 20, REMAP_FOREVER, PARKED(0x3000) },
		{},
	};
	struct perf_writer *writer = WRITER();

	MAPPING(writer, .path = "[gone]", .start = 0x2000, .length = 0x1000);
	SAMPLE(writer, .time = 10, .ip = 0x1010);
	writer_next_file(writer);
	SAMPLE(writer, .time = 20, .ip = 0x2010);
	expect_copy(*state, writer, remaps,
		    "map [gone] 2000+1000\n" IMAGE "map /new/a.ko 1000+800\n"
		    "10 swapper cpu-clock: 1010\n"
		    "code unloaded_module 1000+1 removed\n"
		    "code unloaded_module 2000+1 removed\n"
		    "map /new/a.2.ko 2000+800\n"
		    "20 swapper cpu-clock: 2010\n");
}

static void attachments_are_copied_and_a_late_image_is_moved(void **state)
{
	SCOPED(bytes_release) struct bytes copy = {};
	struct perf_writer *writer = WRITER(.unfinished = true);
	struct error error;

	SAMPLE(writer, .time = 1, .ip = 0x100010);
	writer_attachment(writer, USER_RECORD_AUXTRACE, "a hardware trace", 16);
	MAPPING(writer, .path = "[kernel.kallsyms]_text", .start = 0x100000, .length = 0x1000,
		.file_offset = 0x100000);
	SAMPLE(writer, .time = 2, .ip = 0x100020);
	expect_copy(*state, writer, (struct remap[]){ {} },
		    IMAGE "1 swapper cpu-clock: 100010\n2 swapper cpu-clock: 100020\n");
	assert_int_equal(file_load(COPY "/data", &copy, &error), 0);
	assert_non_null(memmem(copy.data, copy.size, "a hardware trace", 16));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		PLAYBACK_TEST(every_form_gets_the_new_mappings),
		PLAYBACK_TEST(a_mapping_comes_and_goes_at_its_time),
		PLAYBACK_TEST(attachments_are_copied_and_a_late_image_is_moved),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
