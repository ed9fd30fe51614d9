// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/boots/prescan.h"

#include <inttypes.h>
#include <unistd.h>

#include "support/scratch.h"

#define OOPS(release) \
	"WARNING: at f+0x4/0x8 [m]\nCPU: 1 PID: 7 Comm: sh Not tainted " release " #1\n"
#define PANIC(slide) "Kernel Offset: " slide " from 0xffffffff81000000\n"

static void describe(const struct segment *segment, struct buffer *out)
{
	buffer_printf(out, "%s%zu:", out->length ? "; " : "", segment->first_line);
	if (segment->release)
		buffer_printf(out, " %s", segment->release);
	if (segment->offset_line)
		buffer_printf(out, " +%" PRIx64, segment->offset.slide);
	array_for_each(frame, &segment->frames) {
		buffer_add_string(out, frame->first ? " ^" : " ");
		if (frame->symbol)
			buffer_add_string(out, frame->symbol);
		else
			buffer_printf(out, "%" PRIx64, frame->address);
	}
}

static void check(const char *text, bool takes_frames, const char *expected)
{
	SCOPED(prescan_release) struct prescan prescan = { .takes_frames = takes_frames };
	SCOPED(buffer_release) struct buffer out = {};
	string_array linked = {};
	int fd = open_bytes(text, strlen(text));

	assert_int_equal(lseek(fd, 3, SEEK_SET), 3);
	assert_int_equal(prescan_add_file(&prescan, fd, 0), 0);
	assert_int_equal(lseek(fd, 0, SEEK_CUR), 3);
	close(fd);

	array_for_each(segment, &prescan.segments)
		describe(segment, &out);
	assert_int_equal(linked_lists_gather(&prescan.linked_in, 1, SIZE_MAX, &linked), 0);
	array_for_each(name, &linked)
		buffer_printf(&out, " [%s]", *name);
	array_release(&linked);
	assert_string_equal(out.data, expected);
}

TEST(facts_hold_from_the_start_of_their_boot)
{
	check("text\n" OOPS("6.1.0") PANIC("0x200000") "more\n", false, "1: 6.1.0 +200000");
	check("text\nKernel Offset: disabled\n", false, "1: +0");
	check("text\nKernel Offset: 0x2000", false, "1:");
}

TEST(finds_where_a_boot_begins)
{
	check(OOPS("6.1.0") "Linux version 6.1.0 (a@b) #1\n" PANIC("0x200000"), false,
	      "1: 6.1.0; 3: 6.1.0 +200000");
	check("[ 90.1] a\n[ 89.9] b\n[  3.0] c\n" PANIC("0x200000"), false, "1:; 3: +200000");
	check("[ 90.1] a\n[  3.0] " PANIC("0x200000"), false, "1: +200000");
	check(OOPS("6.1.0") " g+0x4/0x8\n" OOPS("6.2.0"), false, "1: 6.1.0; 4: 6.2.0");
	check(PANIC("0x200000") "end\n" OOPS("6.1.0"), false, "1: +200000; 3: 6.1.0");
	check(PANIC("0x200000") PANIC("0x200000") "a\n" PANIC("0x400000"), false,
	      "1: +200000; 2: +400000");
}

TEST(journalctl_marks_where_a_boot_begins)
{
	check("a\n-- Reboot --\nb\n> -- Boot 5f0c2a7d9b3e4c18a6d1e0f2b4c69788 --\n-- No entries --\n",
	      false, "1:; 2:; 4:");
}

TEST(the_parts_of_a_pstore_dump_are_one_boot)
{
	check("Panic#2 Part1\n[ 90.0] " PANIC("0x200000") "Panic#2 Part2\n[ 80.0] " OOPS(
		      "6.1.0") "Panic#2 Part3\n[ 0.0] Linux version 6.1.0 (a@b) #1\n[ 9.0] a\n"
			       "Panic#2 Part1\n[ 95.0] b\n[ 1.0] c\n",
	      false, "1: 6.1.0 +200000; 9:; 11:");
}

TEST(collects_the_linked_modules)
{
	check("[ 1.0] Modules linked in: a(OE+) 9p\n[ 1.0]  b-c a [last unloaded: d(O)]\n"
	      "[ 1.0] CR2: 0\n[ 1.0]  e\n",
	      true, "1: [a] [9p] [b_c] [d]");
}

TEST(collects_the_frames_that_an_unwinder_vouches_for)
{
	check("RIP: 0010:0xbf000001\nlr : 0xbf000002\nCall Trace:\n 0xbf000003\n ? 0xbf000004\n"
	      " f+0x4/0x8\n [<bf000005>]\nBUG: KASAN: a in 0xbf000006\n",
	      true, "1: ^bf000001 ^bf000003 f bf000005");
	check("Function entered at [<bf000001>] from [<bf000002>]\n"
	      "Function entered at [<bf000002>] from [<bf000003>]\n",
	      true, "1: ^bf000002 bf000003");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(facts_hold_from_the_start_of_their_boot),
		cmocka_unit_test(finds_where_a_boot_begins),
		cmocka_unit_test(journalctl_marks_where_a_boot_begins),
		cmocka_unit_test(the_parts_of_a_pstore_dump_are_one_boot),
		cmocka_unit_test(collects_the_linked_modules),
		cmocka_unit_test(collects_the_frames_that_an_unwinder_vouches_for),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
