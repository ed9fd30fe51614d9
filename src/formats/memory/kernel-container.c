// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/kernel-container.h"

#include <elf.h>

#include "base/cleanup.h"
#include "base/decompress.h"
#include "base/limits.h"
#include "formats/memory/lz4-legacy.h"

/* Documentation/arch/x86/boot.rst */
#define BZIMAGE_SETUP_SECTS 0x1f1
#define BZIMAGE_MAGIC 0x202
#define BZIMAGE_PAYLOAD 0x248
#define SECTOR_SIZE 512

/* drivers/firmware/efi/libstub/zboot-header.S */
#define ZBOOT_MAGIC 4
#define ZBOOT_PAYLOAD 8

/* Documentation/arch/arm64/booting.rst */
#define ARM64_MAGIC 56

/* The PE format: where the place of its header is, the fields of that, and those of a section. */
#define PE_POINTER 0x3c
#define PE_SECTION_COUNT 6
#define PE_OPTIONAL_SIZE 20
#define PE_HEADER_SIZE 24
#define PE_SECTION_SIZE 40
#define PE_SECTION_LENGTH 8
#define PE_SECTION_OFFSET 20

/* Twice those of a compressed kernel in a bzImage in a unified kernel image. */
#define MOST_LAYERS 6

/* How much of a file shows whether it is text. */
#define TEXT_SAMPLE 512

#define MAGIC(position, bytes) position, bytes, sizeof(bytes) - 1

static const struct {
	size_t position;
	const char *bytes;
	size_t size;
	const char *name;
} unread_containers[] = {
	{ MAGIC(0, "BZh"), "bzip2 data" },
	{ MAGIC(0, "\x5d\0\0"), "LZMA data" },
	{ MAGIC(0, "\x89LZO"), "LZO data" },
	{ MAGIC(0, "\x04\x22\x4d\x18"), "an LZ4 frame that is not the legacy one" },
	{ MAGIC(0, "ANDROID!"), "an Android boot image" },
	{ MAGIC(0, "\x27\x05\x19\x56"), "a U-Boot uImage" },
	{ MAGIC(0, "\xd0\x0d\xfe\xed"), "a FIT image or a device tree" },
	{ MAGIC(0, "!<arch>\ndebian"), "a Debian package" },
	{ MAGIC(0, "\xed\xab\xee\xdb"), "an RPM package" },
	{ MAGIC(0, "07070"), "a cpio archive" },
	{ MAGIC(257, "ustar"), "a tar archive" },
	{ MAGIC(36, "\x18\x28\x6f\x01"), "a zImage for arm" },
	{ MAGIC(56, "RSC\x05"), "an Image for RISC-V" },
	{ MAGIC(56, "\xcd\x23\x82\x81"), "an EFI kernel for another architecture" },
	{ MAGIC(0x10008, "S390EP"), "a kernel for s390" },
	{ MAGIC(0, "MZ"), "an EFI program that holds no kernel" },
};

static bool has_bytes(const struct bytes *file, uint64_t position, const char *bytes, size_t size)
{
	struct cursor found = cursor_at(file, position);

	return found.left >= size && memcmp(found.at, bytes, size) == 0;
}

#define has_magic(file, position, bytes) has_bytes(file, MAGIC(position, bytes))

static uint32_t u32_at(const struct bytes *file, uint64_t position)
{
	struct cursor cursor = cursor_at(file, position);

	return cursor_u32(&cursor);
}

static int keep_part(const char *path, struct bytes *file, uint64_t start, size_t size,
		     struct error *error)
{
	if (!size || cursor_at(file, start).left < size)
		return fail(error, EBADMSG, "%s: the kernel is cut off", path);

	uint8_t *part = malloc(size);

	if (!part)
		return -ENOMEM;
	memcpy(part, file->data + start, size);
	bytes_release(file);
	*file = (struct bytes){ .data = part, .size = size };
	return 0;
}

/* Kbuild appends the unpacked size to the payload, except to gzip data, which ends with it. */
static int unwrap_bzimage(const char *path, struct bytes *file, struct error *error)
{
	uint64_t start = u32_at(file, BZIMAGE_PAYLOAD) +
			 ((uint64_t)file->data[BZIMAGE_SETUP_SECTS] + 1) * SECTOR_SIZE;
	size_t size = u32_at(file, BZIMAGE_PAYLOAD + sizeof(uint32_t));

	if (!has_magic(file, start, "\x1f\x8b"))
		size -= MIN(size, sizeof(uint32_t));
	return keep_part(path, file, start, size, error);
}

/* Returns the place of the header of a unified kernel image's section .linux, or 0. */
static uint64_t find_linux_section(const struct bytes *file)
{
	uint64_t header = u32_at(file, PE_POINTER);
	uint64_t section = header + PE_HEADER_SIZE +
			   (uint16_t)u32_at(file, header + PE_OPTIONAL_SIZE);

	if (!has_magic(file, 0, "MZ") || !has_magic(file, header, "PE\0\0"))
		return 0;
	for (uint16_t left = (uint16_t)u32_at(file, header + PE_SECTION_COUNT); left--;
	     section += PE_SECTION_SIZE)
		if (has_magic(file, section, ".linux\0"))
			return section;
	return 0;
}

static const char *name_container(const struct bytes *file)
{
	for (size_t i = 0; i < ARRAY_SIZE(unread_containers); i++)
		if (has_bytes(file, unread_containers[i].position, unread_containers[i].bytes,
			      unread_containers[i].size))
			return unread_containers[i].name;

	/* Not even UTF-16 has two zeros in a row. */
	if (file->size && memmem(file->data, MIN(file->size, TEXT_SAMPLE), "\0\0", 2))
		return "data of an unknown kind";
	return NULL;
}

static int unwrap_layer(const char *path, struct bytes *file, struct error *error)
{
	uint64_t section = find_linux_section(file);

	if (section)
		return keep_part(path, file, u32_at(file, section + PE_SECTION_OFFSET),
				 u32_at(file, section + PE_SECTION_LENGTH), error);
	if (compression_of(file))
		return decompress(file, LIMIT_UNPACKED_SIZE, path, error);
	if (has_magic(file, 0, LZ4_LEGACY_MAGIC))
		return lz4_legacy_unpack(file, path, error);
	if (has_magic(file, BZIMAGE_MAGIC, "HdrS"))
		return unwrap_bzimage(path, file, error);
	if (has_magic(file, ZBOOT_MAGIC, "zimg"))
		return keep_part(path, file, u32_at(file, ZBOOT_PAYLOAD),
				 u32_at(file, ZBOOT_PAYLOAD + sizeof(uint32_t)), error);

	const char *name = name_container(file);

	if (!name)
		return fail(error, ENOEXEC, "%s: not a kernel image", path);
	return fail(
		error, ENOTSUP,
		"%s: cannot read a kernel from %s; unpack the kernel, or give its System.map or "
		"its debug vmlinux",
		path, name);
}

int kernel_unwrap(const char *path, struct bytes *file, struct error *error)
{
	for (int layers = 0; layers <= MOST_LAYERS; layers++) {
		if (has_magic(file, 0, ELFMAG))
			return BARE_ELF;
		if (has_magic(file, ARM64_MAGIC, "ARM\x64"))
			return BARE_ARM64_IMAGE;

		int err = unwrap_layer(path, file, error);

		if (err)
			return err;
	}
	return fail(error, ELOOP, "%s: more than the limit of %d containers, one in the other",
		    path, MOST_LAYERS);
}
