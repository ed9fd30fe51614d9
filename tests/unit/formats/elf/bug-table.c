// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/elf/bug-table.h"

#include "support/elf-writer.h"
#include "support/scratch.h"

#define TEXT 1
#define STRINGS 2

/* One entry, for .text+0x24 and line 0x155 of drivers/rx.c. */
struct shape {
	struct elf_target target;
	uint32_t type;
	uint8_t entry[24];
	uint8_t strings_at[2]; /* the fields that point at strings; 0 for none */
};

static const struct shape shapes[] = {
	{ { .machine = EM_X86_64 }, R_X86_64_PC32, { [8] = 0x55, 0x01 }, { 4 } },
	/* With a format string before the file. */
	{ { .machine = EM_X86_64 }, R_X86_64_PC32, { [12] = 0x55, 0x01 }, { 4, 8 } },
	{ { EM_PPC64, .big_endian = true }, R_PPC64_ADDR64, { [16] = 0x01, 0x55 }, { 8 } },
	{ { EM_ARM, true, .uses_rel = true }, R_ARM_ABS32, { 0x24, [8] = 0x55, 0x01 }, { 4 } },
};

static struct object *module_with(const struct shape *shape)
{
	static const char path[] = "drivers/rx.c";
	AUTO(elf_writer_free) struct elf_writer *writer = elf_writer_new(shape->target);

	elf_add_zeros(writer, ".text", ELF_CODE, 0x40, 4);
	elf_add_section(writer,
			(struct elf_section){ ".rodata", ELF_RODATA, sizeof(path), .data = path });
	elf_add_symbol(writer, (struct object_symbol){ .name = "f", .section = TEXT });
	elf_add_symbol(writer, (struct object_symbol){ .name = "s", .section = STRINGS });

	uint32_t table = elf_add_section(writer, (struct elf_section){ "__bug_table", ELF_DATA,
								       sizeof(shape->entry),
								       .data = shape->entry });

	elf_add_relocation(writer, table, (struct object_relocation){ 0, 0x24, shape->type, TEXT });
	for (size_t i = 0; i < ARRAY_SIZE(shape->strings_at) && shape->strings_at[i]; i++)
		elf_add_relocation(writer, table,
				   (struct object_relocation){ shape->strings_at[i], 0, shape->type,
							       STRINGS });
	return elf_write_object(writer);
}

TEST(reads_each_shape_of_entry)
{
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		AUTO(object_free) struct object *object = module_with(&shapes[i]);
		SCOPED(array_release) bug_array bugs = {};
		struct error error;

		assert_int_equal(bug_table_read(object, &bugs, &error), 0);
		assert_int_equal(bugs.count, 1);
		array_for_each(bug, &bugs) {
			assert_int_equal(bug->section, TEXT);
			assert_int_equal(bug->offset, 0x24);
			assert_true(bug_entry_fits(object, bug, "rx.c", 0x155));
			assert_false(bug_entry_fits(object, bug, "rx.c", 0x156));
			assert_false(bug_entry_fits(object, bug, "tx.c", 0x155));
		}
	}
}

TEST(an_entry_with_no_line_fits_any)
{
	AUTO(object_free)
	struct object *object =
		module_with(&(struct shape){ { .machine = EM_X86_64 }, .type = R_X86_64_PC32 });
	SCOPED(array_release) bug_array bugs = {};
	struct error error;

	assert_int_equal(bug_table_read(object, &bugs, &error), 0);
	assert_int_equal(bugs.count, 1);
	array_for_each(bug, &bugs)
		assert_true(bug_entry_fits(object, bug, "tx.c", 7));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_each_shape_of_entry),
		cmocka_unit_test(an_entry_with_no_line_fits_any),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
