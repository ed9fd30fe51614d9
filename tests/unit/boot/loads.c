// SPDX-License-Identifier: LGPL-2.1-or-later
/* The table of loads, against a search of a plain list. */
#include "support/scratch.h"

#include "boot/loads.h"

#define COUNT 400
#define LAST_TIME 50

static uint64_t next_random(uint64_t *seed, uint64_t limit)
{
	*seed = *seed * 6364136223846793005 + 1442695040888963407;
	return (*seed >> 33) % limit;
}

/* Of the code at an address and a time, that which starts highest. */
static uint64_t expected_start(const struct load *all, uint64_t address, uint64_t at)
{
	uint64_t best = 0;

	for (size_t i = 0; i < COUNT; i++) {
		bool is_replaced = false;

		for (size_t later = i + 1; later < COUNT; later++)
			is_replaced |= all[later].start == all[i].start &&
				       all[later].when.from <= at;
		if (!is_replaced && all[i].when.from <= at && address - all[i].start < all[i].size)
			best = MAX(best, all[i].start);
	}
	return best;
}

TEST(code_that_comes_and_goes_is_found_at_its_own_time)
{
	SCOPED(loads_release) struct loads loads = {};
	struct load all[COUNT];
	uint64_t seed = 1;

	for (size_t i = 0; i < COUNT; i++) {
		all[i] = (struct load){ "code", .kind = LOAD_GENERATED };
		all[i].start = 0x1000 + 16 * next_random(&seed, 64);
		all[i].size = 24 * next_random(&seed, 6);
		all[i].when.from = i * LAST_TIME / COUNT;
		assert_int_equal(loads_end(&loads, LOAD_GENERATED, all[i].start, all[i].when.from),
				 0);
		if (all[i].size)
			assert_int_equal(loads_insert(&loads, &all[i]), 0);
	}
	for (int round = 0; round < 300; round++) {
		struct load_search search = { &loads, LOAD_GENERATED,
					      .address = 0xff0 + next_random(&seed, 0x480) };

		search.at = next_random(&seed, LAST_TIME);

		const struct load *found = loads_next(&search);

		assert_int_equal(found ? found->start : 0,
				 expected_start(all, search.address, search.at));
	}
}

TEST(nothing_changes_between_two_records)
{
	SCOPED(loads_release) struct loads loads = {};

	assert_int_equal(
		loads_insert(&loads, &(struct load){ "a", .start = 0x1000, .when.from = 10 }), 0);
	assert_int_equal(loads_end(&loads, LOAD_MODULE, 0x1000, 20), 0);
	assert_int_equal(loads_steady_around(&loads, 9).until, 10);
	assert_int_equal(loads_steady_around(&loads, 10).from, 10);
	assert_int_equal(loads_steady_around(&loads, 19).until, 20);
	assert_int_equal(loads_steady_around(&loads, 20).until, FOREVER);
	assert_null(loads_below(&loads, 0x1000, 20));
	assert_non_null(loads_below(&loads, 0x1000, ANY_TIME));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(code_that_comes_and_goes_is_found_at_its_own_time),
		cmocka_unit_test(nothing_changes_between_two_records),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
