// SPDX-License-Identifier: LGPL-2.1-or-later
/* How many listed sizes it takes to settle a trait. */
#include "support/layout-subject.h"

/*
 * ThinLTO gives each function a section. Here are 200 of 0x84 bytes with an ADRP at 0x38, which the
 * workaround for erratum 843419 aligns to 128. They follow a PLT of 12 bytes. Their symbols take
 * 26 + 200 * 27 bytes, which is two pages.
 */
#define FUNCTIONS 200
#define MODINFO 1
#define PLT 2
#define LAST (PLT + FUNCTIONS)
#define LAST_WITHOUT (12 + 199 * 0x84)
#define LAST_WITH (128 + 199 * 0x100)
#define SIZE_WITHOUT (0x7000 + 0x2000)
#define SIZE_WITH (0xd000 + 0x2000)

/* The sizes of a set of modules, by what they say about the workaround. */
struct sizes {
	size_t with;
	size_t without;
	size_t either; /* it makes no difference to them */
	size_t neither;
};

static struct subject stripped_thin_lto(void)
{
	struct subject s = subject_new(ARM64, "6.12.0");

	add_code(&s, ".plt", 1, 1);
	for (int i = 0; i < FUNCTIONS; i++)
		add_definition(&s, add_code(&s, ".text.f", 0x84, 4));
	for (uint32_t i = 0; i < FUNCTIONS; i++)
		relocate_at(&s, LAST - i, 0x38, R_AARCH64_ADR_PREL_PG_HI21, 1);
	return s;
}

static struct subject thin_lto(void)
{
	struct subject s = stripped_thin_lto();

	elf_add_symbol(s.writer, (struct object_symbol){ .name = "__UNIQUE_ID_vermagic",
							 .section = MODINFO,
							 .type = STT_OBJECT });
	return s;
}

static size_t add_requests(struct layout_request *requests, struct subject *s, uint64_t size,
			   size_t count)
{
	for (size_t i = 0; i < count; i++) {
		requests[i] = request_of(s);
		requests[i].listed_size = size;
		requests[i].base = 0;
	}
	return count;
}

/* Lays @s out after pooling the sizes, in an order and then in the reverse one. */
static void pool(struct subject *s, struct sizes sizes)
{
	SUBJECT small = subject_new(ARM64, "6.12.0");
	struct layout_request requests[64];
	struct layout_request reversed[64];
	size_t count = 0;

	add_code(&small, ".text", 4, 4);
	count += add_requests(requests + count, s, SIZE_WITH, sizes.with);
	count += add_requests(requests + count, s, SIZE_WITHOUT, sizes.without);
	count += add_requests(requests + count, &small, 0x2000, sizes.either);
	count += add_requests(requests + count, &small, 0x77000, sizes.neither);
	for (size_t i = 0; i < count; i++)
		reversed[i] = requests[count - 1 - i];

	assert_int_equal(loader_pool(s->loader, reversed, count), 0);
	lay_out(s);

	struct placement other_way = *placed(s, LAST);

	assert_int_equal(loader_pool(s->loader, requests, count), 0);
	lay_out(s);
	assert_int_equal(placed(s, LAST)->address, other_way.address);
	assert_int_equal(placed(s, LAST)->basis, other_way.basis);
}

TEST(three_sizes_settle_a_trait)
{
	SUBJECT s = thin_lto();

	pool(&s, (struct sizes){ .with = 3 });
	assert_at(&s, LAST, LAST_WITH, COMPUTED);
	assert_contains(traits_of(&s), "erratum-843419=yes (listed sizes)");
	pool(&s, (struct sizes){ .without = 3 });
	assert_at(&s, LAST, LAST_WITHOUT, COMPUTED);
}

TEST(fewer_only_show_what_to_assume)
{
	SUBJECT s = thin_lto();

	pool(&s, (struct sizes){});
	assert_at(&s, LAST, LAST_WITHOUT, ASSUMED);
	pool(&s, (struct sizes){ .with = 2 });
	assert_at(&s, LAST, LAST_WITH, ASSUMED);
}

TEST(two_sizes_are_enough_in_a_large_and_sound_set)
{
	SUBJECT s = thin_lto();

	pool(&s, (struct sizes){ .with = 2, .either = 22 });
	assert_at(&s, LAST, LAST_WITH, COMPUTED);
	pool(&s, (struct sizes){ .with = 2, .either = 21 });
	assert_at(&s, LAST, LAST_WITH, ASSUMED);
	pool(&s, (struct sizes){ .with = 2, .either = 60, .neither = 1 });
	assert_at(&s, LAST, LAST_WITH, ASSUMED);
	pool(&s, (struct sizes){ .with = 1, .either = 60 });
	assert_at(&s, LAST, LAST_WITH, ASSUMED);
}

TEST(but_not_those_of_stripped_files)
{
	SUBJECT s = stripped_thin_lto();

	pool(&s, (struct sizes){ .with = 2, .either = 40 });
	assert_at(&s, LAST, LAST_WITH, ASSUMED);
	pool(&s, (struct sizes){ .with = 3, .either = 40 });
	assert_at(&s, LAST, LAST_WITH, COMPUTED);
}

TEST(one_bad_file_does_not_cost_the_others)
{
	SUBJECT s = thin_lto();

	pool(&s, (struct sizes){ .with = 7, .without = 1 });
	assert_at(&s, LAST, LAST_WITH, COMPUTED);
	pool(&s, (struct sizes){ .with = 7, .neither = 1 });
	assert_at(&s, LAST, LAST_WITH, COMPUTED);
}

TEST(sizes_that_disagree_settle_nothing)
{
	SUBJECT s = thin_lto();

	pool(&s, (struct sizes){ .with = 2, .without = 1, .either = 60 });
	assert_at(&s, LAST, LAST_WITHOUT, ASSUMED);
}

TEST(nor_does_a_set_with_many_bad_files)
{
	SUBJECT s = thin_lto();

	pool(&s, (struct sizes){ .with = 20, .neither = 3 });
	assert_at(&s, LAST, LAST_WITH, ASSUMED);
}

TEST(sizes_never_overrule_other_evidence)
{
	SUBJECT s = thin_lto();

	given(&s, .config = "# CONFIG_ARM64_ERRATUM_843419 is not set");
	s.listed_size = SIZE_WITH;
	pool(&s, (struct sizes){ .with = 20 });
	assert_at(&s, LAST, LAST_WITHOUT, COMPUTED);
	assert_true(s.layout.size_differs);
	assert_true(s.layout.size_disputes_traits);

	s.listed_size = 0x77000;
	lay_out(&s);
	assert_true(s.layout.size_differs);
	assert_false(s.layout.size_disputes_traits);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(three_sizes_settle_a_trait),
		cmocka_unit_test(fewer_only_show_what_to_assume),
		cmocka_unit_test(two_sizes_are_enough_in_a_large_and_sound_set),
		cmocka_unit_test(but_not_those_of_stripped_files),
		cmocka_unit_test(one_bad_file_does_not_cost_the_others),
		cmocka_unit_test(sizes_that_disagree_settle_nothing),
		cmocka_unit_test(nor_does_a_set_with_many_bad_files),
		cmocka_unit_test(sizes_never_overrule_other_evidence),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
