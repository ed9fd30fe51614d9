// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/root.h"

#include "base/cleanup.h"
#include "support/scratch.h"

static void check(const char *root, const char *name, const char *expected)
{
	struct host_path path;

	assert_int_equal(root_resolve(root, &path, "%s", name), 0);
	assert_string_equal(path.text, expected);
}

TEST(follows_links)
{
	put_text("root/usr/lib/file", "");
	put_link("root/lib", "usr/lib");
	put_link("root/usr/lib/absolute", "/lib/./file");
	check("root", "lib/file", "root/usr/lib/file");
	check("root//", "//lib/absolute", "root/usr/lib/file");
	check("root", "lib/..", "root/usr");
	check("root", "", "root");
	check("/", "..", "/");
}

TEST(stays_inside)
{
	struct host_path path;

	put_text("outside", "");
	put_text("root/inside", "");
	put_link("root/up", "../../..");
	put_link("root/escape", "../outside");
	check("root", "../inside", "root/inside");
	check("root", "up/inside", "root/inside");
	assert_int_equal(root_resolve("root", &path, "../outside"), -ENOENT);
	assert_int_equal(root_resolve("root", &path, "escape"), -ENOENT);
}

TEST(reads_only_inside)
{
	SCOPED(buffer_release) struct buffer text = {};

	put_text("file", "outer");
	put_text("root/file", "inner");
	put_link("root/folder/up", "../../file");
	put_link("root/folder/absolute", "/file");

	assert_int_equal(root_read("root/", &text, "folder/up"), 0);
	assert_string_equal(text.data, "inner");
	assert_int_equal(root_read("root/", &text, "folder/absolute"), 0);
	assert_string_equal(text.data, "inner");
	assert_int_equal(root_read("root/", &text, "folder/absent"), 0);
	assert_int_equal(text.length, 0);
}

TEST(reports_what_leads_nowhere)
{
	struct host_path path;

	put_text("root/file", "");
	put_link("root/a", "b");
	put_link("root/b", "/a");
	assert_int_equal(root_resolve("root", &path, "a"), -ELOOP);
	assert_int_equal(root_resolve("root", &path, "file/below"), -ENOTDIR);
	assert_int_equal(root_resolve("root", &path, "%0*d", PATH_MAX, 0), -ENAMETOOLONG);
	assert_int_equal(root_resolve("root", &path, "%0*d", PATH_MAX - 2, 0), -ENAMETOOLONG);
}

TEST(lists_names_in_order)
{
	SCOPED(array_release) string_array names = {};
	SCOPED(arena_release) struct arena arena = {};

	put_text("folder/b", "");
	put_text("folder/.text", "");
	put_fifo("folder/a");
	assert_int_equal(list_directory("folder/a", &arena, &names), -ENOTDIR);
	assert_int_equal(list_directory("folder", &arena, &names), 0);
	assert_int_equal(names.count, 3);
	assert_string_equal(names.items[0], ".text");
	assert_string_equal(names.items[2], "b");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(follows_links),	    scratch_test(stays_inside),
		scratch_test(reads_only_inside),    scratch_test(reports_what_leads_nowhere),
		scratch_test(lists_names_in_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
