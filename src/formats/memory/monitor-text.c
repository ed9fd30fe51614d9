// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/monitor-text.h"

#include <endian.h>

#include "base/text.h"
#include "formats/memory/memory-limits.h"

/* What KVM or TCG can give a guest. */
#define PHYSICAL_LIMIT ((uint64_t)1 << 52)

static const char *next_line(const char *text)
{
	const char *end = strchr(text, '\n');

	return end ? end + 1 : NULL;
}

/* A line such as "  0000000040000000-000000005fffffff (prio 0, ram): mach-virt.ram". */
static bool parse_ram_line(const char *at, struct ram_range *range)
{
	uint64_t last;

	at += strspn(at, " ");
	if (!scan_hex(&at, &range->start) || !scan_literal(&at, "-") || !scan_hex(&at, &last) ||
	    !scan_literal(&at, " (prio "))
		return false;
	at += strspn(at, "-0123456789");
	range->end = last + 1;
	return starts_with(at, ", ram)") && last < PHYSICAL_LIMIT &&
	       (range->start | range->end) % SMALLEST_PAGE == 0;
}

int monitor_parse_ranges(const char *text, struct ram *ram, struct error *error)
{
	int err = 0;

	for (const char *line = strstr(text, " AS \"memory\",");
	     !err && line && !starts_with(line, "FlatView"); line = next_line(line)) {
		struct ram_range range = {};

		if (parse_ram_line(line, &range))
			err = ram_add_range(ram, range, error);
	}
	ram_sort_ranges(ram);
	if (!err && !ram->ranges.count)
		return fail(error, ENODATA, "QEMU's \"info mtree -f\" shows no RAM");
	return err;
}

static void parse_register(const char *word, struct cpu_state *cpu)
{
	uint64_t value;

	/* R15 is the program counter of AArch32. On x86-64, RIP comes after it. */
	if (scan_literal(&word, "RIP=") || scan_literal(&word, "EIP=") ||
	    scan_literal(&word, "PC=") || scan_literal(&word, "R15="))
		scan_hex(&word, &cpu->pc);
	else if (scan_literal(&word, "CR3="))
		scan_hex(&word, &cpu->cr3);
	else if (scan_literal(&word, "CPL="))
		cpu->in_user_mode = *word == '3';
	else if (scan_literal(&word, "PSTATE=") && scan_hex(&word, &value))
		cpu->in_user_mode = (value & 0xc) == 0;
	else if (scan_literal(&word, "PSR=")) /* only processes run in AArch32 */
		cpu->in_user_mode = true;
}

int monitor_parse_cpus(const char *text, cpu_states *cpus)
{
	while (*(text += strspn(text, " \r\n")) && cpus->count < LIMIT_CPUS) {
		struct cpu_state next = { .number = (uint32_t)cpus->count };

		if (starts_with(text, "CPU#") && array_push(cpus, next))
			return -ENOMEM;
		if (cpus->count)
			parse_register(text, &cpus->items[cpus->count - 1]);
		text += strcspn(text, " \r\n");
	}
	return 0;
}

/* Each line is "ADDRESS: 0xWORD 0xWORD". */
bool monitor_parse_words(const char *text, uint8_t *to, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint64_t word;

		text = strstr(text, " 0x");
		if (!text || !scan_literal(&text, " ") || !scan_hex(&text, &word))
			return false;
		word = htole64(word);
		memcpy(to + i * sizeof(word), &word, sizeof(word));
	}
	return true;
}
