// SPDX-License-Identifier: LGPL-2.1-or-later
/* What shows that a kallsyms was filtered or cut, or lists init code that is gone. */
#include "support/scratch.h"

#include <inttypes.h>

#include "boot/symbol-list.h"

#define TEXT UINT64_C(0xffffffff81000000)

struct listing {
	struct buffer text;
	struct kallsyms table;
	struct symbol_list list;
};

static void listing_release(struct listing *listing)
{
	symbol_list_release(&listing->list);
	kallsyms_release(&listing->table);
	buffer_release(&listing->text);
}

static const char *const image_lines[] = {
	"T _stext",
	"t local",
	"W weak",
	"T __put_task_struct",
	"T __request_region",
	"T __wake_up",
	"T do_exit",
	"T fput",
	"T kfree",
	"T .panic",
	"t schedule",
	"T vsnprintf",
	"T wake_up_process",
	"T _etext",
};

/* A whole image after grep -v for @pattern. */
static void add_image(struct listing *listing, const char *pattern)
{
	for (size_t i = 0; i < ARRAY_SIZE(image_lines); i++)
		if (!strstr(image_lines[i], pattern))
			buffer_printf(&listing->text, "%" PRIx64 " %s\n", TEXT + i * 16,
				      image_lines[i]);
}

static const struct symbol_list *finish(struct listing *listing, const char *modules)
{
	static const struct log silent;
	struct error error;

	buffer_add_string(&listing->text, modules);

	AUTO(close) int fd = open_bytes(listing->text.data, listing->text.length);

	assert_int_equal(kallsyms_read(fd, "kallsyms", &silent, &listing->table, &error), 0);
	assert_int_equal(symbol_list_init(&listing->list, &listing->table), 0);
	return &listing->list;
}

static const struct symbol_owner *owner(const struct listing *listing, const char *name)
{
	return table_get(&listing->list.owners_by_name, name);
}

static const char *why_partial_without(const char *pattern)
{
	SCOPED(listing_release) struct listing listing = {};

	add_image(&listing, pattern);
	return finish(&listing, "")->why_partial ?: "whole";
}

TEST(an_image_shows_a_filter_by_type_or_by_name)
{
	assert_string_equal(why_partial_without("nothing"), "whole");
	assert_string_equal(why_partial_without("do_exit"), "whole");
	assert_contains(why_partial_without("t "), "no local functions");
	assert_contains(why_partial_without("W "), "weak functions");
	assert_contains(why_partial_without(" __"), "that every kernel has");
	assert_contains(why_partial_without("_stext"), "_stext or _etext");
	assert_contains(why_partial_without("_etext"), "_stext or _etext");
}

TEST(a_module_is_whole_with_its_struct_or_beside_a_whole_image)
{
	static const char modules[] = "ffffffffc0000000 t f\t[a]\nffffffffc0008000 t g\t[b]\n"
				      "ffffffffc0009000 d __this_module\t[b]\n";
	SCOPED(listing_release) struct listing alone = {};
	SCOPED(listing_release) struct listing with_image = {};

	finish(&alone, modules);
	assert_non_null(owner(&alone, "a")->why_partial);
	assert_null(owner(&alone, "b")->why_partial);
	add_image(&with_image, "nothing");
	finish(&with_image, modules);
	assert_null(owner(&with_image, "a")->why_partial);
}

TEST(one_symbol_at_two_addresses_shows_two_boots)
{
	SCOPED(listing_release) struct listing twice = {};
	SCOPED(listing_release) struct listing image = {};
	SCOPED(listing_release) struct listing module = {};

	add_image(&twice, "nothing");
	add_image(&twice, "nothing");
	assert_false(finish(&twice, "")->has_two_boots);
	add_image(&image, "nothing");
	assert_true(finish(&image, "ffffffff81200000 T _stext\n")->has_two_boots);
	assert_true(
		finish(&module, "c0001000 d __this_module\t[a]\nc0009000 d __this_module\t[a]\n")
			->has_two_boots);
}

TEST(a_last_module_without_its_struct_was_cut)
{
	SCOPED(listing_release) struct listing listing = {};

	add_image(&listing, "nothing");
	finish(&listing, "ffffffffc0000000 t f\t[a]\nffffffffc0001000 d __this_module\t[a]\n"
			 "ffffffffc0008000 t g\t[b]\n");
	assert_null(owner(&listing, "a")->why_partial);
	assert_contains(owner(&listing, "b")->why_partial, "middle of a module");
}

TEST(a_second_run_of_code_was_freed_unless_the_lines_were_sorted)
{
	SCOPED(listing_release) struct listing as_listed = {};
	SCOPED(listing_release) struct listing sorted = {};

	finish(&as_listed, "c0008000 t f\t[a]\nc0000000 t g\t[b]\nc0000010 t setup\t[a]\n");
	assert_int_equal(owner(&as_listed, "a")->lines.count, 1);
	assert_string_equal(owner(&as_listed, "a")->lines.items[0]->name, "f");

	finish(&sorted, "c0000000 t setup\t[a]\nc0004000 t g\t[b]\nc0008000 t f\t[a]\n");
	assert_int_equal(owner(&sorted, "a")->lines.count, 2);
	assert_true(owner(&sorted, "a")->is_scattered);
	assert_false(owner(&sorted, "b")->is_scattered);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(an_image_shows_a_filter_by_type_or_by_name),
		scratch_test(a_module_is_whole_with_its_struct_or_beside_a_whole_image),
		scratch_test(one_symbol_at_two_addresses_shows_two_boots),
		scratch_test(a_last_module_without_its_struct_was_cut),
		scratch_test(a_second_run_of_code_was_freed_unless_the_lines_were_sorted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
