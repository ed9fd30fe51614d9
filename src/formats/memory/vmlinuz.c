// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/vmlinuz.h"

#include <gelf.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "base/partial-file.h"
#include "base/text.h"
#include "formats/memory/kernel-container.h"
#include "formats/memory/packed-symbols.h"

/* Documentation/arch/arm64/booting.rst */
#define ARM64_FLAGS 24
#define ARM64_IMAGE_ALIGNMENT ((uint64_t)2 << 20)

/* KIMAGE_VADDR is a multiple of this, and no lower than the kernel's half of 52 bits of address. */
#define ARM64_LINK_ALIGNMENT ((uint64_t)128 << 20)
#define ARM64_LOWEST_ADDRESS 0xfff0000000000000

/* A kernel has half a dozen. */
#define SEGMENT_LIMIT 16

static int fail_no_kallsyms(const char *path, struct error *error)
{
	return fail(
		error, ENODATA,
		"%s: this kernel has no kallsyms tables; give its System.map or its debug vmlinux",
		path);
}

DEFINE_AUTO(Elf *, elf_end)

static int read_elf(const char *path, const struct bytes *file, struct kallsyms *table,
		    struct build_id *id, struct error *error)
{
	elf_version(EV_CURRENT);

	AUTO(elf_end) Elf *elf = elf_memory((char *)file->data, file->size);
	struct packed_symbols packed = {};
	bool found = false;
	GElf_Phdr segment;
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header) || header.e_type == ET_REL)
		return fail(error, ENOEXEC, "%s: not a kernel image", path);
	packed.big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	packed.is_64bit = header.e_ident[EI_CLASS] == ELFCLASS64;

	for (int i = 0; i < SEGMENT_LIMIT && gelf_getphdr(elf, i, &segment); i++) {
		struct cursor contents = cursor_at(file, segment.p_offset);
		size_t size = (size_t)MIN(contents.left, segment.p_filesz);

		if (segment.p_type == PT_NOTE)
			build_id_from_notes(id, contents.at, size, packed.big_endian);
		if (segment.p_type != PT_LOAD || found)
			continue;
		packed.data = contents.at;
		packed.size = size;
		packed.address = segment.p_vaddr;
		found = packed_symbols_find(&packed, 0);
	}
	return found ? packed_symbols_unpack(&packed, path, table, error) :
		       fail_no_kallsyms(path, error);
}

/* The linker leaves kallsyms_relative_base at 0, and puts its value in a relocation. */
static uint64_t relocated_base(const struct packed_symbols *packed)
{
	for (size_t at = 0; at + sizeof(Elf64_Rela) <= packed->size; at += sizeof(uint64_t)) {
		struct cursor entry = packed_cursor(packed, at);
		uint64_t image = cursor_u64(&entry) - packed->relative_base;
		uint64_t type = cursor_u64(&entry);
		uint64_t value = cursor_u64(&entry);

		if (type == R_AARCH64_RELATIVE && image % ARM64_IMAGE_ALIGNMENT == 0 &&
		    value - image < ARM64_IMAGE_ALIGNMENT)
			return value;
	}
	return 0;
}

/*
 * For tables that give only distances. sys_call_table points to this function, and the linker
 * leaves that pointer in its place or in a relocation. Returns 0 unless all that look like it
 * agree.
 */
static uint64_t linked_address(const struct packed_symbols *packed)
{
	uint64_t function = packed_symbols_lookup(packed, "__arm64_sys_exit");
	uint64_t found = 0;

	for (struct cursor words = packed_cursor(packed, 0); function && words.left;) {
		uint64_t image = cursor_u64(&words) - (function - packed->address);

		if (image % ARM64_LINK_ALIGNMENT || image < ARM64_LOWEST_ADDRESS ||
		    image + packed->size < image)
			continue;
		if (found && found != image)
			return 0;
		found = image;
	}
	return found;
}

static void read_arm64_build_id(const struct packed_symbols *packed, struct build_id *id)
{
	uint64_t start = packed_symbols_lookup(packed, "__start_notes") - packed->address;
	uint64_t stop = packed_symbols_lookup(packed, "__stop_notes") - packed->address;

	if (start < stop && stop <= packed->size)
		build_id_from_notes(id, packed->data + start, (size_t)(stop - start),
				    packed->big_endian);
}

static int read_arm64(const char *path, const struct bytes *file, struct kallsyms *table,
		      struct build_id *id, struct error *error)
{
	struct packed_symbols packed = {
		.data = file->data,
		.size = file->size,
		.address = ARM64_LOWEST_ADDRESS, /* until it is known */
		.big_endian = file->data[ARM64_FLAGS] & 1,
		.is_64bit = true,
	};

	if (!packed_symbols_find(&packed, 0))
		return fail_no_kallsyms(path, error);
	if (packed.encoding == OFFSET_FROM_ENTRY) {
		packed.address = linked_address(&packed);
	} else {
		packed.base = packed.base ?: relocated_base(&packed);
		packed.address = packed.base - packed.base % ARM64_IMAGE_ALIGNMENT;
	}
	if (!packed.address || !packed_symbols_check(&packed, 0))
		return fail(error, EBADMSG,
			    "%s: this Image does not show the address that it was linked at; give "
			    "its System.map or its debug vmlinux",
			    path);
	read_arm64_build_id(&packed, id);

	/* A panic gives the address of _text, which starts the Image but may be unlisted. */
	struct kallsym text = { .address = packed.address, .name = "_text", .type = 'T' };

	if (!packed_symbols_lookup(&packed, text.name) && array_push(&table->symbols, text))
		return -ENOMEM;

	int err = packed_symbols_unpack(&packed, path, table, error);

	return err ?: kallsyms_sort(table);
}

/* From linux_banner. Other strings start the same way, but go on with a format. */
static void read_release(const struct bytes *file, char release[static RELEASE_SIZE])
{
	static const char prefix[] = "Linux version ";
	const char *end = (const char *)file->data + file->size;
	const char *at = (const char *)file->data;

	while ((at = memmem(at, (size_t)(end - at), prefix, strlen(prefix)))) {
		at += strlen(prefix);

		const char *space = memchr(at, ' ', MIN((size_t)(end - at), RELEASE_SIZE));

		if (space && is_digit(*at) && end - space > 1 && space[1] == '(') {
			snprintf(release, RELEASE_SIZE, "%.*s", (int)(space - at), at);
			return;
		}
	}
}

int vmlinuz_parse(const char *path, struct bytes *contents, struct kallsyms *table,
		  struct kernel_build *build, struct error *error)
{
	int kind = kernel_unwrap(path, contents, error);

	if (kind < 0)
		return kind;

	int err = (kind == BARE_ELF ? read_elf : read_arm64)(path, contents, table, &build->id,
							     error);

	if (err)
		kallsyms_release(table);
	else
		read_release(contents, build->release);
	return err;
}

int vmlinuz_read(const char *path, struct kallsyms *table, struct kernel_build *build,
		 struct error *error)
{
	SCOPED(bytes_release) struct bytes contents = {};
	int err = file_load(path, &contents, error);

	return err ?: vmlinuz_parse(path, &contents, table, build, error);
}
