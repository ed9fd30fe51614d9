// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/arena.h"
#include "support/finder-harness.h"

#define CACHE_ENTRY "cache/.build-id/aa/bb"

TEST(searches_places_in_order)
{
	static const char *const paths[] = {
		"first/deep/down/demo.ko", "second/demo.ko",	      "root/opt/recorded.ko",
		TREE "/updates/demo.ko",   TREE "/extra/demo.ko.zst", "first/renamed",
		TREE "/misc/renamed.ko",
	};

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		put_module(paths[i], "demo", .id = (uint8_t)(i + 1));
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		assert_string_equal(find("demo", .recorded_path = "/opt/recorded.ko"), paths[i]);
		unlink(paths[i]);
	}
	assert_contains(find("demo"),
			"no-file: no file for demo in " TREE " or in --module-dir; name");
}

TEST(dash_matches_underscore)
{
	put_module("first/dm-mod.ko", "dm-mod");
	assert_string_equal(find("dm_mod"), "first/dm-mod.ko");
}

TEST(build_id_picks_among_builds)
{
	put_module(TREE "/kernel/demo.ko", "demo", .id = 1);
	put_module(TREE "/updates/demo.ko", "demo", .id = 2);
	assert_string_equal(find("demo", ID(1)), TREE "/kernel/demo.ko");
	assert_string_equal(find("demo"), TREE "/updates/demo.ko");
	assert_contains(find("demo", ID(3)),
			"wrong-file: " TREE
			"/updates/demo.ko: has build ID 02, but the loaded module has 03; name");

	put_module("first/backup", NULL, .id = 3);
	assert_string_equal(find("demo", ID(3)), "first/backup");
}

TEST(rival_builds_are_reported)
{
	put_module("first/a/demo.ko", "demo", .id = 1);
	put_module("first/b/demo.ko", "demo", .id = 1, .release = RELEASE " SMP");
	assert_string_equal(find("demo"), "first/a/demo.ko");

	put_module("first/c/demo.ko", "demo", .id = 2);
	assert_contains(find("demo"),
			"one of several: first/a/demo.ko was taken, but first/c/demo.ko");
	assert_string_equal(find("demo", ID(2)), "first/c/demo.ko");
}

TEST(unconfirmed_file_must_fit)
{
	put_module("first/demo.ko", "other", .id = 1);
	assert_contains(find("demo"), "no-file: first/demo.ko: holds the module other");
	assert_string_equal(find("demo", ID(1)), "first/demo.ko");

	put_module("first/demo.ko", "demo", .machine = EM_AARCH64);
	assert_contains(find("demo", .machine = EM_X86_64),
			"no-file: first/demo.ko: built for another");
	assert_string_equal(find("demo"), "first/demo.ko");
}

TEST(release_counts_outside_the_tree)
{
	put_module("first/demo.ko", "demo", .id = 1, .release = RELEASE "2");
	assert_contains(find("demo"), "no-file: first/demo.ko: built for release " RELEASE "2,");
	assert_string_equal(find("demo", ID(1)), "first/demo.ko");

	struct finder_places guess = *usual_places();

	guess.release_is_known = false;
	assert_string_equal(find_in(&guess, &(struct wanted_module){ .name = "demo" }),
			    "first/demo.ko");

	put_module(TREE "/weak-updates/demo.ko", "demo", .id = 1, .release = "5.4.0");
	assert_string_equal(find("demo"), TREE "/weak-updates/demo.ko");
}

TEST(other_release_is_never_taken)
{
	put_module("root/lib/modules/5.4.0/demo.ko", "demo", .release = "5.4.0");
	assert_contains(find("demo"),
			"no-file: no file for demo, as root has no lib/modules/" RELEASE);

	put_link(TREE "/all", "..");
	assert_contains(find("demo"), "built for release 5.4.0");
}

TEST(only_module_with_code_will_do)
{
	put_module("first/demo.ko", "demo", .id = 1, .type = ET_EXEC);
	assert_contains(find("demo", ID(1)), "no-file: first/demo.ko: not a kernel module");
	put_module("first/demo.ko", "demo", .id = 1, .debug_only = true);
	assert_contains(find("demo", ID(1)), "no-file: first/demo.ko: holds only debug data");
}

TEST(bad_file_is_named_and_passed_over)
{
	put_text("first/demo.ko", "text");
	assert_contains(find("demo"),
			"no-file: first/demo.ko: not an ELF file; name the module's file");
	put_module("first/demo.ko", "demo");
	assert_int_equal(truncate("first/demo.ko", 100), 0);
	assert_contains(find("demo"), "no-file: first/demo.ko: truncated");
	put_fifo("first/demo.ko");
	put_fifo("first/pipe");
	assert_contains(find("demo"), "no-file: first/demo.ko: not a regular file");

	put_module(TREE "/demo.ko", "demo");
	assert_string_equal(find("demo"), TREE "/demo.ko");
}

TEST(perf_cache_has_two_forms)
{
	const struct build_id id = { 2, { 0xaa, 0xbb } };

	put_module("cache/lib/demo.ko/aabb/elf", "demo");
	put_link(CACHE_ENTRY, "../../lib/demo.ko/aabb");
	assert_string_equal(find("demo", .build_id = id), "cache/lib/demo.ko/aabb/elf");
	put_module(CACHE_ENTRY, "demo");
	assert_string_equal(find("demo", .build_id = id), CACHE_ENTRY);
}

TEST(scan_skips_kernel_sources)
{
	put_module(TREE "/build/demo.ko", "demo");
	put_module(TREE "/source/demo.ko", "demo");
	assert_contains(find("demo"), "no-file: no file");
	put_module(TREE "/extra/build/demo.ko", "demo");
	assert_string_equal(find("demo"), TREE "/extra/build/demo.ko");
}

TEST(nothing_leads_out_of_the_root)
{
	char outside[PATH_MAX];

	put_module("outside/demo.ko", "demo");
	assert_non_null(realpath("outside", outside));
	put_link(TREE "/absolute", outside);
	put_link(TREE "/relative", "../../../../outside");
	put_link(TREE "/demo.ko", "../../../../outside/demo.ko");
	assert_contains(find("demo", .recorded_path = "/../outside/demo.ko"),
			"no-file: " TREE "/demo.ko: No such file");

	put_module("root/outside/demo.ko", "demo");
	assert_string_equal(find("demo"), "root/outside/demo.ko");
}

TEST(link_loops_end)
{
	put_link(TREE "/a/again", "..");
	put_link(TREE "/a/more", ".");
	put_link(TREE "/demo.ko", "demo.ko");
	put_link("first/again", ".");
	put_link("first/more", ".");
	assert_contains(find("demo"), "no-file: " TREE "/demo.ko: Too many levels");
}

TEST(missing_directory_gets_a_warning)
{
	const string_array directories = { .items = (const char *[]){ "typo" }, .count = 1 };
	struct finder_places places = *usual_places();

	places.directories = &directories;
	assert_contains(find_in(&places, &(struct wanted_module){ .name = "demo" }), "no-file: ");
	assert_contains(warnings.data, "typo: No such file");
}

TEST(batch_keeps_its_order)
{
	SCOPED(arena_release) struct arena arena = {};
	struct wanted_module wanted[30];
	struct found_module found[ARRAY_SIZE(wanted)];
	struct finder *finder;

	/* In turn under its own name, renamed, and missing. */
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		const char *name = arena_printf(&arena, "m%zu", i);

		wanted[i] = (struct wanted_module){ .name = name };
		if (i % 3 < 2)
			put_module(arena_printf(&arena, TREE "/%s%s.ko", name, i % 3 ? "-old" : ""),
				   name);
	}
	assert_int_equal(finder_new(usual_places(), &finder), 0);
	assert_int_equal(finder_open(finder, wanted, found, ARRAY_SIZE(wanted)), 0);
	finder_free(finder);

	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		assert_int_equal(found[i].status,
				 i % 3 < 2 ? KMODMAP_STATUS_OK : KMODMAP_STATUS_NO_FILE);
		assert_int_equal(found[i].absent, i % 3 == 2);
		if (found[i].file)
			assert_string_equal(object_modinfo(found[i].file->object, "name"),
					    wanted[i].name);
		free(found[i].reason);
	}
}

TEST(releases_are_listed_once)
{
	SCOPED(array_release) string_array releases = {};
	SCOPED(arena_release) struct arena arena = {};

	put_module("root/usr/lib/modules/" RELEASE "/demo.ko", "demo");
	put_text("root/usr/lib/modules/5.4.0/modules.dep", "");
	put_text("root/usr/lib/modules/README", "");
	assert_string_equal(find("demo"), "root/usr/lib/modules/" RELEASE "/demo.ko");

	put_link("root/lib", "/usr/lib");
	assert_int_equal(finder_list_releases("root", &arena, &releases), 0);
	assert_int_equal(releases.count, 2);
	assert_string_equal(releases.items[0], "5.4.0");
	assert_string_equal(releases.items[1], RELEASE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(searches_places_in_order),
		scratch_test(dash_matches_underscore),
		scratch_test(build_id_picks_among_builds),
		scratch_test(rival_builds_are_reported),
		scratch_test(unconfirmed_file_must_fit),
		scratch_test(release_counts_outside_the_tree),
		scratch_test(other_release_is_never_taken),
		scratch_test(only_module_with_code_will_do),
		scratch_test(bad_file_is_named_and_passed_over),
		scratch_test(perf_cache_has_two_forms),
		scratch_test(scan_skips_kernel_sources),
		scratch_test(nothing_leads_out_of_the_root),
		scratch_test(link_loops_end),
		scratch_test(missing_directory_gets_a_warning),
		scratch_test(batch_keeps_its_order),
		scratch_test(releases_are_listed_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
