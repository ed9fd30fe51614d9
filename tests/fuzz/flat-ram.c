// SPDX-License-Identifier: LGPL-2.1-or-later
#include "flat-ram.h"

#include <elf.h>

/* Two page tables map every GiB of addresses to the first GiB of memory, and follow that. */
#define GIB ((uint64_t)1 << 30)
#define TOP_TABLE GIB
#define NEXT_TABLE (GIB + SMALLEST_PAGE)
#define PRESENT 0x1
#define HUGE_PAGE 0x80

/* Reads wrap around, so that few pointers lead nowhere. */
static int read_flat(struct ram *ram, uint64_t address, void *to, size_t size, struct error *error)
{
	const struct flat_ram *flat = (const struct flat_ram *)ram;

	if (address >= TOP_TABLE) {
		uint64_t entry = htole64((address == TOP_TABLE ? NEXT_TABLE : HUGE_PAGE) | PRESENT);

		for (size_t done = 0; done < size; done += sizeof(entry))
			memcpy((uint8_t *)to + done, &entry, sizeof(entry));
		return 0;
	}
	if (size > 4 * flat->size + SMALLEST_PAGE)
		return fail(error, EFAULT, "not there");
	for (size_t done = 0, length; done < size; done += length) {
		size_t at = (size_t)((address + done - flat->address) % GIB % flat->size);

		length = MIN(size - done, flat->size - at);
		memcpy((uint8_t *)to + done, flat->data + at, length);
	}
	return 0;
}

void flat_ram_init(struct flat_ram *flat, const uint8_t *data, size_t size)
{
	static const struct ram_ops ops = { .read = read_flat };
	struct cursor start = cursor_over(data, size, false);

	*flat = (struct flat_ram){
		.ram = { .ops = &ops, .ranges = { .items = &flat->range, .count = 1 } },
		.form = { .machine = EM_X86_64,
			  .page_bits = 12,
			  .address_bits = 48,
			  .root = TOP_TABLE },
		.range.end = NEXT_TABLE + SMALLEST_PAGE,
		.data = data,
		.size = size,
		.address = cursor_u64(&start),
	};
}
