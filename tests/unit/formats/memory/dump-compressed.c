// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/ram.h"
#include "memory/fake-kernel.h"
#include "support/scratch.h"

#define PAGES 201

static bool is_unused(uint64_t page)
{
	return page % 3 == 1;
}

/* The library's cache goes wrong only when failures mix with pages that are read again. */
static void check_any_order(char *option, const char *cause)
{
	char *options[] = { option, NULL };
	struct fake_machine machine = { .options = options, .page_bits = 12, .ram_start = 1 << 20 };
	SCOPED(buffer_release) struct buffer file = {};
	AUTO(ram_free) struct ram *ram = NULL;
	unsigned int seed = 1;
	struct error error;

	for (uint64_t page = 0; page < PAGES; page++) {
		void *bytes = fake_at(&machine, machine.vmcoreinfo = fake_new_page(&machine));

		if (is_unused(page))
			memcpy(bytes, FAKE_UNUSED_PAGE, sizeof(FAKE_UNUSED_PAGE));
		else
			memcpy(bytes, &page, sizeof(page));
	}
	fake_write_kdump(&machine, &file);
	buffer_release(&machine.ram);
	put_bytes("dump", file.data, file.length);
	assert_int_equal(ram_open_dump("dump", &ram, &error), 0);

	for (int i = 0; i < 20000; i++) {
		uint64_t page = (uint64_t)rand_r(&seed) % (i % 2 ? PAGES : 30);
		uint64_t value;
		int err = ram_read(ram, (256 + page) << 12, &value, sizeof(value), &error);

		assert_int_equal(err, is_unused(page) ? -EFAULT : 0);
		if (err)
			assert_contains(error.message, cause);
		else
			assert_int_equal(value, page);
	}
}

TEST(filtered_pages_cost_no_others)
{
	check_any_order((char[]){ "filtered" }, "was left out of the dump");
}

TEST(damaged_pages_cost_no_others)
{
	check_any_order((char[]){ "damaged" }, "cannot read the page at");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(filtered_pages_cost_no_others),
		scratch_test(damaged_pages_cost_no_others),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
