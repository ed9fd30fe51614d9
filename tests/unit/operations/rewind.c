// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/scratch.h"

#include "operations/diagnose/diagnose.h"

/* As spin.script and spin.unknown show. */
#define SAMPLES 240
#define UNKNOWN_SAMPLES 100

TEST(a_diagnosis_reads_every_sample_and_leaves_them_to_be_read_again)
{
	const struct settings settings = { .root = ".", .perf.path = "perf/spin.data" };
	AUTO(inputs_free) struct inputs *inputs = NULL;
	SCOPED(session_release) struct session session = {};
	SCOPED(arena_release) struct arena arena = {};
	const struct kmodmap_diagnosis *diagnosis;
	const struct kmodmap_sample *sample;
	struct error error;

	copy_from_root("x86_64-6.1", "perf/spin.data");
	copy_from_root("x86_64-6.1", "lib/modules/6.1.0-50-amd64/extra/demo.ko");
	copy_from_root("x86_64-6.1", "lib/modules/6.1.0-50-amd64/extra/demo-lib.ko");
	assert_int_equal(inputs_new(&settings, &inputs, &error), 0);
	session.inputs = inputs;
	assert_int_equal(session_update(&session, &error), 0);

	for (int round = 0; round < 2; round++) {
		assert_int_equal(diagnose(&session, NULL, &arena, &diagnosis, &error), 0);
		assert_int_equal(diagnosis->total, SAMPLES);
		assert_int_equal(diagnosis->affected, UNKNOWN_SAMPLES);
		assert_int_equal(session_next_sample(&session, &sample, &error), 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_diagnosis_reads_every_sample_and_leaves_them_to_be_read_again),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
