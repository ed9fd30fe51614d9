// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/kdump-header.h"

#include "base/text.h"
#include "formats/memory/dump-notes.h"

/* struct disk_dump_header of makedumpfile */
#define HEADER_VERSION 8
#define HEADER_MACHINE 272
#define HEADER_STATUS 424
#define HEADER_SIZE 444
#define STATUS_INCOMPLETE 8

/* struct kdump_sub_header, as of version 6, which makedumpfile has written since 2013 */
#define SUB_HEADER_SPLIT 12
#define SUB_HEADER_VMCOREINFO 32
#define SUB_HEADER_SIZE 104
#define OLDEST_VERSION 6

#define DESCRIPTOR_SIZE 24
#define LARGEST_BLOCK (64 << 10)

static struct cursor from(struct cursor cursor, uint64_t position)
{
	cursor_take(&cursor, position);
	return cursor;
}

static int fail_damaged(struct error *error)
{
	return fail(error, EBADMSG, "the header of the dump is damaged");
}

/* QEMU calls arm64 "Unknown". */
static int check_machine(struct cursor header, struct error *error)
{
	struct cursor field = from(header, HEADER_MACHINE);
	char name[16] = {};

	cursor_copy(&field, name, sizeof(name) - 1);
	if (streq(name, "x86_64") || streq(name, "aarch64") || streq(name, "Unknown"))
		return 0;
	return is_letter(name[0]) ? ram_refuse_architecture(name, error) : fail_damaged(error);
}

/* libkdumpfile takes PAGESIZE for the size of a block, and overruns its buffers if it is not. */
static int check_page_size(const struct buffer *notes, uint32_t block_size, struct error *error)
{
	static const char key[] = "PAGESIZE=";
	const char *end = notes->data + notes->length;

	for (const char *at = notes->data;
	     (at = memmem(at, (size_t)(end - at), key, strlen(key)));) {
		uint64_t size;

		at += strlen(key);
		if (!scan_decimal(&at, &size) || size != block_size)
			return fail(
				error, ENOTSUP,
				"its blocks are not the size of the kernel's pages, as happens in "
				"QEMU's compressed dumps of arm64; dump the guest as ELF");
	}
	return 0;
}

/* @place has their offset and size next. */
static int read_notes(int fd, struct cursor *place, uint32_t block_size, struct buffer *notes,
		      struct error *error)
{
	uint64_t offset = cursor_u64(place);
	int err = dump_notes_read(fd, offset, cursor_u64(place), notes, error);

	return err ?: check_page_size(notes, block_size, error);
}

static int read_sub_header(int fd, uint32_t block_size, struct ram *ram, struct error *error)
{
	SCOPED(buffer_release) struct buffer vmcoreinfo = {};
	SCOPED(buffer_release) struct buffer notes = {};
	uint8_t bytes[SUB_HEADER_SIZE];
	struct cursor start = dump_read_at(fd, block_size, bytes, sizeof(bytes));
	struct cursor split = from(start, SUB_HEADER_SPLIT);
	struct cursor places = from(start, SUB_HEADER_VMCOREINFO);

	if (cursor_u32(&split))
		return fail(error, ENOTSUP,
			    "one part of a split dump; join all the parts with makedumpfile "
			    "--reassemble PART... DUMP");

	int err = read_notes(fd, &places, block_size, &vmcoreinfo, error);

	err = err ?: read_notes(fd, &places, block_size, &notes, error);
	return err ?: dump_notes_parse(&notes, ram);
}

int kdump_header_read(int fd, struct kdump_header *header, struct ram *ram, struct error *error)
{
	uint8_t bytes[HEADER_SIZE];
	struct cursor start = dump_read_at(fd, 0, bytes, sizeof(bytes));
	struct cursor version = from(start, HEADER_VERSION);
	struct cursor fields = from(start, HEADER_STATUS);
	uint32_t status = cursor_u32(&fields);
	uint32_t block_size = cursor_u32(&fields);
	uint64_t sub_header_blocks = cursor_u32(&fields);
	uint64_t bitmap_blocks = cursor_u32(&fields);
	uint64_t page_count = cursor_u32(&fields);

	if (fields.overrun)
		return fail(error, EBADMSG, INCOMPLETE_DUMP);

	int err = check_machine(start, error);

	if (err)
		return err;

	/* libkdumpfile crashes at a negative version, and if the bitmaps are too small. */
	if ((int32_t)cursor_u32(&version) < OLDEST_VERSION || block_size < SMALLEST_PAGE ||
	    block_size > LARGEST_BLOCK || !powerof2(block_size) ||
	    howmany(page_count, 8) > bitmap_blocks * block_size)
		return fail_damaged(error);
	header->block_size = block_size;
	header->descriptors = (1 + sub_header_blocks + bitmap_blocks) * block_size;
	if (header->descriptors > dump_size(fd))
		return fail(error, EBADMSG, INCOMPLETE_DUMP);
	ram->is_incomplete = status & STATUS_INCOMPLETE;
	return read_sub_header(fd, block_size, ram, error);
}

/* libkdumpfile would read a lost page as zeros, and overrun its buffer at one that is too large. */
int kdump_count_written(int fd, const struct kdump_header *header, uint64_t listed,
			uint64_t *written, struct error *error)
{
	uint8_t bytes[1024 * DESCRIPTOR_SIZE];
	uint64_t file_size = dump_size(fd);
	struct cursor entries = {};

	for (*written = 0; *written < listed; ++*written) {
		if (!entries.left)
			entries = dump_read_at(fd, header->descriptors + *written * DESCRIPTOR_SIZE,
					       bytes, sizeof(bytes));

		uint64_t offset = cursor_u64(&entries);
		uint32_t size = cursor_u32(&entries);

		cursor_take(&entries, DESCRIPTOR_SIZE - sizeof(offset) - sizeof(size));
		if (size > header->block_size)
			return fail(error, EBADMSG, "its table of pages is damaged");
		if (entries.overrun || !offset || add_saturating(offset, size) > file_size)
			break;
	}
	return 0;
}
