// SPDX-License-Identifier: LGPL-2.1-or-later
/* A dump in ELF, whose segments hold the memory as it was. */
#include <gelf.h>
#include <inttypes.h>
#include <sys/mman.h>

#include "formats/memory/dump-formats.h"
#include "formats/memory/dump-notes.h"

/* DUMP_ELF_INCOMPLETE of makedumpfile, in e_flags */
#define FLAG_INCOMPLETE 1

struct elf_dump {
	struct ram ram;
	int fd;
};

static int fd_of(const struct ram *ram)
{
	return ((const struct elf_dump *)ram)->fd;
}

/* ram_read() has checked that the ranges cover it all. */
static int read_elf(struct ram *ram, uint64_t address, void *to, size_t size, struct error *error)
{
	size_t next = array_upper_bound(&ram->ranges, start, address);

	for (size_t done = 0, length; done < size; done += length, address += length, next++) {
		const struct ram_range *range = &ram->ranges.items[next - 1];
		uint64_t offset = range->file_offset + (address - range->start);

		length = (size_t)MIN(size - done, range->end - address);
		if (dump_read_at(fd_of(ram), offset, (uint8_t *)to + done, length).left < length)
			return fail(error, EIO, "cannot read the file at offset %" PRIu64, offset);
	}
	return 0;
}

/* A mapping lets the search touch only the start of each page. */
static int search_elf(struct ram *ram, struct ram_range piece, const struct ram_visitor *visitor,
		      struct error *error)
{
	size_t lead = (size_t)(piece.file_offset % (uint64_t)sysconf(_SC_PAGESIZE));
	size_t size = (size_t)(piece.end - piece.start);
	uint8_t *window = mmap(NULL, lead + size, PROT_READ, MAP_PRIVATE, fd_of(ram),
			       (off_t)(piece.file_offset - lead));

	if (window == MAP_FAILED)
		return fail_errno(error, "cannot map the dump");

	int result = ram_search_copy(window + lead, size, piece.start, visitor);

	munmap(window, lead + size);
	return result;
}

static void free_elf(struct ram *ram)
{
	close(fd_of(ram));
	free(ram);
}

static const struct ram_ops elf_ops = { .read = read_elf, .search = search_elf, .free = free_elf };

/* QEMU writes EM_386 if the first CPU is not in long mode. VMCOREINFO then has the last word. */
static int check_machine(uint16_t machine, struct error *error)
{
	static const struct {
		uint16_t machine;
		const char *name;
	} others[] = {
		{ EM_ARM, "arm" },
		{ EM_PPC, "ppc" },
		{ EM_PPC64, "ppc64" },
		{ EM_RISCV, "riscv" },
		{ EM_S390, "s390x" },
		{ EM_MIPS, "mips" },
		{ EM_LOONGARCH, "loongarch64" },
	};
	const char *name = "another architecture";

	if (machine == EM_X86_64 || machine == EM_386 || machine == EM_AARCH64)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (machine == others[i].machine)
			name = others[i].name;
	return ram_refuse_architecture(name, error);
}

static int add_segment(struct ram *ram, const GElf_Phdr *segment, uint64_t size,
		       struct error *error)
{
	uint64_t present = MIN(segment->p_filesz, size - MIN(segment->p_offset, size));
	struct ram_range range = {
		.start = segment->p_paddr,
		.end = add_saturating(segment->p_paddr, present),
		.file_offset = segment->p_offset,
	};

	ram->is_incomplete |= present < segment->p_filesz;
	return ram_add_range(ram, range, error);
}

DEFINE_AUTO(Elf *, elf_end)

static int read_headers(int fd, struct ram *ram, struct error *error)
{
	elf_version(EV_CURRENT);

	AUTO(elf_end) Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	SCOPED(buffer_release) struct buffer notes = {};
	uint64_t size = dump_size(fd);
	uint64_t total = 0;
	GElf_Ehdr header = {};
	GElf_Phdr segment;

	if (!gelf_getehdr(elf, &header) || !gelf_getphdr(elf, 0, &segment))
		return fail(error, EBADMSG, "its ELF headers are damaged or cut off");
	ram->is_incomplete = header.e_flags & FLAG_INCOMPLETE;

	int err = check_machine(header.e_machine, error);

	for (int i = 0; !err && gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			err = add_segment(ram, &segment, size, error);
		if (segment.p_type == PT_NOTE && !notes.length)
			err = dump_notes_read(fd, segment.p_offset, segment.p_filesz, &notes,
					      error);
	}
	err = err ?: dump_notes_parse(&notes, ram);
	if (err)
		return err;

	ram_sort_ranges(ram);
	array_for_each(range, &ram->ranges)
		total += range->end - range->start;
	if (total > size)
		return fail(error, EBADMSG, "its segments claim more memory than the file holds");
	return 0;
}

int dump_open_elf(int fd, struct ram **ret, struct error *error)
{
	struct elf_dump *dump = malloc(sizeof(*dump));

	if (!dump)
		return -ENOMEM;
	*dump = (struct elf_dump){ { .ops = &elf_ops }, fd };
	*ret = &dump->ram;
	return read_headers(fd, &dump->ram, error);
}
