// SPDX-License-Identifier: LGPL-2.1-or-later
/* Dumps of the made-up machine as QEMU and makedumpfile write them, and its kernel as a file. */
#include <elf.h>
#include <endian.h>
#include <stdio.h>
#include <zlib.h>

#include "memory/fake-kernel.h"

#define DESCRIPTOR_SIZE 24
#define DUMP_DH_COMPRESSED_ZLIB 1

static void add_note(struct buffer *out, const char *name, uint32_t type, const void *data,
		     size_t size)
{
	Elf64_Nhdr header = { (uint32_t)strlen(name) + 1, (uint32_t)size, type };

	buffer_add(out, &header, sizeof(header));
	buffer_add(out, name, header.n_namesz);
	fake_pad(out, 4);
	buffer_add(out, data, size);
	fake_pad(out, 4);
}

static void add_notes(const struct fake_machine *machine, struct buffer *out)
{
	const char *vmcoreinfo = fake_at(machine, machine->vmcoreinfo);
	uint64_t status[49] = {};
	uint64_t state[55] = { [52] = machine->cr3 };

	if (machine->is_arm64) {
		status[14 + 32] = machine->pc;
		status[14 + 33] = machine->in_user_mode ? 0 : 5;
	} else {
		status[14 + 16] = machine->pc;
		status[14 + 17] = machine->in_user_mode ? 0x33 : 0x10;
	}
	add_note(out, "CORE", NT_PRSTATUS, status, machine->is_arm64 ? 392 : 336);
	if (fake_has(machine, "with-note"))
		add_note(out, "VMCOREINFO", 0, vmcoreinfo, strlen(vmcoreinfo));
	else if (!machine->is_arm64)
		add_note(out, "QEMU", 0, state, sizeof(state));
}

static void add_elf_header(const struct fake_machine *machine, uint16_t type, uint16_t segments,
			   struct buffer *out)
{
	Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
		.e_type = type,
		.e_machine = machine->is_arm64 ? EM_AARCH64 : EM_X86_64,
		.e_version = EV_CURRENT,
		.e_phoff = sizeof(header),
		.e_ehsize = sizeof(header),
		.e_phentsize = sizeof(Elf64_Phdr),
		.e_phnum = segments,
	};

	buffer_add(out, &header, sizeof(header));
}

static void add_segment(struct buffer *out, uint32_t type, uint64_t offset, uint64_t address,
			uint64_t size)
{
	Elf64_Phdr segment = { type, 0, offset, address, address, size, size, 0 };

	buffer_add(out, &segment, sizeof(segment));
}

void fake_write_elf_dump(const struct fake_machine *machine, struct buffer *out)
{
	SCOPED(buffer_release) struct buffer notes = {};
	size_t headers = sizeof(Elf64_Ehdr) + 2 * sizeof(Elf64_Phdr);

	add_notes(machine, &notes);
	add_elf_header(machine, ET_CORE, 2, out);
	add_segment(out, PT_NOTE, headers, 0, notes.length);
	add_segment(out, PT_LOAD, headers + notes.length, machine->ram_start, machine->ram.length);
	buffer_add(out, notes.data, notes.length);
	buffer_add(out, machine->ram.data, machine->ram.length);
}

/* As QEMU's: arm64 has blocks of 64 KiB whatever its pages, and no name for its machine. */
static void add_kdump_headers(const struct fake_machine *machine, size_t block,
			      size_t bitmap_blocks, uint64_t end, struct buffer *out)
{
	SCOPED(buffer_release) struct buffer notes = {};
	char names[6][65] = {};
	uint32_t sizes[] = { DUMP_DH_COMPRESSED_ZLIB, (uint32_t)block, 1,
			     2 * (uint32_t)bitmap_blocks, (uint32_t)end };
	uint64_t sub_header[13] = { [6] = block + sizeof(sub_header), [12] = end };

	add_notes(machine, &notes);
	sub_header[7] = notes.length;
	snprintf(names[4], sizeof(names[4]), "%s", machine->is_arm64 ? "Unknown" : "x86_64");
	buffer_add_string(out, "KDUMP   ");
	fake_add_number(out, 6, 4);
	buffer_add(out, names, sizeof(names));
	fake_pad(out, 424);
	buffer_add(out, sizes, sizeof(sizes));
	fake_pad(out, block);
	buffer_add(out, sub_header, sizeof(sub_header));
	buffer_add(out, notes.data, notes.length);
	fake_pad(out, block);
}

static bool is_unused(const struct fake_machine *machine, uint64_t page, size_t block)
{
	return !memcmp(fake_at(machine, page * block), FAKE_UNUSED_PAGE, sizeof(FAKE_UNUSED_PAGE));
}

void fake_write_kdump(struct fake_machine *machine, struct buffer *out)
{
	size_t block = machine->is_arm64 ? 65536 : 4096;
	bool omits = fake_has(machine, "page-left-out");
	uint64_t omitted = omits ? fake_physical(machine, machine->demo_note) / block : 0;
	bool filters = fake_has(machine, "filtered");
	size_t count = 0;

	fake_pad(&machine->ram, block);

	uint64_t first = machine->ram_start / block;
	uint64_t end = first + machine->ram.length / block;
	size_t bitmap_size = (size_t)round_up(end / 8 + 1, block);
	AUTO(free) uint8_t *bitmaps = calloc(2, bitmap_size);
	AUTO(free) uint8_t *packed = malloc(2 * block);
	SCOPED(buffer_release) struct buffer data = {};

	must(bitmaps && packed);
	for (uint64_t page = first; page < end; page++) {
		bool is_kept = page != omitted && !(filters && is_unused(machine, page, block));

		count += is_kept;
		bitmaps[page / 8] |= (uint8_t)(1 << page % 8);
		bitmaps[bitmap_size + page / 8] |= (uint8_t)(is_kept << page % 8);
	}
	add_kdump_headers(machine, block, bitmap_size / block, end, out);
	buffer_add(out, bitmaps, 2 * bitmap_size);

	uint64_t data_start = out->length + count * DESCRIPTOR_SIZE;

	for (uint64_t page = first; page < end; page++) {
		uLongf size = 2 * block;

		if (!(bitmaps[bitmap_size + page / 8] >> page % 8 & 1))
			continue;
		must(compress(packed, &size, fake_at(machine, page * block), block) == Z_OK);
		if (is_unused(machine, page, block))
			packed[0] = 0;
		fake_add_number(out, data_start + data.length, 8);
		fake_add_number(out, size, 4);
		fake_add_number(out, DUMP_DH_COMPRESSED_ZLIB, 4);
		fake_add_number(out, 0, 8);
		buffer_add(&data, packed, size);
	}
	buffer_add(out, data.data, data.length);
}

/* The second half comes first, as pieces may be in any order. */
void fake_flatten(struct buffer *file)
{
	size_t half = file->length / 2;
	uint64_t pieces[][2] = { { half, file->length - half }, { 0, half } };
	struct buffer out = {};

	buffer_add_string(&out, "makedumpfile");
	fake_pad(&out, 4096);
	for (size_t i = 0; i < ARRAY_SIZE(pieces); i++) {
		fake_add_number(&out, htobe64(pieces[i][0]), 8);
		fake_add_number(&out, htobe64(pieces[i][1]), 8);
		buffer_add(&out, file->data + pieces[i][0], (size_t)pieces[i][1]);
	}
	fake_add_number(&out, UINT64_MAX, 8);
	fake_add_number(&out, UINT64_MAX, 8);
	buffer_release(file);
	*file = out;
}

/* Only the table of their names, which is one of the zeros in the ELF header. */
static void add_section_headers(struct buffer *out)
{
	Elf64_Shdr sections[] = { {},
				  { .sh_type = SHT_STRTAB, .sh_offset = EI_PAD, .sh_size = 1 } };

	fake_pad(out, 8);

	Elf64_Ehdr *header = (Elf64_Ehdr *)out->data;

	header->e_shoff = out->length;
	header->e_shentsize = sizeof(sections[0]);
	header->e_shnum = ARRAY_SIZE(sections);
	header->e_shstrndx = 1;
	buffer_add(out, sections, sizeof(sections));
}

/* An arm64 Image, or the stripped ELF file that a bzImage holds. */
void fake_write_vmlinuz(const struct fake_machine *machine, struct buffer *out)
{
	SCOPED(buffer_release) struct buffer ignored = {};
	SCOPED(buffer_release) struct buffer image = {};
	uint64_t text = kallsyms_image_address(&machine->symbols, "_text");

	buffer_add_string(&image, "MZ");
	fake_pad(&image, 56);
	buffer_add_string(&image, machine->is_arm64 ? "ARM\x64" : "code");

	fake_pad(&image, 256);
	fake_add_kallsyms(machine, text, &image, &ignored);

	/* sys_call_table, in a kernel that is linked where Debian's with 16 KiB pages is. */
	fake_pad(&image, 8);
	if (!fake_has(machine, "no-pointers"))
		fake_add_number(&image,
				0xffffc00080000000 - text +
					kallsyms_image_address(&machine->symbols,
							       "__arm64_sys_exit"),
				8);
	if (!machine->is_arm64) {
		add_elf_header(machine, ET_EXEC, 1, out);
		add_segment(out, PT_LOAD, sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr), text,
			    image.length);
	}
	buffer_add(out, image.data, image.length);
	if (!machine->is_arm64)
		add_section_headers(out);
}
