// SPDX-License-Identifier: LGPL-2.1-or-later
/* Modules here have functions of 0x20 bytes, each with at most one call, of a kernel function. */
#include "support/layout-subject.h"
/* layout-subject.h must come first. */
#include "layout/calls/score.h"

#define FUNCTIONS 8
#define CORE ".text"
#define INIT ".init.text"

struct inference {
	pair_array pairs;
	guess_array guesses;
	size_t files;
};

static void inference_release(struct inference *inference)
{
	free(inference->pairs.items);
	guesses_release(&inference->guesses);
}

#define INFERENCE SCOPED(inference_release) struct inference

static uint64_t after_call(size_t function)
{
	return 0x20 * function + 0x15;
}

/* One frame for each letter, which is the name of the function above. Returns the last pair. */
static struct frame_pair *see(struct inference *inference, uint64_t sample, const char *callees)
{
	for (size_t i = 0; callees[i]; i++) {
		const struct frame_pair pair = {
			.frame = BASE + after_call(i),
			.above = 0x1000 + (uint64_t)callees[i],
			.seen = { sample, sample },
			.above_key = function_key((char[]){ callees[i], 0 }),
		};

		if (callees[i] != '-')
			assert_int_equal(array_push(&inference->pairs, pair), 0);
	}
	return &inference->pairs.items[inference->pairs.count - 1];
}

/* Function i calls the one that letter i names, or none for a '-'. */
static struct subject module_calling(const char *section_name, const char *callees, uint64_t size)
{
	struct subject s = subject_new(X86_64, "6.12.0");
	uint8_t bytes[0x20 * FUNCTIONS] = {};

	for (size_t i = 0; callees[i]; i++)
		bytes[after_call(i) - 5] = callees[i] == '-' ? 0 : 0xe8;

	const struct elf_section code = {
		.name = section_name, .flags = ELF_CODE, .size = sizeof(bytes), .data = bytes
	};
	uint32_t section = elf_add_section(s.writer, code);

	for (uint64_t at = 0; at < sizeof(bytes); at += size)
		elf_add_symbol(s.writer,
			       (struct object_symbol){ "own", at, size, section, STT_FUNC, 0 });
	for (size_t i = 0; callees[i]; i++) {
		const struct object_symbol callee = { .name = (char[]){ callees[i], 0 } };

		relocate_at(&s, section, after_call(i) - 4, R_X86_64_PLT32,
			    elf_add_symbol(s.writer, callee));
	}
	lay_out(&s);
	return s;
}

static void stand_with_size(struct inference *inference, const char *section, const char *callees,
			    uint64_t function_size)
{
	SUBJECT s = module_calling(section, callees, function_size);
	SCOPED(symbols_release) struct symbol_table symbols = {};
	SCOPED(frame_index_release) struct frame_index frames = {};
	const struct module_code code = { s.object, &symbols, &s.layout };

	pairs_sort(&inference->pairs);
	assert_int_equal(symbols_read(s.object, &symbols, &s.error), 0);
	assert_int_equal(frame_index_init(&frames, &inference->pairs), 0);
	assert_int_equal(
		score_file(&frames, &code, inference->files++, &inference->guesses, &s.error), 0);
}

static void stand(struct inference *inference, const char *section, const char *callees)
{
	stand_with_size(inference, section, callees, 0x20);
}

static const struct guess *result(struct inference *inference, size_t index)
{
	assert_int_equal(guesses_decide(&inference->pairs, &inference->guesses), 0);
	assert_true(index < inference->guesses.count);
	return &inference->guesses.items[index];
}

static void assert_stay(const struct guess *guess, uint64_t first, uint64_t last)
{
	assert_int_equal(guess->outcome, GUESS_ACCEPTED);
	assert_int_equal(guess->base, BASE);
	assert_int_equal(guess->loaded.first, first);
	assert_int_equal(guess->loaded.last, last);
}

TEST(three_calls_identify_a_file)
{
	INFERENCE e = {};

	see(&e, 4, "ab");
	see(&e, 9, "--c");
	stand(&e, CORE, "axyz");
	stand(&e, CORE, "abcd");
	assert_int_equal(e.guesses.count, 1);
	assert_int_equal(result(&e, 0)->file, 1);
	assert_int_equal(result(&e, 0)->fit.agreeing, 3);
	assert_stay(result(&e, 0), 4, 9);
}

TEST(two_calls_are_too_few_however_often_seen)
{
	INFERENCE e = {};

	see(&e, 0, "ab");
	see(&e, 1, "ab");
	stand(&e, CORE, "abcd");
	assert_int_equal(result(&e, 0)->outcome, GUESS_THIN);
}

TEST(one_function_may_be_a_copy)
{
	INFERENCE e = {};

	see(&e, 0, "abcd");
	stand_with_size(&e, CORE, "abcd", 0x80);
	assert_int_equal(result(&e, 0)->outcome, GUESS_THIN);
}

TEST(siblings_tie_until_a_call_tells_them_apart)
{
	INFERENCE tied = {};
	INFERENCE told = {};

	see(&tied, 0, "abc");
	stand(&tied, CORE, "abcd");
	stand(&tied, CORE, "abce");
	assert_int_equal(result(&tied, 0)->outcome, GUESS_TIED);
	assert_int_equal(result(&tied, 1)->outcome, GUESS_TIED);
	assert_int_equal(result(&tied, 0)->rival->file, 1);

	see(&told, 0, "abc");
	see(&told, 1, "---e");
	stand(&told, CORE, "abcd");
	stand(&told, CORE, "abce");
	assert_int_equal(result(&told, 0)->outcome, GUESS_TIED);
	assert_stay(result(&told, 1), 1, 1);
}

TEST(another_build_fits_only_in_part)
{
	for (uint64_t when = 0; when < 3; when++) {
		INFERENCE e = {};

		see(&e, 1, "abcd");
		see(&e, when, "----e");
		stand(&e, CORE, "abcd-e");
		assert_int_equal(result(&e, 0)->outcome, GUESS_CONTRADICTED);
	}
}

TEST(an_interrupted_frame_is_no_evidence)
{
	INFERENCE e = {};

	see(&e, 0, "abci")->above_is_interrupt = true;
	stand(&e, CORE, "abc");
	assert_stay(result(&e, 0), 0, 0);
}

TEST(modules_that_hold_one_address_in_turn)
{
	INFERENCE e = {};

	see(&e, 1, "abc");
	see(&e, 2, "a");
	see(&e, 5, "---def");
	see(&e, 8, "g-h---i");
	stand(&e, INIT, "abc");
	stand(&e, CORE, "---def");
	stand(&e, CORE, "g-h---i");
	assert_stay(result(&e, 0), 1, 2);
	assert_stay(result(&e, 1), 5, 5);
	assert_stay(result(&e, 2), 8, 8);
}

TEST(two_files_at_one_address_and_time)
{
	INFERENCE e = {};

	see(&e, 0, "abcdef");
	stand(&e, CORE, "abcxxx");
	stand(&e, CORE, "xxxdef");
	assert_int_equal(result(&e, 0)->outcome, GUESS_TIED);
	assert_int_equal(result(&e, 1)->outcome, GUESS_TIED);
}

TEST(init_functions_that_begin_alike)
{
	INFERENCE e = {};

	see(&e, 1, "abc");
	see(&e, 7, "a");
	stand(&e, INIT, "abc");
	stand(&e, INIT, "a");
	assert_stay(result(&e, 0), 1, 1);
	assert_int_equal(result(&e, 1)->outcome, GUESS_THIN);
}

TEST(init_code_of_a_known_module_needs_less)
{
	INFERENCE e = {};

	see(&e, 0, "ab");
	stand(&e, INIT, "abc");
	assert_int_equal(result(&e, 0)->outcome, GUESS_THIN);
	e.guesses.items[0].module_is_known = true;
	assert_stay(result(&e, 0), 0, 0);
}

static uint64_t proven_from(struct inference *inference, const char *callees)
{
	SUBJECT s = module_calling(CORE, callees, 0x20);
	SCOPED(symbols_release) struct symbol_table symbols = {};
	SCOPED(call_map_release) struct call_map map = {};
	const struct module_code code = { s.object, &symbols, &s.layout };
	struct fit fit;

	pairs_sort(&inference->pairs);
	assert_int_equal(symbols_read(s.object, &symbols, &s.error), 0);
	assert_int_equal(call_map_build(&code, KMODMAP_REGION_TEXT, &map, &s.error), 0);
	return fit_proves_from(&(struct trial_base){ &map, BASE, &inference->pairs }, &fit);
}

TEST(a_later_list_needs_evidence)
{
	INFERENCE e = {};

	assert_int_equal(proven_from(&e, "abc"), UINT64_MAX);
	see(&e, 3, "a");
	assert_int_equal(proven_from(&e, "abc"), 3);
	assert_int_equal(proven_from(&e, "xbc"), UINT64_MAX);
	assert_int_equal(proven_from(&e, "-bc"), UINT64_MAX);
}

TEST(a_later_list_does_not_cover_the_code_before)
{
	INFERENCE e = {};

	see(&e, 1, "---x");
	see(&e, 5, "abc");
	assert_int_equal(proven_from(&e, "abc"), 5);
	see(&e, 9, "----y");
	assert_int_equal(proven_from(&e, "abc"), UINT64_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(three_calls_identify_a_file),
		cmocka_unit_test(two_calls_are_too_few_however_often_seen),
		cmocka_unit_test(one_function_may_be_a_copy),
		cmocka_unit_test(siblings_tie_until_a_call_tells_them_apart),
		cmocka_unit_test(another_build_fits_only_in_part),
		cmocka_unit_test(an_interrupted_frame_is_no_evidence),
		cmocka_unit_test(modules_that_hold_one_address_in_turn),
		cmocka_unit_test(two_files_at_one_address_and_time),
		cmocka_unit_test(init_functions_that_begin_alike),
		cmocka_unit_test(init_code_of_a_known_module_needs_less),
		cmocka_unit_test(a_later_list_needs_evidence),
		cmocka_unit_test(a_later_list_does_not_cover_the_code_before),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
