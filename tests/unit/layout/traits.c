// SPDX-License-Identifier: LGPL-2.1-or-later
/* How evidence, statements and observed addresses settle traits. */
#include "support/layout-subject.h"

enum {
	TEXT = 2,
	EXIT_TEXT,
	RODATA,
	DATA
};

static struct subject plain(struct elf_target target, const char *release)
{
	struct subject s = subject_new(target, release);

	add_code(&s, ".text", 0x21, 2);
	add_code(&s, ".exit.text", 0x10, 2);
	add_rodata(&s, ".rodata", 8, 8);
	add_data(&s, ".data", 8, 8);
	return s;
}

/* With three PLT entries, .text lies at 60 or 66, or with expolines at 80 or 88. */
static struct subject s390(const char *release)
{
	struct subject s = plain(S390X, release);

	for (int i = 0; i < 3; i++)
		relocate(&s, TEXT, R_390_PLT32DBL, add_import(&s), 2);
	return s;
}

static void learn_from(struct subject *subject, struct subject *other)
{
	struct layout_request request = request_of(other);

	assert_int_equal(loader_pool(subject->loader, &request, 1), 0);
}

TEST(a_doubt_names_the_trait_and_its_remedies)
{
	SUBJECT s = s390("6.12.0");

	lay_out(&s);
	assert_at(&s, TEXT, 66, ASSUMED);
	assert_int_equal(s.layout.code_doubts, s.layout.doubts);
	assert_string_equal(
		doubts_of(&s),
		"assumed expolines=no (Spectre v2 thunks); boot/config, or "
		"--trait expolines=no|yes, or the addresses in sys/module would settle it");
	assert_string_equal(traits_of(&s),
			    "split-regions=yes (release), module-unload=yes (vermagic), "
			    "stub-size=22 (release), expolines=no (assumed)");
}

TEST(a_statement_outranks_the_evidence)
{
	SUBJECT s = s390("6.12.0");

	given(&s, .config = CONFIG);
	state_trait(&s, "expolines=yes");
	state_trait(&s, "stub-size=20");
	lay_out(&s);
	assert_at(&s, TEXT, 80, COMPUTED);
	assert_contains(traits_of(&s), "expolines=yes (stated)");

	s.observed[TEXT] = BASE + 66;
	lay_out(&s);
	assert_true(s.layout.contradicted);
	assert_string_equal(explanation_of(&s), "stub-size=22 expolines=no");
}

TEST(a_bad_statement_lists_the_good_ones)
{
	static const char *const cases[][2] = {
		{ "expoline=yes", "split-regions, split-data, " },
		{ "", "expolines, plt-merge" },
		{ "expolines", "takes no|yes" },
		{ "expolines=2", "takes no|yes" },
		{ "cache-line=yes", "takes 32|64|128" },
		{ "cache-line=4294967360", "takes 32|64|128" },
	};
	SUBJECT s = subject_new(X86_64, NULL);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(loader_state_trait(s.loader, cases[i][0], &s.error), -EINVAL);
		assert_contains(s.error.message, cases[i][1]);
	}
}

TEST(a_fragment_or_another_kernels_configuration_proves_nothing)
{
	static const char *const configs[] = {
		"",
		"CONFIG_SMP=y",
		CONFIG "CONFIG_X86=y\n",
		("# Linux/s390 6.1.5 Kernel Configuration\n" CONFIG),
	};
	SUBJECT s = s390("6.12.0");

	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		given(&s, .config = configs[i]);
		lay_out(&s);
		assert_at(&s, TEXT, 66, ASSUMED);
	}
	given(&s, .config = "# CONFIG_EXPOLINE is not set");
	lay_out(&s);
	assert_at(&s, TEXT, 66, COMPUTED);
}

TEST(the_configuration_shows_the_stable_number_that_the_release_hides)
{
	SUBJECT s = s390("5.10.0-32-s390x");

	given(&s, .config = CONFIG);
	lay_out(&s);
	assert_at(&s, TEXT, 66, ASSUMED);
	given(&s, .config = "#\n# Linux/s390 5.10.223 Kernel Configuration\n" CONFIG);
	lay_out(&s);
	assert_at(&s, TEXT, 66, COMPUTED);
}

TEST(the_request_gives_the_release_that_the_file_lacks)
{
	SUBJECT s = subject_new(X86_64, NULL);

	add_code(&s, ".text", 1, 1);

	uint32_t data = add_data(&s, ".data", 8, 8);

	lay_out(&s);
	assert_in(&s, data, DATA, 0);
	s.release = "5.10.0";
	lay_out(&s);
	assert_at(&s, data, 0x1000, COMPUTED);
}

TEST(an_enterprise_release_settles_no_later_change)
{
	SUBJECT early = plain(X86_64, "5.14.0-427.13.1.el9_4.x86_64");
	SUBJECT late = plain(X86_64, "5.14.0-503.11.1.el9_5.x86_64");

	lay_out(&early);
	assert_at(&early, RODATA, 0x1000, ASSUMED);
	assert_contains(doubts_of(&early), "assumed split-regions=no");
	assert_int_equal(early.layout.code_doubts, 0);
	lay_out(&late);
	assert_in(&late, RODATA, RODATA, 0);
}

TEST(modinfo_shows_the_vendor_of_a_kernel_built_at_home)
{
	SUBJECT mainline = plain(X86_64, "5.14.0+");
	SUBJECT rhel_9_4 = plain(X86_64, "5.14.0+");
	SUBJECT rhel_9_10 = plain(X86_64, "5.14.0+");
	SUBJECT suse = plain(X86_64, "5.14.21+");

	elf_add_modinfo(rhel_9_4.writer, "rhelversion", "9.4");
	elf_add_modinfo(rhel_9_10.writer, "rhelversion", "9.10");
	elf_add_modinfo(suse.writer, "suserelease", "SLE15-SP5");
	lay_out(&mainline);
	assert_at(&mainline, RODATA, 0x1000, COMPUTED);
	lay_out(&rhel_9_4);
	assert_at(&rhel_9_4, RODATA, 0x1000, ASSUMED);
	lay_out(&rhel_9_10);
	assert_in(&rhel_9_10, RODATA, RODATA, 0);
	assert_at(&rhel_9_10, EXIT_TEXT, 0x22, COMPUTED);
	lay_out(&suse);
	assert_at(&suse, RODATA, 0x1000, ASSUMED);
}

TEST(kernels_before_3_10_are_assumed)
{
	SUBJECT old = plain(X86_64, "3.9.11");
	SUBJECT known = plain(X86_64, "3.10.0");

	lay_out(&old);
	assert_at(&old, EXIT_TEXT, 0x22, ASSUMED);
	assert_contains(doubts_of(&old), "Linux 3.10");
	lay_out(&known);
	assert_at(&known, EXIT_TEXT, 0x22, COMPUTED);
}

TEST(the_base_rules_out_larger_pages)
{
	SUBJECT s = plain(ARM64, "6.1.0");

	lay_out(&s);
	assert_at(&s, RODATA, 0x1000, ASSUMED);
	s.base = BASE + 0x1000;
	lay_out(&s);
	assert_at(&s, RODATA, 0x2000, COMPUTED);

	s.base = BASE;
	given(&s, .config = "CONFIG_ARM64_64K_PAGES=y\n");
	lay_out(&s);
	assert_at(&s, RODATA, 0x10000, COMPUTED);
	assert_int_equal(s.layout.page_size, 0x10000);
}

TEST(page_alignment_settles_traits_without_a_base)
{
	SUBJECT s = s390("5.4.0");

	s.base = 0;
	s.observed[TEXT] = BASE + 80;
	lay_out(&s);
	assert_at(&s, TEXT, 80, OBSERVED);
	assert_int_equal(placed(&s, TEXT)->offset, 80);
	assert_at(&s, EXIT_TEXT, 114, COMPUTED);
	assert_at(&s, RODATA, 0x1000, COMPUTED);
	assert_string_equal(explanation_of(&s), "expolines=yes");
}

TEST(a_constraint_carries_to_other_modules)
{
	SUBJECT other = s390("6.12.0");
	SUBJECT s = s390("6.12.0");

	other.observed[TEXT] = BASE + 88;
	learn_from(&s, &other);
	lay_out(&s);
	assert_at(&s, TEXT, 88, COMPUTED);
	assert_contains(traits_of(&s), "expolines=yes (observed addresses)");
}

TEST(observed_addresses_overrule_up_to_two_firm_traits)
{
	SUBJECT other = s390("6.12.0");
	SUBJECT s = s390("6.12.0");

	given(&other, .config = CONFIG);
	other.observed[TEXT] = BASE + 66;
	assert_string_equal(explanation_of(&other), "");
	other.observed[TEXT] = BASE + 80;
	lay_out(&other);
	assert_false(other.layout.contradicted);
	assert_at(&other, EXIT_TEXT, 114, COMPUTED);
	assert_string_equal(explanation_of(&other), "stub-size=20 expolines=yes");

	given(&s, .config = CONFIG);
	learn_from(&s, &other);
	lay_out(&s);
	assert_at(&s, TEXT, 80, COMPUTED);

	/* Data that follows the code unrounded would take two more. */
	other.observed[RODATA] = BASE + 136;
	lay_out(&other);
	assert_true(other.layout.contradicted);
}

TEST(a_backport_of_split_regions_is_learnt)
{
	SUBJECT other = plain(X86_64, "6.1.0");
	SUBJECT s = plain(X86_64, "6.1.0");

	other.observed[RODATA] = BASE + 0x77000;
	learn_from(&s, &other);
	lay_out(&s);
	assert_true(s.layout.split);
	assert_in(&s, DATA, DATA, 0);
}

TEST(a_contradiction_makes_all_that_was_not_observed_assumed)
{
	SUBJECT other = plain(X86_64, "6.1.0");
	SUBJECT s = plain(X86_64, "6.1.0");

	other.observed[EXIT_TEXT] = BASE + 0x40;
	lay_out(&other);
	assert_true(other.layout.contradicted);
	assert_at(&other, EXIT_TEXT, 0x40, OBSERVED);
	assert_at(&other, TEXT, 0, ASSUMED);
	assert_string_equal(explanation_of(&other), "");

	learn_from(&s, &other);
	lay_out(&s);
	assert_false(s.layout.contradicted);
	assert_at(&s, EXIT_TEXT, 0x22, ASSUMED);
	assert_contains(doubts_of(&s), "another module");
}

TEST(modules_that_disagree_are_a_contradiction)
{
	static const char *const configs[] = { NULL, CONFIG };
	SUBJECT with = s390("6.12.0");
	SUBJECT without = s390("6.12.0");
	SUBJECT s = s390("6.12.0");

	with.observed[TEXT] = BASE + 88;
	without.observed[TEXT] = BASE + 66;

	const struct layout_request requests[] = { request_of(&with), request_of(&without),
						   request_of(&with) };

	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		uint64_t addresses[2];

		given(&s, .config = configs[i]);
		for (size_t first = 0; first < 2; first++) {
			assert_int_equal(loader_pool(s.loader, requests + first, 2), 0);
			lay_out(&s);
			assert_int_equal(placed(&s, TEXT)->basis, KMODMAP_BASIS_ASSUMED);
			addresses[first] = placed(&s, TEXT)->address;
		}
		assert_int_equal(addresses[0], addresses[1]);
	}
}

TEST(a_debug_file_is_not_trusted_for_relocations)
{
	SUBJECT s = subject_new(S390X, "6.12.0");
	const struct elf_section stripped = {
		.name = ".text", .flags = ELF_CODE, .size = 8, .type = SHT_NOBITS
	};

	elf_add_section(s.writer, stripped);
	lay_out(&s);
	assert_at(&s, TEXT, 0, ASSUMED);
	assert_contains(doubts_of(&s), "debug file");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_doubt_names_the_trait_and_its_remedies),
		cmocka_unit_test(a_statement_outranks_the_evidence),
		cmocka_unit_test(a_bad_statement_lists_the_good_ones),
		cmocka_unit_test(a_fragment_or_another_kernels_configuration_proves_nothing),
		cmocka_unit_test(the_configuration_shows_the_stable_number_that_the_release_hides),
		cmocka_unit_test(the_request_gives_the_release_that_the_file_lacks),
		cmocka_unit_test(an_enterprise_release_settles_no_later_change),
		cmocka_unit_test(modinfo_shows_the_vendor_of_a_kernel_built_at_home),
		cmocka_unit_test(kernels_before_3_10_are_assumed),
		cmocka_unit_test(the_base_rules_out_larger_pages),
		cmocka_unit_test(page_alignment_settles_traits_without_a_base),
		cmocka_unit_test(a_constraint_carries_to_other_modules),
		cmocka_unit_test(observed_addresses_overrule_up_to_two_firm_traits),
		cmocka_unit_test(a_backport_of_split_regions_is_learnt),
		cmocka_unit_test(a_contradiction_makes_all_that_was_not_observed_assumed),
		cmocka_unit_test(modules_that_disagree_are_a_contradiction),
		cmocka_unit_test(a_debug_file_is_not_trusted_for_relocations),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
