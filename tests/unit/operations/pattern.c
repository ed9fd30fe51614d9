// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/scan/pattern.h"

#include "operations/annotate/scan/labels.h"
#include "support/scratch.h"

static void check(const char *text, const char *pattern, const char *rest)
{
	const char *at = text;

	assert_string_equal(scan_pattern(&at, pattern) ? at : "no match", rest ?: "no match");
	assert_true(rest || at == text);
}

TEST(matches_fields)
{
	check("#12  [ffff8800] f", "#%d [%x]", " f");
	check("0x(ptrval)-0x10 20 f", "0x%s-0x%s %d", " f");
	check("RIP     : 0010:f", "RIP: %x:", "f");
	check("W/tag", "%c/", "tag");
	check("BUG: a inside b in f", "BUG: %* in", " f");
	check("\x1b[33mBUG\x1b[0m:\xc2\xa0x", "BUG: ", "x");
	check("users at \t", "users at$", " \t");
}

TEST(refuses_the_rest)
{
	check("users at home", "users at$", NULL);
	check("callers", "caller", NULL);
	check("#x", "#%d", NULL);
	check("a:b", "a: b", NULL);
	check("BUG: a", "BUG: %* in", NULL);
	check("", "%c", NULL);
	check("", "%s", NULL);
}

/* A label that an earlier one hides would never match. */
TEST(no_label_begins_with_an_earlier_one)
{
	for (size_t i = 0; i < label_count; i++)
		for (size_t j = 0; j < i; j++) {
			const char *later = labels[i].pattern;

			assert_string_equal(
				scan_pattern(&later, labels[j].pattern) ? labels[i].pattern : "",
				"");
		}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matches_fields),
		cmocka_unit_test(refuses_the_rest),
		cmocka_unit_test(no_label_begins_with_an_earlier_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
