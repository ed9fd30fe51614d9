// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/scratch.h"

#include "operations/diagnose/code-maps.h"
#include "support/elf-writer.h"

#define OLD ((struct perf_version){ 6, 8 })
#define NEW ((struct perf_version){ 6, 9 })

/* A code section, and one function that fills it. */
static uint32_t add_code(struct elf_writer *writer, const char *section, const char *function)
{
	uint32_t index = elf_add_zeros(writer, section, ELF_CODE, 0x40, 16);

	elf_add_symbol(writer,
		       (struct object_symbol){ function, 0, 0x40, index, .type = STT_FUNC });
	return index;
}

static struct elf_writer *new_module(uint16_t machine)
{
	struct elf_writer *writer = elf_writer_new((struct elf_target){ .machine = machine });

	add_code(writer, ".text", "first");
	return writer;
}

static enum naming judge(const struct elf_writer *writer, struct perf_version version,
			 uint32_t section, uint64_t offset, uint64_t distance)
{
	AUTO(object_free) struct object *object = elf_write_object(writer);
	SCOPED(symbols_release) struct symbol_table table = {};
	SCOPED(perf_view_release) struct perf_view view = {};
	struct error error;

	assert_int_equal(symbols_read(object, &table, &error), 0);
	assert_int_equal(perf_view_init(&view, version, object, &table), 0);
	return perf_view_judge(&view, section, offset, distance);
}

TEST(versions_need_two_numbers)
{
	struct perf_version version;

	assert_true(perf_version_parse("6.12.rc3.g0123", &version));
	assert_int_equal(version.major, 6);
	assert_int_equal(version.minor, 12);
	assert_true(perf_version_parse("7.2+deb14", &version));
	assert_false(perf_version_parse("7", &version));
	assert_false(perf_version_parse("", &version));
	assert_false(perf_version_parse(NULL, &version));
}

TEST(the_next_section_joins_since_6_9)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_X86_64);
	uint32_t next = add_code(writer, ".noinstr.text", "second");

	assert_int_equal(judge(writer, OLD, 1, 8, 8), NAMED_RIGHTLY);
	assert_int_equal(judge(writer, OLD, next, 8, 0x48), LEFT_UNKNOWN);
	assert_int_equal(judge(writer, NEW, next, 8, 0x48), NAMED_RIGHTLY);
	assert_int_equal(judge(writer, (struct perf_version){ 7, 0 }, next, 8, 0x48),
			 NAMED_RIGHTLY);
}

TEST(parisc_joins_nothing)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_PARISC);
	uint32_t next = add_code(writer, ".text.unlikely", "second");

	assert_int_equal(judge(writer, NEW, next, 8, 0x48), LEFT_UNKNOWN);
}

TEST(data_in_between_ends_the_run)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_X86_64);

	elf_add_zeros(writer, ".rodata", ELF_RODATA, 0x40, 16);

	uint32_t next = add_code(writer, ".noinstr.text", "second");

	assert_int_equal(judge(writer, NEW, next, 8, 0x48), LEFT_UNKNOWN);
}

TEST(init_code_at_the_end_of_the_run_names_what_follows_text)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_X86_64);

	add_code(writer, ".init.text", "start");

	uint32_t next = add_code(writer, ".noinstr.text", "second");

	assert_int_equal(judge(writer, OLD, next, 8, 0x48), LEFT_UNKNOWN);
	assert_int_equal(judge(writer, NEW, next, 8, 0x48), MISNAMED);
}

TEST(a_shift_spoils_only_what_it_moves_out_of_its_function)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_AARCH64);
	uint32_t next = add_code(writer, ".text.unlikely", "second");

	assert_int_equal(judge(writer, NEW, 1, 0x2f, 0x3f), NAMED_RIGHTLY);
	assert_int_equal(judge(writer, NEW, 1, 0x30, 0x40), MISNAMED);
	assert_int_equal(judge(writer, NEW, next, 0x30, 0x80), LEFT_UNKNOWN);
}

TEST(a_last_label_reaches_past_its_section)
{
	AUTO(elf_writer_free) struct elf_writer *writer = new_module(EM_X86_64);
	uint32_t next = add_code(writer, ".noinstr.text", "second");

	elf_add_symbol(writer, (struct object_symbol){ "label", 0x20, .section = 1 });
	assert_int_equal(judge(writer, OLD, 1, 0x28, 0x28), NAMED_RIGHTLY);
	assert_int_equal(judge(writer, OLD, next, 8, 0x48), MISNAMED);
}

TEST(without_symbols_in_text_the_mapping_starts_at_the_start_of_the_file)
{
	AUTO(elf_writer_free)
	struct elf_writer *writer = elf_writer_new((struct elf_target){ .machine = EM_X86_64 });

	elf_add_zeros(writer, ".text", ELF_CODE, 0, 16);

	uint32_t only = add_code(writer, ".text.unlikely", "only");

	assert_int_equal(judge(writer, NEW, only, 8, 8), LEFT_UNKNOWN);
}

#define CODE(start_, size_, time)                                                   \
	{                                                                           \
		"code", .kind = LOAD_GENERATED, .start = (start_), .size = (size_), \
			.when.from = (time)                                         \
	}

static void maps_release(struct code_maps *maps)
{
	loads_release(&maps->mappings);
}

TEST(a_program_takes_the_mapping_around_it_away)
{
	struct load records[] = { CODE(0x1000, 0x1000, 1), CODE(0x1100, 0x100, 2),
				  CODE(0x1100, 0, 3) };
	SCOPED(maps_release) struct code_maps maps = {};

	assert_int_equal(code_maps_update(&maps, &(load_array){ records, 3, 3 }), 0);
	assert_int_equal(code_maps_judge(&maps, 0x1000, 0x1010, 2), NAMED_RIGHTLY);
	assert_int_equal(code_maps_judge(&maps, 0x1100, 0x1110, 2), MISNAMED);
	assert_int_equal(code_maps_judge(&maps, 0x1000, 0x1010, 3), LEFT_UNKNOWN);
}

TEST(a_program_inside_an_overlong_module_mapping_gets_none)
{
	struct load records[] = { { "m", .start = 0x1000, .size = 0x3000 },
				  CODE(0x3000, 0x100, 1),
				  CODE(0x4000, 0x100, 1) };
	SCOPED(maps_release) struct code_maps maps = {};

	assert_int_equal(code_maps_update(&maps, &(load_array){ records, 3, 3 }), 0);
	assert_int_equal(code_maps_judge(&maps, 0x3000, 0x3010, 1), LEFT_UNKNOWN);
	assert_int_equal(code_maps_judge(&maps, 0x4000, 0x4010, 1), NAMED_RIGHTLY);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(versions_need_two_numbers),
		cmocka_unit_test(the_next_section_joins_since_6_9),
		cmocka_unit_test(parisc_joins_nothing),
		cmocka_unit_test(data_in_between_ends_the_run),
		cmocka_unit_test(init_code_at_the_end_of_the_run_names_what_follows_text),
		cmocka_unit_test(a_shift_spoils_only_what_it_moves_out_of_its_function),
		cmocka_unit_test(a_last_label_reaches_past_its_section),
		cmocka_unit_test(
			without_symbols_in_text_the_mapping_starts_at_the_start_of_the_file),
		cmocka_unit_test(a_program_takes_the_mapping_around_it_away),
		cmocka_unit_test(a_program_inside_an_overlong_module_mapping_gets_none),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
