// SPDX-License-Identifier: LGPL-2.1-or-later
/* How inputs are compared with a boot and merged into it. The root is empty. */
#include "support/scratch.h"

#include "boot/compare.h"
#include "boot/merge.h"

#define BASE 0xffffffffc0a12000
#define TEXT 0xffffffff81000000

#define ITEMS(type, ...)                                                                   \
	{                                                                                  \
		(type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }) / sizeof(type), 0 \
	}
#define LOADS(...) .loads = ITEMS(struct load, __VA_ARGS__)
#define CODE(...) .first_code = ITEMS(struct module_address, __VA_ARGS__)
#define LOAD(origin_, name_, start_, ...)                                      \
	{                                                                      \
		.name = name_, .origin = origin_, .start = start_, __VA_ARGS__ \
	}
#define LISTED(name, start) LOAD(ORIGIN_LIST, name, start, .size = 0x4000, .in_list = true)
#define RECORDED(name, start) LOAD(ORIGIN_RECORDING, name, start, .size = 0x2000)
#define INFO(...) (&(struct source_info){ __VA_ARGS__ })

struct bench {
	struct settings settings;
	struct inputs *inputs;
	struct boot *boot;
};

static void bench_release(struct bench *bench)
{
	boot_free(bench->boot);
	inputs_free(bench->inputs);
}

static struct boot *start(struct bench *bench, const struct source_info *first)
{
	struct error error;

	bench->settings.root = ".";
	assert_int_equal(inputs_new(&bench->settings, &bench->inputs, &error), 0);
	assert_int_equal(
		boot_new(bench->inputs, &(struct boot_options){}, NULL, &bench->boot, &error), 0);
	assert_int_equal(merge_source(bench->boot, first), 0);
	return bench->boot;
}

static enum boot_match match_of(const struct source_info *known, const struct source_info *other)
{
	SCOPED(bench_release) struct bench bench = {};
	struct boot_comparison result = {};

	boot_compare(start(&bench, known), other, &result);
	return result.match;
}

/* The order of two inputs must not matter. */
static void check(const struct source_info *one, const struct source_info *other,
		  enum boot_match expected)
{
	assert_int_equal(match_of(one, other), expected);
	assert_int_equal(match_of(other, one), expected);
}

TEST(only_what_both_know_counts)
{
	check(INFO(LOADS(LISTED("a", BASE))), INFO(LOADS(LISTED("b", BASE + 0x8000))),
	      MATCH_NOTHING_IN_COMMON);
	check(INFO(LOADS(LISTED("a", BASE))), INFO(LOADS(LISTED("a", 0))), MATCH_NOTHING_IN_COMMON);
	check(INFO(LOADS(LISTED("a", BASE)), .image.text = TEXT), INFO(.image.text = TEXT),
	      MATCH_IMAGE_ONLY);
}

TEST(one_difference_outweighs_any_agreement)
{
	const struct source_info *known = INFO(LOADS(LISTED("a", BASE), LISTED("b", BASE + 0x8000)),
					       .image.text = TEXT, .release = "6.1.0-1");

	check(known, known, MATCH_SAME);
	check(known, INFO(LOADS(LISTED("a", BASE), LISTED("b", BASE + 0x9000))), MATCH_DIFFERENT);
	check(known, INFO(LOADS(LISTED("a", BASE)), .image.text = TEXT + 0x200000),
	      MATCH_DIFFERENT);
	check(known, INFO(LOADS(LISTED("a", BASE)), .release = "6.1.0-2"), MATCH_DIFFERENT);
}

TEST(the_image_may_be_known_by_either_of_two_symbols)
{
	check(INFO(.image.text = TEXT), INFO(.image.stext = TEXT + 0x10000), MATCH_IMAGE_ONLY);
	check(INFO(.image.text = TEXT), INFO(.image.stext = TEXT + 0x210000), MATCH_DIFFERENT);
	check(INFO(.image.text = TEXT), INFO(.image.stext = TEXT - 0x1f0000), MATCH_DIFFERENT);
	check(INFO(.image = { .text = TEXT + 0x10000, .text_may_be_stext = true }),
	      INFO(.image = { .text = TEXT, .stext = TEXT + 0x10000 }), MATCH_IMAGE_ONLY);
}

TEST(code_lies_at_its_base_or_soon_after)
{
	const struct source_info *list = INFO(LOADS(LISTED("a", BASE), LISTED("b", BASE + 0x8000)));

	check(list, INFO(CODE({ "a", BASE + 0x1a0 })), MATCH_SAME);
	check(list, INFO(CODE({ "a", BASE - 0x10 })), MATCH_DIFFERENT);
	check(list, INFO(CODE({ "a", BASE + 0x4000000 })), MATCH_DIFFERENT);
	check(list, INFO(CODE({ "a", BASE + 0x3000 })), MATCH_NOTHING_IN_COMMON);
	check(list, INFO(CODE({ "a", BASE + 0x3000 }, { "b", BASE + 0xb000 })), MATCH_DIFFERENT);
	check(list, INFO(CODE({ "a", BASE + 0x3000 }, { "b", BASE + 0x8000 })), MATCH_SAME);
}

TEST(what_two_inputs_say_of_one_load_adds_up)
{
	SCOPED(bench_release) struct bench bench = {};
	struct boot *boot = start(&bench, INFO(LOADS(RECORDED("a", BASE))));

	assert_int_equal(
		merge_source(boot, INFO(LOADS(LISTED("a", BASE), LISTED("b", BASE + 0x8000)))), 0);

	const struct load *a = loads_in_kernel(&boot->loads, "a");

	assert_true(a->in_list && a->origin == ORIGIN_RECORDING);
	assert_int_equal(boot->loads.modules.count, 2);
}

TEST(a_record_ends_the_load_of_its_name_and_that_of_its_start)
{
	static const struct record record;
	SCOPED(bench_release) struct bench bench = {};
	struct boot *boot = start(&bench,
				  INFO(LOADS(RECORDED("a", BASE), RECORDED("b", BASE + 0x8000))));
	const struct loads *loads = &boot->loads;

	assert_int_equal(boot_add(boot, INFO(LOADS(LOAD(ORIGIN_RECORDING, "b", BASE, .when.from = 7,
							.record = &record)))),
			 0);
	assert_string_equal(loads_below(loads, BASE, 6)->name, "a");
	assert_int_equal(loads_below(loads, BASE + 0x8000, 6)->start, BASE + 0x8000);
	assert_string_equal(loads_below(loads, BASE, 7)->name, "b");
	assert_int_equal(loads_below(loads, BASE + 0x8000, 7)->start, BASE);
	assert_int_equal(loads_named(loads, "b", 6)->start, BASE + 0x8000);
	assert_int_equal(loads_named(loads, "b", ANY_TIME)->start, BASE);
}

TEST(only_the_first_list_counts)
{
	SCOPED(bench_release) struct bench bench = {};
	struct boot *boot = start(&bench,
				  INFO(LOADS(LISTED("a", BASE)), .list_origin = ORIGIN_LIST));

	assert_int_equal(merge_source(boot, INFO(LOADS(LISTED("b", BASE + 0x8000)),
						 .list_origin = ORIGIN_LIST)),
			 0);
	assert_null(loads_in_kernel(&boot->loads, "b"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(only_what_both_know_counts),
		scratch_test(one_difference_outweighs_any_agreement),
		scratch_test(the_image_may_be_known_by_either_of_two_symbols),
		scratch_test(code_lies_at_its_base_or_soon_after),
		scratch_test(what_two_inputs_say_of_one_load_adds_up),
		scratch_test(a_record_ends_the_load_of_its_name_and_that_of_its_start),
		scratch_test(only_the_first_list_counts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
