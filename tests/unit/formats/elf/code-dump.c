// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/elf/code-dump.h"

#include "support/elf-writer.h"
#include "support/scratch.h"

#define TEXT 1
#define TEXT_SIZE 0x80
#define PC 0x40

/* Byte N of its code is N, but for @placeholders at 0x30. Symbol 1 is the start of the code. */
static struct elf_writer *new_module(uint16_t machine, const char *placeholders)
{
	struct elf_writer *writer = elf_writer_new((struct elf_target){ .machine = machine });
	uint8_t code[TEXT_SIZE];

	for (size_t i = 0; i < TEXT_SIZE; i++)
		code[i] = (uint8_t)i;
	for (size_t i = 0; placeholders[i]; i++)
		code[0x30 + i] = (uint8_t)placeholders[i];
	elf_add_section(writer, (struct elf_section){ ".text", ELF_CODE, TEXT_SIZE, .data = code });
	elf_add_symbol(writer, (struct object_symbol){ .name = "f", .section = TEXT });
	return writer;
}

/* For the line that a kernel prints at @pc, if @count bytes from 0x30 on are not the file's. */
static bool differs_at(const struct elf_writer *writer, uint64_t pc, size_t count)
{
	AUTO(object_free) struct object *object = elf_write_object(writer);
	SCOPED(loaded_code_release) struct loaded_code code = {};
	bool is_arm64 = object->machine == EM_AARCH64;
	struct code_dump dump = { .size = is_arm64 ? 20 : 64, .before = is_arm64 ? 16 : 42 };
	struct error error;

	for (size_t i = 0; i < dump.size; i++) {
		uint64_t at = pc - dump.before + i;

		dump.bytes[i] = at >= TEXT_SIZE || at - 0x30 < count ? 0xff : (uint8_t)at;
	}
	assert_int_equal(loaded_code_read(object, TEXT, &code, &error), 0);
	return loaded_code_differs(&code, pc, &dump);
}

TEST(it_takes_a_third_of_the_line)
{
	AUTO(elf_writer_free) struct elf_writer *x86 = new_module(EM_X86_64, "");
	AUTO(elf_writer_free) struct elf_writer *arm64 = new_module(EM_AARCH64, "");
	AUTO(elf_writer_free) struct elf_writer *other = new_module(EM_RISCV, "");

	assert_false(differs_at(x86, PC, 21));
	assert_true(differs_at(x86, PC, 22));
	assert_false(differs_at(arm64, PC, 4));
	assert_true(differs_at(arm64, PC, 5));
	assert_false(differs_at(other, PC, 64));
}

TEST(what_lies_outside_the_section_does_not_count)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_X86_64, "");

	assert_false(differs_at(writer, 0, 0));
	assert_false(differs_at(writer, TEXT_SIZE + 20, 0));
}

TEST(relocated_fields_do_not_count)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_X86_64, "");

	for (uint64_t at = 0x30; at < 0x48; at += 8)
		elf_add_relocation(writer, TEXT,
				   (struct object_relocation){ at, 0, R_X86_64_64, 1 });
	assert_false(differs_at(writer, PC, 24 + 14));
}

TEST(placeholders_do_not_count)
{
	/* nop; nop; paciasp */
	AUTO(elf_writer_free)
	struct elf_writer *writer = new_module(EM_AARCH64,
					       "\x1f\x20\x03\xd5\x1f\x20\x03\xd5\x3f\x23\x03\xd5");

	assert_false(differs_at(writer, PC, 16));
	assert_true(differs_at(writer, PC, 20));
}

TEST(alternatives_do_not_count)
{
	/* The sizes of struct alt_instr on x86 over time, and where each has its length. */
	static const size_t shapes[][2] = { { 13, 10 }, { 12, 10 }, { 14, 12 } };

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_X86_64, "");
		size_t size = shapes[i][0];
		uint8_t entries[28] = {};

		entries[size + shapes[i][1]] = 30;

		uint32_t table = elf_add_section(writer, (struct elf_section){ ".altinstructions",
									       ELF_RODATA, 2 * size,
									       .data = entries });

		for (size_t at = 0; at < 2 * size; at += size)
			elf_add_relocation(writer, table,
					   (struct object_relocation){ at, 0x30, R_X86_64_PC32,
								       1 });
		assert_false(differs_at(writer, PC, 30));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_takes_a_third_of_the_line),
		cmocka_unit_test(what_lies_outside_the_section_does_not_count),
		cmocka_unit_test(relocated_fields_do_not_count),
		cmocka_unit_test(placeholders_do_not_count),
		cmocka_unit_test(alternatives_do_not_count),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
