// SPDX-License-Identifier: LGPL-2.1-or-later
/* A dump in makedumpfile's compressed format, whose pages libkdumpfile unpacks. */
#include <inttypes.h>
#include <libkdumpfile/kdumpfile.h>

#include "formats/memory/dump-formats.h"
#include "formats/memory/kdump-header.h"

#define LARGEST_GAP ((uint64_t)16 << 20)

/* The library searches its cache linearly, and we read few pages twice. */
#define CACHED_PAGES 16

struct compressed_dump {
	struct ram ram;
	int fd;
	struct kdump_header header;
	kdump_ctx_t *context;
	kdump_bmp_t *present; /* a bit for each block; the context owns it */
};

static struct compressed_dump *dump_of(struct ram *ram)
{
	return (struct compressed_dump *)ram;
}

static const char *last_error(const struct compressed_dump *dump)
{
	return kdump_get_err(dump->context) ?: "unknown error";
}

static bool has_block(const struct compressed_dump *dump, kdump_addr_t block)
{
	kdump_addr_t absent = block;

	return !kdump_bmp_find_clear(dump->present, &absent) && absent != block;
}

/* The library makes a new cache only when the size changes. */
static int renew_cache(const struct compressed_dump *dump)
{
	if (kdump_set_number_attr(dump->context, "cache.size", CACHED_PAGES + 1) ||
	    kdump_set_number_attr(dump->context, "cache.size", CACHED_PAGES))
		return -ENOMEM;
	return 0;
}

/*
 * After a read that failed, the library's cache can hand out a null buffer. So it is never asked
 * for a page that was filtered out, and a damaged page costs the cache.
 */
static int read_compressed(struct ram *ram, uint64_t address, void *to, size_t size,
			   struct error *error)
{
	const struct compressed_dump *dump = dump_of(ram);
	uint64_t block_size = dump->header.block_size;

	for (uint64_t block = address / block_size; block * block_size < address + size; block++)
		if (!has_block(dump, block))
			return fail(error, EFAULT,
				    "the page at %#" PRIx64 " was left out of the dump",
				    block * block_size);

	kdump_status status = kdump_read(dump->context, KDUMP_MACHPHYSADDR, address, to, &size);

	if (status == KDUMP_OK)
		return 0;
	error_set(error, "cannot read the page at %#" PRIx64 ": %s", address + size,
		  last_error(dump));
	return renew_cache(dump) ?: status == KDUMP_ERR_SYSTEM ? -EIO : -EFAULT;
}

static int search_compressed(struct ram *ram, struct ram_range piece,
			     const struct ram_visitor *visitor, struct error *error)
{
	uint8_t start[sizeof(VMCOREINFO_START)];
	int result = 0;

	for (uint64_t page = piece.start; !result && page < piece.end; page += SMALLEST_PAGE) {
		int err = read_compressed(ram, page, start, sizeof(start), error);

		if (err != -EFAULT)
			result = err ?: ram_search_copy(start, sizeof(start), page, visitor);
	}
	return result;
}

static void free_compressed(struct ram *ram)
{
	struct compressed_dump *dump = dump_of(ram);

	if (dump->context)
		kdump_free(dump->context);
	close(dump->fd);
	free(dump);
}

static const struct ram_ops compressed_ops = {
	.read = read_compressed,
	.search = search_compressed,
	.free = free_compressed,
};

/* Finds the next run of blocks that the bitmap lists, from *@end on. */
static bool next_run(const struct compressed_dump *dump, kdump_addr_t *start, kdump_addr_t *end)
{
	*start = *end;
	if (kdump_bmp_find_set(dump->present, start))
		return false;
	*end = *start;
	return !kdump_bmp_find_clear(dump->present, end) && *end > *start;
}

/* A filtered dump has millions of runs of pages. Those that lie close together make one range. */
static int add_pages(struct ram *ram, uint64_t start, uint64_t end, struct error *error)
{
	struct ram_range *last = ram->ranges.count ? &ram->ranges.items[ram->ranges.count - 1] :
						     NULL;

	if (!last || start - last->end > LARGEST_GAP)
		return ram_add_range(ram, (struct ram_range){ start, end, 0 }, error);
	last->end = end;
	return 0;
}

/* The ranges end where the file does. */
static int read_ranges(struct compressed_dump *dump, struct error *error)
{
	uint64_t block_size = dump->header.block_size;
	uint64_t listed = 0;
	uint64_t left;

	for (kdump_addr_t start, end = 0; next_run(dump, &start, &end);)
		listed += end - start;

	int err = kdump_count_written(dump->fd, &dump->header, listed, &left, error);

	dump->ram.is_incomplete |= left < listed;
	for (kdump_addr_t start, end = 0; !err && left && next_run(dump, &start, &end);) {
		uint64_t count = MIN(end - start, left);

		left -= count;
		err = add_pages(&dump->ram, start * block_size, (start + count) * block_size,
				error);
	}
	return err;
}

/* A search through mappings would keep all of the dump in memory. */
static int open_library(struct compressed_dump *dump, struct error *error)
{
	kdump_attr_t bitmap = { .type = KDUMP_BITMAP };

	dump->context = kdump_new();
	if (!dump->context)
		return -ENOMEM;
	if (kdump_set_number_attr(dump->context, KDUMP_ATTR_FILE_MMAP_POLICY, KDUMP_MMAP_NEVER) ||
	    kdump_set_number_attr(dump->context, "cache.size", CACHED_PAGES) ||
	    kdump_open_fd(dump->context, dump->fd) ||
	    kdump_get_typed_attr(dump->context, KDUMP_ATTR_FILE_PAGEMAP, &bitmap))
		return fail(error, EBADMSG,
			    "libkdumpfile " KDUMPFILE_VERSION_STRING " cannot read this dump: %s",
			    last_error(dump));
	dump->present = bitmap.val.bitmap;
	return 0;
}

int dump_open_compressed(int fd, struct ram **ret, struct error *error)
{
	struct compressed_dump *dump = malloc(sizeof(*dump));

	if (!dump)
		return -ENOMEM;
	*dump = (struct compressed_dump){ .ram.ops = &compressed_ops, .fd = fd };
	*ret = &dump->ram;

	int err = kdump_header_read(fd, &dump->header, &dump->ram, error);

	err = err ?: open_library(dump, error);
	return err ?: read_ranges(dump, error);
}
