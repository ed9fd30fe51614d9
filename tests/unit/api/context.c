// SPDX-License-Identifier: LGPL-2.1-or-later
/* What a program that links to the library relies on, and the command never tries. */
#include "support/scratch.h"

#include <errno.h>
#include <kmodmap.h>

#include "base/cleanup.h"

/* From the root's dmesg.txt. */
#define IN_DEMO_SPIN 0xffffffffc04602d4

static struct kmodmap *open_root(void)
{
	struct kmodmap *map = kmodmap_new();

	copy_from_root("x86_64-6.1", "proc/modules");
	copy_from_root("x86_64-6.1", "lib/modules/6.1.0-50-amd64/extra/demo.ko");
	assert_non_null(map);
	assert_int_equal(kmodmap_set(map, KMODMAP_INPUT_ROOT, "."), 0);
	return map;
}

static size_t count_samples(struct kmodmap *map)
{
	const struct kmodmap_sample *sample;
	size_t count = 0;
	int result;

	while ((result = kmodmap_next_sample(map, &sample)) > 0)
		count++;
	assert_int_equal(result, 0);
	return count;
}

TEST(inputs_are_fixed_by_the_first_question)
{
	struct kmodmap *map = open_root();
	const struct kmodmap_answer *answer;

	assert_int_equal(kmodmap_resolve_address(map, IN_DEMO_SPIN, 0, &answer), 0);
	assert_int_equal(kmodmap_set(map, KMODMAP_INPUT_RELEASE, "6.1"), -EBUSY);
	assert_contains(kmodmap_error(map), "before the first question");
	kmodmap_free(map);
}

TEST(a_bad_input_can_be_set_right)
{
	struct kmodmap *map = open_root();
	const struct kmodmap_answer *answer;

	assert_int_equal(kmodmap_set(map, KMODMAP_INPUT_LOAD, "demo.ko"), -EINVAL);
	assert_int_equal(kmodmap_set(map, (enum kmodmap_input)99, "x"), -EINVAL);
	assert_int_equal(kmodmap_set(map, KMODMAP_INPUT_ROOT, "absent"), 0);
	assert_int_equal(kmodmap_resolve_address(map, IN_DEMO_SPIN, 0, &answer), -ENOENT);
	assert_contains(kmodmap_error(map), "absent");
	assert_null(answer);

	assert_int_equal(kmodmap_set(map, KMODMAP_INPUT_ROOT, "."), 0);
	assert_int_equal(kmodmap_resolve_address(map, IN_DEMO_SPIN, 0, &answer), 0);
	assert_string_equal(answer->symbol, "demo_spin");
	kmodmap_free(map);
}

TEST(names_outlive_their_answer)
{
	struct kmodmap *map = open_root();
	const struct kmodmap_section *const *sections;
	const struct kmodmap_answer *answer;

	assert_int_equal(kmodmap_resolve(map, "demo_cold+0x4 [demo]", 0, &answer), 0);

	const struct kmodmap_answer first = *answer;

	assert_int_equal(kmodmap_resolve(map, "demo_spin+0x4 [demo]", 0, &answer), 0);
	assert_int_equal(kmodmap_sections(map, NULL, &sections), 0);
	assert_string_equal(first.module, "demo");
	assert_string_equal(first.section, ".text.unlikely");
	assert_string_equal(first.symbol, "demo_cold");
	kmodmap_free(map);
}

TEST(a_list_counts_the_named_modules_that_it_lacks)
{
	const char *const names[] = { "demo_lib", "demo", "absent.ko", NULL };
	struct kmodmap *map = open_root();
	const struct kmodmap_section *const *sections;

	assert_int_equal(kmodmap_sections(map, names, &sections), 2);
	assert_string_equal(sections[0]->name, ".text");
	for (; *sections; sections++)
		assert_string_equal((*sections)->module, "demo");
	kmodmap_free(map);
}

TEST(a_question_before_the_first_sample_costs_no_sample)
{
	struct kmodmap *maps[] = { open_root(), open_root() };
	const struct kmodmap_answer *answer;

	copy_from_root("x86_64-6.1", "perf/bpf.data");
	assert_int_equal(kmodmap_set(maps[0], KMODMAP_INPUT_PERF, "perf/bpf.data"), 0);
	assert_int_equal(kmodmap_set(maps[1], KMODMAP_INPUT_PERF, "perf/bpf.data"), 0);
	assert_int_equal(kmodmap_resolve_address(maps[0], 0x1000, 0, &answer), 0);

	size_t count = count_samples(maps[0]);

	assert_true(count > 0);
	assert_int_equal(count_samples(maps[1]), count);
	assert_int_equal(count_samples(maps[1]), 0);
	kmodmap_free(maps[0]);
	kmodmap_free(maps[1]);
}

TEST(a_snapshot_after_the_last_sample_has_the_sampled_files)
{
	struct kmodmap *map = open_root();
	struct kmodmap *saved = kmodmap_new();
	const struct kmodmap_answer *answer;

	copy_from_root("x86_64-6.1", "perf/spin.data");
	assert_int_equal(kmodmap_set(map, KMODMAP_INPUT_PERF, "perf/spin.data"), 0);
	assert_true(count_samples(map) > 0);
	assert_int_equal(kmodmap_snapshot(map, "saved"), 0);

	assert_int_equal(kmodmap_set(saved, KMODMAP_INPUT_ROOT, "saved"), 0);
	assert_int_equal(kmodmap_resolve_address(saved, IN_DEMO_SPIN, 0, &answer), 0);
	assert_int_equal(answer->status, KMODMAP_STATUS_OK);
	assert_string_equal(answer->section, ".noinstr.text");
	kmodmap_free(map);
	kmodmap_free(saved);
}

static const char *symbol_at(struct kmodmap *map, uint64_t address)
{
	const struct kmodmap_answer *answer;

	assert_int_equal(kmodmap_resolve_address(map, address, 0, &answer), 0);
	return answer->symbol ?: "none";
}

static size_t count_stacks(struct kmodmap_profile *profile, uint64_t samples)
{
	const struct kmodmap_tally *const *tallies;
	size_t count = 0;

	assert_int_equal(kmodmap_profile_tallies(profile, &tallies), 0);
	for (; tallies[count]; count++)
		samples -= tallies[count]->self_samples;
	assert_int_equal(samples, 0);
	return count;
}

TEST(a_profile_can_be_listed_while_it_grows)
{
	struct kmodmap *map = open_root();
	struct kmodmap_profile *listed;
	struct kmodmap_profile *unlisted;
	const struct kmodmap_sample *sample;
	uint64_t samples = 0;

	copy_from_root("x86_64-6.1", "perf/spin.data");
	assert_int_equal(kmodmap_set(map, KMODMAP_INPUT_PERF, "perf/spin.data"), 0);
	assert_int_equal(kmodmap_profile_new(map, KMODMAP_BY_STACK, 0, &listed), 0);
	assert_int_equal(kmodmap_profile_new(map, KMODMAP_BY_STACK, 0, &unlisted), 0);
	while (kmodmap_next_sample(map, &sample) > 0) {
		assert_int_equal(kmodmap_profile_add(listed, sample), 0);
		assert_int_equal(kmodmap_profile_add(unlisted, sample), 0);
		count_stacks(listed, ++samples);
	}
	assert_int_equal(samples, 240); /* as perf report says */
	assert_int_equal(count_stacks(listed, samples), count_stacks(unlisted, samples));
	kmodmap_profile_free(listed);
	kmodmap_profile_free(unlisted);
	kmodmap_free(map);
}

TEST(a_context_changes_only_when_it_is_refreshed)
{
	struct kmodmap *map = open_root();

	put_text("proc/modules", "demo 20480 0 - Live 0xffffffffc0460000\n");
	assert_string_equal(symbol_at(map, IN_DEMO_SPIN), "demo_spin");

	uint64_t epoch = kmodmap_epoch(map);

	put_text("proc/modules", "demo 20480 7 - Live 0xffffffffc0460000\n");
	assert_int_equal(kmodmap_refresh(map), 0);
	put_text("proc/modules", "demo 20480 7 - Live 0xffffffffc0560000\n");
	assert_string_equal(symbol_at(map, IN_DEMO_SPIN + 1), "demo_spin");
	assert_int_equal(kmodmap_epoch(map), epoch);

	assert_int_equal(kmodmap_refresh(map), 1);
	assert_int_not_equal(kmodmap_epoch(map), epoch);
	assert_string_equal(symbol_at(map, IN_DEMO_SPIN), "none");
	assert_string_equal(symbol_at(map, IN_DEMO_SPIN + 0x100000), "demo_spin");
	kmodmap_free(map);
}

TEST(a_failed_refresh_gives_errors_until_the_input_is_mended)
{
	struct kmodmap *map = open_root();
	const struct kmodmap_answer *answer;

	assert_string_equal(symbol_at(map, IN_DEMO_SPIN), "demo_spin");
	put_text("proc/modules", "no list at all\n");
	assert_int_equal(kmodmap_refresh(map), -EINVAL);
	assert_int_equal(kmodmap_resolve_address(map, IN_DEMO_SPIN, 0, &answer), -EINVAL);
	copy_from_root("x86_64-6.1", "proc/modules");
	assert_string_equal(symbol_at(map, IN_DEMO_SPIN), "demo_spin");
	kmodmap_free(map);
}

TEST(annotating_leaves_the_context_as_it_was)
{
	static const char lines[] = "demo 20480 0 - Live 0xffffffffc0460000\n"
				    "pc : 0xffffffffc04602d4\n";
	AUTO(close) int fd = open_bytes(lines, strlen(lines));
	struct kmodmap *map = open_root();
	struct kmodmap_text *text;
	const char *line;
	size_t length;

	put_text("proc/modules", "");
	assert_int_equal(kmodmap_text_new(map, fd, NULL, &text), 0);

	uint64_t epoch = kmodmap_epoch(map);

	assert_int_equal(kmodmap_text_annotate(text, 0, &line, &length), 1);
	assert_int_equal(kmodmap_text_annotate(text, 0, &line, &length), 1);
	assert_contains(line, "demo_spin+0x4");
	assert_string_equal(symbol_at(map, IN_DEMO_SPIN), "none");
	assert_int_equal(kmodmap_epoch(map), epoch);
	kmodmap_text_free(text);
	kmodmap_free(map);
}

TEST(a_text_needs_no_name)
{
	struct kmodmap *map = open_root();
	struct kmodmap_text *text;

	assert_int_equal(kmodmap_text_new(map, 0, NULL, &text), 0);
	kmodmap_text_free(text);
	kmodmap_free(map);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(inputs_are_fixed_by_the_first_question),
		scratch_test(a_bad_input_can_be_set_right),
		scratch_test(names_outlive_their_answer),
		scratch_test(a_list_counts_the_named_modules_that_it_lacks),
		scratch_test(a_question_before_the_first_sample_costs_no_sample),
		scratch_test(a_snapshot_after_the_last_sample_has_the_sampled_files),
		scratch_test(a_profile_can_be_listed_while_it_grows),
		scratch_test(a_context_changes_only_when_it_is_refreshed),
		scratch_test(a_failed_refresh_gives_errors_until_the_input_is_mended),
		scratch_test(annotating_leaves_the_context_as_it_was),
		scratch_test(a_text_needs_no_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
