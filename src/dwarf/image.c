// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dwarf/image.h"

#include <gelf.h>

#include "base/limits.h"
#include "base/text.h"
#include "dwarf/relocate.h"
#include "dwarf/source.h"
#include "dwarf/unpack.h"

static const char *const part_names[] = {
	".debug_info", ".debug_abbrev",	     ".debug_line",
	".debug_addr", ".debug_ranges",	     ".debug_rnglists",
	".debug_str",  ".debug_str_offsets", ".debug_line_str",
};

#define PART_COUNT ARRAY_SIZE(part_names)

struct part {
	const struct object_section *section; /* NULL if the file has none */
	struct bytes copy; /* only if the section had to be unpacked or relocated */
};

struct dwarf_image {
	struct part parts[PART_COUNT];
	struct buffer names;
	Elf *elf;
	Dwarf *dwarf;
};

/* Sections in a group hold type units and macros, which say nothing about code. */
static bool is_part(const struct object_section *section, const char *name)
{
	size_t prefix = starts_with(section->name, ".z") ? 2 : 1;

	return section->data && section->size && !(section->flags & SHF_GROUP) &&
	       section->name[0] == '.' && streq(section->name + prefix, name + 1);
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
			err = section_unpack(debug, part->section, room, &part->copy, error);
		room -= part->copy.size;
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

static int make_writable(struct part *part)
{
	if (part->copy.data)
		return 0;
	part->copy.data = malloc((size_t)part->section->size);
	if (!part->copy.data)
		return -ENOMEM;
	part->copy.size = (size_t)part->section->size;
	memcpy(part->copy.data, part->section->data, part->copy.size);
	return 0;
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

		if (!part)
			continue;
		err = make_writable(part);
		err = err ?: relocate_section(debug, i, addresses, &part->copy, error);
	}
	return err;
}

static bool add_section(Elf *elf, size_t name, uint32_t type, const void *contents, size_t size)
{
	GElf_Shdr header = { .sh_name = (uint32_t)name, .sh_type = type, .sh_size = size };

	/* Out of memory, elf_newscn() may return half a section. Only the error code tells. */
	elf_errno();

	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = section && !elf_errno() ? elf_newdata(section) : NULL;

	if (!data)
		return false;
	data->d_buf = (void *)contents;
	data->d_size = size;
	return gelf_update_shdr(section, &header);
}

/* The new ELF file exists only as descriptors, which point at the parts where they are. */
static int assemble(struct dwarf_image *image, const struct object *debug, struct error *error)
{
	size_t name_at[PART_COUNT];
	GElf_Ehdr header;

	buffer_add(&image->names, "", 1);
	for (size_t kind = 0; kind < PART_COUNT; kind++) {
		name_at[kind] = image->names.length;
		buffer_add(&image->names, part_names[kind], strlen(part_names[kind]) + 1);
	}

	image->elf = elf_clone(debug->elf, ELF_C_EMPTY);
	if (image->names.failed || !image->elf || !gelf_getehdr(debug->elf, &header) ||
	    !gelf_newehdr(image->elf, gelf_getclass(debug->elf)))
		return -ENOMEM;
	header.e_shstrndx = 1;
	if (!gelf_update_ehdr(image->elf, &header) ||
	    !add_section(image->elf, 0, SHT_STRTAB, image->names.data, image->names.length))
		return -ENOMEM;

	for (size_t kind = 0; kind < PART_COUNT; kind++) {
		const struct part *part = &image->parts[kind];

		if (!part->section)
			continue;

		const uint8_t *data = part->copy.data ?: part->section->data;
		size_t size = part->copy.data ? part->copy.size : (size_t)part->section->size;

		if (ends_with(part_names[kind], "_str") && size && data[size - 1])
			return fail(error, EBADMSG, "%s: damaged: %s ends inside a string",
				    debug->path, part_names[kind]);
		if (!add_section(image->elf, name_at[kind], SHT_PROGBITS, data, size))
			return -ENOMEM;
	}
	return 0;
}

int dwarf_image_new(const struct object *debug, const uint64_t *addresses, struct dwarf_image **ret,
		    struct error *error)
{
	AUTO(dwarf_image_free) struct dwarf_image *image = calloc(1, sizeof(*image));

	if (!image)
		return -ENOMEM;

	int err = find_parts(image, debug, error);

	err = err ?: unpack_parts(image, debug, error);
	err = err ?: relocate_parts(image, debug, addresses, error);
	err = err ?: assemble(image, debug, error);
	if (err)
		return err;

	errno = 0;
	image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	if (!image->dwarf && errno == ENOMEM)
		return -ENOMEM;
	if (!image->dwarf)
		return fail(error, EBADMSG, "%s: unreadable DWARF: %s", debug->path,
			    dwarf_errmsg(-1));
	*ret = TAKE(image);
	return 0;
}

void dwarf_image_free(struct dwarf_image *image)
{
	if (!image)
		return;
	dwarf_end(image->dwarf);
	elf_end(image->elf);
	for (size_t kind = 0; kind < PART_COUNT; kind++)
		bytes_release(&image->parts[kind].copy);
	buffer_release(&image->names);
	free(image);
}

Dwarf *dwarf_image_handle(const struct dwarf_image *image)
{
	return image->dwarf;
}
