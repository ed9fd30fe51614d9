// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/scratch.h"

#include "boot/trust.h"

static struct trust decide(uint64_t set, enum read_from from)
{
	struct facts facts = { .set = set };

	facts.why[FACT_MISFIT] = "misfit";
	facts.why[FACT_UNVERIFIED] = "unverified";
	return trust_decide(&facts, from, KMODMAP_BASIS_COMPUTED);
}

static bool is_firm(uint64_t set)
{
	return basis_is_firm(decide(set | FACT(UNVERIFIED), READ_FROM_FILE).basis);
}

TEST(a_file_needs_evidence_for_it)
{
	assert_false(is_firm(0));
	assert_true(is_firm(FACT(BUILD_ID_MATCHES)));
	assert_true(is_firm(FACT(KALLSYMS_AGREES)));
	assert_true(is_firm(FACT(INSTALLED)));
	assert_true(is_firm(FACT(USER_VOUCHES)));
	assert_int_equal(decide(FACT(UNVERIFIED) | FACT(INFERRED), READ_FROM_FILE).basis,
			 KMODMAP_BASIS_INFERRED);
}

TEST(every_fact_against_a_file_outweighs_the_release)
{
	for (enum fact fact = 0; fact < FACT_UNVERIFIED; fact++)
		if (fact != FACT_CODE_OFF_BASE)
			assert_false(is_firm(UINT64_C(1) << fact | FACT(INSTALLED)));
}

TEST(a_build_id_clears_the_file_but_not_its_base_or_time)
{
	assert_true(is_firm(FACT(BUILD_ID_MATCHES) | FACT(MISFIT) | FACT(TREE_DISPUTED)));
	assert_false(is_firm(FACT(BUILD_ID_MATCHES) | FACT(LOAD_DISPUTED)));
	assert_false(is_firm(FACT(BUILD_ID_MATCHES) | FACT(TIME_UNPROVEN)));
	assert_false(is_firm(FACT(BUILD_ID_MATCHES) | FACT(SAVED_DOUBT)));
}

TEST(a_wrong_file_costs_kallsyms_nothing)
{
	uint64_t set = FACT(UNVERIFIED) | FACT(OTHER_BUILD) | FACT(MISFIT);

	assert_int_equal(decide(set, READ_FROM_FILE).status, KMODMAP_STATUS_WRONG_FILE);
	assert_int_equal(decide(set, READ_FROM_KALLSYMS).basis, KMODMAP_BASIS_COMPUTED);
}

TEST(a_sign_against_a_file_is_a_better_reason_than_the_lack_of_one_for_it)
{
	assert_string_equal(decide(FACT(UNVERIFIED) | FACT(MISFIT), READ_FROM_FILE).why, "misfit");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_needs_evidence_for_it),
		cmocka_unit_test(every_fact_against_a_file_outweighs_the_release),
		cmocka_unit_test(a_build_id_clears_the_file_but_not_its_base_or_time),
		cmocka_unit_test(a_wrong_file_costs_kallsyms_nothing),
		cmocka_unit_test(
			a_sign_against_a_file_is_a_better_reason_than_the_lack_of_one_for_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
