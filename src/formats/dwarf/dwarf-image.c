// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/dwarf/dwarf-image.h"

#include <dwarf.h>
#include <gelf.h>

#include "base/cursor.h"
#include "base/large.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/dwarf/deferred.h"
#include "formats/dwarf/line-program.h"
#include "formats/dwarf/relocate.h"
#include "formats/dwarf/unpack.h"

/* The first two are most of the DWARF. If deferred, they are read a unit at a time. */
enum {
	PART_INFO,
	PART_LINE
};

static const char *const part_names[] = {
	".debug_info",	   ".debug_line", ".debug_abbrev",	".debug_addr",	   ".debug_ranges",
	".debug_rnglists", ".debug_str",  ".debug_str_offsets", ".debug_line_str", ".debug_aranges",
};

#define PART_COUNT ARRAY_SIZE(part_names)

/* Enough for the header of a unit, and as a rule for its own DIE. */
#define UNIT_START_SIZE 128

/* Of the field that a line program begins with, in 64-bit DWARF. */
#define LONGEST_LENGTH 12

struct part {
	const struct object_section *section; /* NULL if the file has none */
	struct bytes unpacked; /* if it was compressed, until it is in the image */
	struct bytes contents; /* inside the image */
	struct deferred_copy deferred;
};

/* How the image begins. libdw minds the byte order, but not the class. */
struct image_head {
	Elf64_Ehdr header;
	Elf64_Shdr sections[2 + PART_COUNT]; /* the null one, their names, and the parts */
	char names[1 + PART_COUNT][32];
};

/* An ELF file in memory, as libdw reads no other kind from 0.189 on. */
struct dwarf_image {
	struct part parts[PART_COUNT];
	struct image_head *head; /* the parts follow it */
	size_t size;
	Elf *elf;
	Dwarf *dwarf;
};

/* Sections in a group hold type units and macros, which say nothing about code. */
static bool is_part(const struct object_section *section, const char *name)
{
	size_t prefix = starts_with(section->name, ".z") ? 2 : 1;

	/* It only saves reading the units. */
	if (streq(name, ".debug_aranges") && !section->deferred)
		return false;
	return (section->data || section->deferred) && section->size &&
	       !(section->flags & SHF_GROUP) && section->name[0] == '.' &&
	       streq(section->name + prefix, name + 1);
}

bool object_has_dwarf(const struct object *object)
{
	for (uint32_t i = 1; i < object->section_count; i++)
		if (is_part(&object->sections[i], ".debug_info"))
			return true;
	return false;
}

static int find_parts(struct dwarf_image *image, const struct object *debug, struct error *error)
{
	for (uint32_t i = 1; i < debug->section_count; i++) {
		for (size_t kind = 0; kind < PART_COUNT; kind++) {
			if (!is_part(&debug->sections[i], part_names[kind]))
				continue;
			if (image->parts[kind].section)
				return fail(error, EBADMSG, "%s: has more than one %s", debug->path,
					    part_names[kind]);
			image->parts[kind].section = &debug->sections[i];
		}
	}
	return 0;
}

static int unpack_parts(struct dwarf_image *image, const struct object *debug, struct error *error)
{
	size_t room = LIMIT_UNPACKED_SIZE;
	int err = 0;

	for (struct part *part = image->parts; !err && part < image->parts + PART_COUNT; part++) {
		if (part->section && section_is_compressed(part->section))
			err = section_unpack(debug, part->section, room, &part->unpacked, error);
		room -= part->unpacked.size;
	}
	return err;
}

static struct part *target_of(struct dwarf_image *image, const struct object *debug, uint32_t index)
{
	const struct object_section *section = &debug->sections[index];

	if ((section->type != SHT_REL && section->type != SHT_RELA) ||
	    section->info >= debug->section_count)
		return NULL;
	for (size_t kind = 0; kind < PART_COUNT; kind++)
		if (image->parts[kind].section == &debug->sections[section->info])
			return &image->parts[kind];
	return NULL;
}

static int relocate_parts(struct dwarf_image *image, const struct object *debug,
			  const uint64_t *addresses, struct error *error)
{
	int err = 0;

	/* A linked file may still list relocations, but the linker has applied them. */
	if (debug->type != ET_REL)
		return 0;

	for (uint32_t i = 1; !err && i < debug->section_count; i++) {
		struct part *part = target_of(image, debug, i);

		if (part)
			err = relocate_section(debug, i, addresses, &part->contents, error);
	}
	return err;
}

static uint64_t size_of(const struct part *part)
{
	if (!part->section)
		return 0;
	return section_is_compressed(part->section) ? part->unpacked.size : part->section->size;
}

static bool is_deferred(const struct part *part)
{
	return part->section && part->section->deferred;
}

static int gather_parts(struct dwarf_image *image, struct object *debug, struct error *error)
{
	uint64_t size = sizeof(*image->head);

	for (size_t kind = 0; kind < PART_COUNT; kind++)
		size += round_up(size_of(&image->parts[kind]), sizeof(uint64_t));
	if (size > SIZE_MAX / 2)
		return fail(error, EFBIG, "%s: too much debug data for this machine", debug->path);
	if (debug->file && size > LIMIT_FETCHED_SIZE)
		return fail(error, EFBIG, "%s: more than the limit of %u GiB to read", debug->path,
			    (unsigned int)(LIMIT_FETCHED_SIZE >> 30));

	image->size = (size_t)size;
	image->head = is_deferred(&image->parts[PART_INFO]) ? calloc_sparse(image->size) :
							      malloc_large(image->size);
	if (!image->head)
		return -ENOMEM;
	memset(image->head, 0, sizeof(*image->head));

	uint8_t *at = (uint8_t *)(image->head + 1);

	for (struct part *part = image->parts; part < image->parts + PART_COUNT; part++) {
		part->contents = (struct bytes){ .data = at, .size = (size_t)size_of(part) };
		if (part->unpacked.data)
			memcpy(at, part->unpacked.data, part->contents.size);
		else if (part->section && !part->section->deferred)
			bytes_move_out(&debug->image, at, (size_t)part->section->file_offset,
				       part->contents.size);
		bytes_release(&part->unpacked);

		size_t padded = (size_t)round_up(part->contents.size, sizeof(uint64_t));

		memset(at + part->contents.size, 0, padded - part->contents.size);
		at += padded;
	}
	return 0;
}

static int fetch(struct part *part, uint64_t offset, uint64_t size, struct error *error)
{
	return deferred_copy_fetch(&part->deferred, &part->contents, offset, size, error);
}

static int start_deferred_parts(struct dwarf_image *image, const struct object *debug,
				struct error *error)
{
	int err = 0;

	for (size_t kind = 0; !err && kind < PART_COUNT; kind++) {
		struct part *part = &image->parts[kind];

		if (is_deferred(part))
			err = deferred_copy_init(&part->deferred, debug, part->section);
		if (!err && kind > PART_LINE)
			err = fetch(part, 0, UINT64_MAX, error);
	}
	return err;
}

/* libdw finds a unit by walking the headers of all before it. */
static int fetch_unit_starts(struct dwarf_image *image, struct error *error)
{
	struct part *info = &image->parts[PART_INFO];
	Dwarf_Off at = 0;
	int err;

	do
		err = fetch(info, at, UNIT_START_SIZE, error);
	while (!err && is_deferred(info) &&
	       !dwarf_nextcu(image->dwarf, at, &at, NULL, NULL, NULL, NULL));
	return err;
}

static int check_strings(const struct dwarf_image *image, const struct object *debug,
			 struct error *error)
{
	for (size_t kind = 0; kind < PART_COUNT; kind++) {
		const struct bytes *contents = &image->parts[kind].contents;

		if (ends_with(part_names[kind], "_str") && contents->size &&
		    contents->data[contents->size - 1])
			return fail(error, EBADMSG, "%s: damaged: %s ends inside a string",
				    debug->path, part_names[kind]);
	}
	return 0;
}

static void to_byte_order(void *structs, size_t size, Elf_Type type, unsigned int order)
{
	Elf_Data data = {
		.d_buf = structs, .d_type = type, .d_size = size, .d_version = EV_CURRENT
	};

	elf64_xlatetof(&data, &data, order);
}

static void write_head(struct dwarf_image *image, const struct object *debug)
{
	struct image_head *head = image->head;
	unsigned char order = debug->big_endian ? ELFDATA2MSB : ELFDATA2LSB;

	head->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, order, EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = debug->machine,
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(struct image_head, sections),
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = ARRAY_SIZE(head->sections),
		.e_shstrndx = 1,
	};
	head->sections[1] = (Elf64_Shdr){
		.sh_type = SHT_STRTAB,
		.sh_offset = offsetof(struct image_head, names),
		.sh_size = sizeof(head->names),
	};
	for (size_t kind = 0; kind < PART_COUNT; kind++) {
		const struct bytes *contents = &image->parts[kind].contents;

		memcpy(head->names[1 + kind], part_names[kind], strlen(part_names[kind]));
		head->sections[2 + kind] = (Elf64_Shdr){
			.sh_name = (uint32_t)((1 + kind) * sizeof(head->names[0])),
			.sh_type = contents->size ? SHT_PROGBITS : SHT_NOBITS,
			.sh_offset = (uint64_t)(contents->data - (uint8_t *)head),
			.sh_size = contents->size,
		};
	}
	to_byte_order(&head->header, sizeof(head->header), ELF_T_EHDR, order);
	to_byte_order(head->sections, sizeof(head->sections), ELF_T_SHDR, order);
}

int dwarf_image_new(struct object *debug, const uint64_t *addresses, struct dwarf_image **ret,
		    struct error *error)
{
	AUTO(dwarf_image_free) struct dwarf_image *image = calloc(1, sizeof(*image));

	if (!image)
		return -ENOMEM;

	int err = find_parts(image, debug, error);

	err = err ?: unpack_parts(image, debug, error);
	err = err ?: gather_parts(image, debug, error);
	err = err ?: start_deferred_parts(image, debug, error);
	err = err ?: relocate_parts(image, debug, addresses, error);
	err = err ?: check_strings(image, debug, error);
	if (err)
		return err;

	write_head(image, debug);
	image->elf = elf_memory((char *)image->head, image->size);
	if (!image->elf)
		return -ENOMEM;

	errno = 0;
	image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	if (!image->dwarf && errno == ENOMEM)
		return -ENOMEM;
	if (!image->dwarf)
		return fail(error, EBADMSG, "%s: unreadable DWARF: %s", debug->path,
			    dwarf_errmsg(-1));

	err = fetch_unit_starts(image, error);
	if (!err)
		*ret = TAKE(image);
	return err;
}

void dwarf_image_free(struct dwarf_image *image)
{
	if (!image)
		return;
	dwarf_end(image->dwarf);
	elf_end(image->elf);
	for (size_t kind = 0; kind < PART_COUNT; kind++) {
		bytes_release(&image->parts[kind].unpacked);
		free(image->parts[kind].deferred.has_piece);
	}
	free(image->head);
	free(image);
}

Dwarf *dwarf_image_handle(const struct dwarf_image *image)
{
	return image->dwarf;
}

/* Where the unit of @die begins. */
static Dwarf_Off unit_offset(Dwarf_Die *die)
{
	return dwarf_dieoffset(die) - dwarf_cuoffset(die);
}

int dwarf_image_prepare_unit(struct dwarf_image *image, Dwarf_Die *die)
{
	struct part *info = &image->parts[PART_INFO];
	struct error ignored;
	Dwarf_Off end;

	if (!is_deferred(info) || dwarf_cu_getdwarf(die->cu) != image->dwarf)
		return 0;
	if (dwarf_nextcu(image->dwarf, unit_offset(die), &end, NULL, NULL, NULL, NULL))
		return -EBADMSG;
	return fetch(info, unit_offset(die), end - unit_offset(die), &ignored);
}

int dwarf_image_prepare_unit_die(struct dwarf_image *image, Dwarf_Die *unit)
{
	Dwarf_Die child;

	/* The DIE ends where its first child begins. */
	if (!dwarf_child(unit, &child) && dwarf_cuoffset(&child) < UNIT_START_SIZE)
		return 0;
	return dwarf_image_prepare_unit(image, unit);
}

int dwarf_image_prepare_lines(struct dwarf_image *image, Dwarf_Die *unit)
{
	bool big_endian = image->head->header.e_ident[EI_DATA] == ELFDATA2MSB;
	struct part *lines = &image->parts[PART_LINE];
	struct cursor header = cursor_over(lines->contents.data, lines->contents.size, big_endian);
	Dwarf_Attribute attribute;
	struct error ignored;
	Dwarf_Word offset;
	int err = dwarf_image_prepare_unit_die(image, unit);

	if (err || dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset))
		return err;

	err = fetch(lines, offset, LONGEST_LENGTH, &ignored);
	cursor_take(&header, offset);

	uint64_t length = cursor_u32(&header);

	if (length == UINT32_MAX)
		length = cursor_u64(&header);
	err = err ?: fetch(lines, offset, add_saturating(length, LONGEST_LENGTH), &ignored);
	if (!err)
		line_program_drop_details(&lines->contents, offset, big_endian);
	return err;
}
