// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/ram.h"

#include <inttypes.h>
#include <string.h>

#include "formats/memory/memory-limits.h"

#define DMA32_END ((uint64_t)4 << 30)
#define TRIES_WITHOUT_PAUSE 3

void ram_free(struct ram *ram)
{
	if (!ram)
		return;
	free(ram->ranges.items);
	free(ram->vmcoreinfo);
	free(ram->saved_cpus.items);
	ram->ops->free(ram);
}

/* A guest's page tables can point anywhere, and to read a device's registers may change them. */
static bool is_ram(const struct ram *ram, uint64_t address, size_t size)
{
	size_t next = array_upper_bound(&ram->ranges, start, address);

	if (!next || address + size < address)
		return false;

	uint64_t end = ram->ranges.items[next - 1].end;

	while (end < address + size && next < ram->ranges.count &&
	       ram->ranges.items[next].start == end)
		end = ram->ranges.items[next++].end;
	return address + size <= end;
}

int ram_read(struct ram *ram, uint64_t address, void *to, size_t size, struct error *error)
{
	if (is_ram(ram, address, size))
		return ram->ops->read(ram, address, to, size, error);
	return fail(error, EFAULT, "physical address %#" PRIx64 " is not in %s", address,
		    ram->ops->pause ? "the guest's RAM" : "the dump");
}

/* A pause is the last resort, as a gdb that is attached would take it for an interrupt. */
int ram_read_settled(struct ram *ram, ram_attempt *attempt, void *data, struct error *error)
{
	int err = -EAGAIN;

	if (!ram->ops->pause)
		return attempt(ram, data, true, error);
	for (int i = 0; err == -EAGAIN && i < TRIES_WITHOUT_PAUSE; i++)
		err = attempt(ram, data, false, error);
	if (err != -EAGAIN)
		return err;

	struct error cause;

	err = ram->ops->pause(ram, error);
	err = err ?: attempt(ram, data, true, error);

	int resumed = ram->ops->resume(ram, &cause);

	return resumed ? fail(error, -resumed, "%s", cause.message) : err;
}

int ram_name_failure(const struct ram *ram, const char *path, int err, struct error *error)
{
	return fail(error, -err, "%s: %s%s", path,
		    ram->is_incomplete ? INCOMPLETE_DUMP ". In the part that is there, " : "",
		    error_message(error, err));
}

int ram_read_cpus(struct ram *ram, cpu_states *cpus, struct error *error)
{
	if (ram->ops->read_cpus)
		return ram->ops->read_cpus(ram, cpus, error);
	array_for_each(cpu, &ram->saved_cpus)
		if (array_push(cpus, *cpu))
			return -ENOMEM;
	return 0;
}

/* Takes a piece off one end of a range. */
static struct ram_range cut_piece(struct ram_range *range, bool from_end)
{
	struct ram_range piece = *range;

	if (range->end - range->start <= RAM_PIECE_SIZE) {
		range->start = range->end;
	} else if (from_end) {
		piece.start = range->end = round_up(range->end - RAM_PIECE_SIZE, SMALLEST_PAGE);
		piece.file_offset += piece.start - range->start;
	} else {
		range->start += RAM_PIECE_SIZE - range->start % SMALLEST_PAGE;
		range->file_offset += range->start - piece.start;
		piece.end = range->start;
	}
	return piece;
}

/*
 * The kernel allocates VMCOREINFO early, when the free pages that it takes first lie near an end
 * of a zone. So the search works inwards from the ends of each range, and from 4 GiB.
 */
int ram_search(struct ram *ram, const struct ram_visitor *visitor, struct error *error)
{
	SCOPED(array_release) ARRAY(struct ram_range) zones = {};

	if (!array_reserve(&zones, ram->ranges.count + 1))
		return -ENOMEM;
	array_for_each(range, &ram->ranges) {
		struct ram_range zone = *range;

		if (zone.start < DMA32_END && zone.end > DMA32_END) {
			zones.items[zones.count] = zone;
			zones.items[zones.count++].end = DMA32_END;
			zone.file_offset += DMA32_END - zone.start;
			zone.start = DMA32_END;
		}
		zones.items[zones.count++] = zone;
	}

	for (bool from_end = false; zones.count; from_end = !from_end) {
		size_t kept = 0;

		array_for_each(zone, &zones) {
			struct ram_range piece = cut_piece(zone, from_end);
			int result = ram->ops->search(ram, piece, visitor, error);

			if (result)
				return result;
			if (zone->start < zone->end)
				zones.items[kept++] = *zone;
		}
		zones.count = kept;
	}
	return 0;
}

int ram_refuse_architecture(const char *name, struct error *error)
{
	return fail(error, ENOTSUP, "only the memory of x86-64 and arm64 is read, and this is %s",
		    name);
}

int ram_add_range(struct ram *ram, struct ram_range range, struct error *error)
{
	if (ram->ranges.count == LIMIT_RAM_RANGES)
		return fail(error, EFBIG, "more than the limit of %zu ranges of memory",
			    LIMIT_RAM_RANGES);
	return range.start < range.end ? array_push(&ram->ranges, range) : 0;
}

static int compare_ranges(const void *a, const void *b)
{
	const struct ram_range *left = a;
	const struct ram_range *right = b;

	return COMPARE(left->start, right->start);
}

/* /proc/vmcore has the kernel image twice. */
void ram_sort_ranges(struct ram *ram)
{
	uint64_t covered = 0;
	size_t kept = 0;

	array_sort(&ram->ranges, compare_ranges);
	array_for_each(range, &ram->ranges) {
		if (range->end <= covered)
			continue;
		if (range->start < covered) {
			range->file_offset += covered - range->start;
			range->start = covered;
		}
		covered = range->end;
		ram->ranges.items[kept++] = *range;
	}
	ram->ranges.count = kept;
}

int ram_search_copy(const uint8_t *copy, size_t size, uint64_t address,
		    const struct ram_visitor *visitor)
{
	size_t length = strlen(VMCOREINFO_START);
	int result = 0;

	for (size_t at = (size_t)(-address % SMALLEST_PAGE); !result && at + length <= size;
	     at += SMALLEST_PAGE)
		if (memcmp(copy + at, VMCOREINFO_START, length) == 0)
			result = visitor->visit(visitor->data, address + at);
	return result;
}
