// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/elf/object.h"

#include <gelf.h>
#include <pthread.h>
#include <zlib.h>

#include "base/cursor.h"
#include "base/decompress.h"
#include "base/limits.h"
#include "base/partial-file.h"
#include "base/text.h"

/* Where the bytes come from that the image still lacks. */
struct supply {
	struct partial_file *file; /* NULL if the image is complete */
	enum object_parts parts;
};

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

static int damaged(const struct object *object, const char *cause, struct error *error)
{
	return fail(error, EBADMSG, "%s: damaged ELF file: %s", object->path, cause);
}

static int read_header(struct object *object, struct error *error)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	GElf_Ehdr header;
	size_t count;

	if (object->image.size < SELFMAG || memcmp(object->image.data, ELFMAG, SELFMAG) != 0)
		return fail(error, ENOEXEC, "%s: not an ELF file", object->path);

	pthread_once(&once, start_libelf);
	errno = 0; /* libelf's own error codes are private */
	object->elf = elf_memory((char *)object->image.data, object->image.size);
	if (!object->elf && errno == ENOMEM)
		return -ENOMEM;
	if (!object->elf || !gelf_getehdr(object->elf, &header))
		return damaged(object, "the header is truncated or invalid", error);

	/* libelf reports no sections, rather than an error, when their headers are cut off. */
	if (elf_getshdrnum(object->elf, &count) < 0 || !count)
		return fail(error, EBADMSG, "%s: truncated: the section headers are missing",
			    object->path);
	if (count > LIMIT_SECTIONS)
		return fail(error, EFBIG, "%s: more than the limit of %zu sections", object->path,
			    LIMIT_SECTIONS);

	object->type = header.e_type;
	object->machine = header.e_machine;
	object->flags = header.e_flags;
	object->is_64bit = header.e_ident[EI_CLASS] == ELFCLASS64;
	object->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	object->section_count = (uint32_t)count;
	return 0;
}

/* The name of a section, or of the one that it relocates. */
static const char *subject_of(const struct object_section *section)
{
	const char *name = section->name;

	if (!scan_literal(&name, ".rela"))
		scan_literal(&name, ".rel");
	return name;
}

static bool is_debug_data(const struct object_section *section)
{
	const char *name = subject_of(section);

	return !(section->flags & SHF_ALLOC) &&
	       (starts_with(name, ".debug") || starts_with(name, ".zdebug") || streq(name, ".BTF"));
}

static bool is_symbol_table(const struct object_section *section)
{
	return section->type == SHT_SYMTAB || section->type == SHT_SYMTAB_SHNDX;
}

/* A vmlinux may keep relocations that its linker has applied, and they are half of its size. */
static bool serves_lines(const struct object *object, const struct object_section *section)
{
	static const char *const unused[] = { "debug_loc", "debug_frame", "debug_mac", "BTF" };

	for (size_t i = 0; i < ARRAY_SIZE(unused); i++)
		if (strstr(section->name, unused[i]))
			return false;
	return is_debug_data(section) &&
	       (object->type == ET_REL || subject_of(section) == section->name);
}

static bool is_wanted(const struct object *object, const struct object_section *section,
		      enum object_parts parts)
{
	if (parts == OBJECT_WITHOUT_DEBUG)
		return !is_debug_data(section);
	if (section->type == SHT_NOTE || section->type == SHT_STRTAB ||
	    streq(section->name, ".modinfo") || streq(section->name, THIS_MODULE))
		return true;
	if (is_symbol_table(section) || starts_with(section->name, ".gnu_debug"))
		return parts != OBJECT_HEADERS;
	return parts == OBJECT_FOR_LINES && serves_lines(object, section);
}

/* Plain DWARF that needs no relocation can be read a unit at a time. */
static bool can_defer(const struct object *object, const struct object_section *section)
{
	return object->type != ET_REL && section->data && section->type == SHT_PROGBITS &&
	       starts_with(section->name, ".debug_") && !(section->flags & SHF_COMPRESSED);
}

static int fetch(const struct supply *supply, const struct object_section *section,
		 struct error *error)
{
	if (!supply->file || !section->data)
		return 0;
	return partial_file_fetch(supply->file, section->file_offset, section->size, error);
}

static int read_section(struct object *object, uint32_t index, const struct supply *supply,
			struct error *error)
{
	struct object_section *section = &object->sections[index];
	GElf_Shdr header;

	if (!gelf_getshdr(elf_getscn(object->elf, index), &header))
		return damaged(object, elf_errmsg(-1), error);

	*section = (struct object_section){
		.flags = header.sh_flags,
		.address = header.sh_addr,
		.file_offset = header.sh_offset,
		.size = header.sh_size,
		.alignment = header.sh_addralign ?: 1,
		.type = header.sh_type,
		.link = header.sh_link,
		.info = header.sh_info,
	};
	if (section->type != SHT_NOBITS && section->type != SHT_NULL) {
		if (add_saturating(header.sh_offset, header.sh_size) > object->image.size)
			return fail(error, EBADMSG,
				    "%s: truncated or damaged: section %u lies outside the file",
				    object->path, index);
		section->data = object->image.data + header.sh_offset;
	}
	if ((section->flags & SHF_ALLOC) && (section->alignment & (section->alignment - 1)))
		return damaged(object, "a section's alignment is not a power of two", error);

	int err = index == object->section_names ? fetch(supply, section, error) : 0;

	if (err)
		return err;
	section->name = object_string(object, object->section_names, header.sh_name);
	if (!section->name)
		return damaged(object, "a section has no valid name", error);
	if (index == object->section_names)
		return 0;
	if (supply->file && !is_wanted(object, section, supply->parts))
		section->data = NULL;
	if (supply->file && supply->parts == OBJECT_FOR_LINES && can_defer(object, section)) {
		section->data = NULL;
		section->deferred = true;
	}
	return fetch(supply, section, error);
}

/* libelf 0.188 misreads an extended index in a 32-bit file of the other byte order. */
static uint32_t find_section_names(const struct object *object)
{
	GElf_Ehdr header;
	GElf_Shdr first;

	if (!gelf_getehdr(object->elf, &header))
		return 0;
	if (header.e_shstrndx != SHN_XINDEX)
		return header.e_shstrndx;
	return gelf_getshdr(elf_getscn(object->elf, 0), &first) ? first.sh_link : 0;
}

static int read_sections(struct object *object, const struct supply *supply, struct error *error)
{
	uint32_t names = find_section_names(object);

	if (!names || names >= object->section_count)
		return damaged(object, "it has no table of section names", error);

	object->sections = calloc(object->section_count, sizeof(*object->sections));
	if (!object->sections)
		return -ENOMEM;
	object->sections[0] = (struct object_section){ .name = "", .alignment = 1 };

	object->section_names = names;

	int err = read_section(object, names, supply, error);

	for (uint32_t i = 1; !err && i < object->section_count; i++)
		if (i != names)
			err = read_section(object, i, supply, error);
	return err;
}

static int read_symbol_table(struct object *object, struct error *error)
{
	for (uint32_t i = 1; i < object->section_count && !object->symtab; i++)
		if (object->sections[i].type == SHT_SYMTAB)
			object->symtab = i;
	if (!object->symtab)
		return 0;

	const struct object_section *table = &object->sections[object->symtab];
	uint64_t count = table->size / (object->is_64bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));

	if (count > LIMIT_SYMBOLS)
		return fail(error, EFBIG, "%s: more than the limit of %zu symbols", object->path,
			    LIMIT_SYMBOLS);
	if (!object_string(object, table->link, 0))
		return damaged(object, "its symbols have no table of names", error);

	if (table->flags & SHF_COMPRESSED)
		return damaged(object, "its symbol table is unreadable", error);
	object->symbol_count = table->data ? (uint32_t)count : 0;

	for (uint32_t i = 1; i < object->section_count && !object->symtab_indexes; i++)
		if (object->sections[i].type == SHT_SYMTAB_SHNDX &&
		    object->sections[i].link == object->symtab)
			object->symtab_indexes = i;
	return 0;
}

/* Sections may overlap, so the sum stops after as many bytes as the file has. */
static uint32_t checksum_of(const struct object *object)
{
	uint64_t left = object->image.size;
	unsigned long sum = 0;

	for (uint32_t i = 1; i < object->section_count; i++) {
		const struct object_section *section = &object->sections[i];

		if (!section->data || is_debug_data(section) || section->size > left)
			continue;
		sum = crc32_z(sum, section->data, (size_t)section->size);
		left -= section->size;
	}
	return (uint32_t)sum;
}

static void read_identity(struct object *object)
{
	for (uint32_t i = 1; i < object->section_count; i++) {
		const struct object_section *section = &object->sections[i];
		const char *name = section->name;

		if (section->type == SHT_NOTE && !object->build_id.size)
			build_id_from_notes(&object->build_id, section->data, (size_t)section->size,
					    object->big_endian);
		if (!section->size)
			continue;
		if (section->type == SHT_NOBITS || section->type == SHT_NULL)
			object->debug_only |= streq(name, ".text") || streq(name, ".modinfo");
		else
			object->has_debug_info |= streq(name, ".debug_info") ||
						  streq(name, ".zdebug_info");
	}
	if (!object->build_id.size)
		object->checksum = checksum_of(object);
}

static int keep_file_open(struct object *object, struct partial_file *file)
{
	object->file = malloc(sizeof(*file));
	if (!object->file)
		return -ENOMEM;
	*object->file =
		(struct partial_file){ .path = object->path, .fd = file->fd, .stamp = file->stamp };
	file->fd = -1;
	return 0;
}

static int parse(const char *path, struct bytes *contents, const struct supply *supply,
		 struct object **ret, struct error *error)
{
	AUTO(object_free) struct object *object = calloc(1, sizeof(*object));

	if (!object) {
		bytes_release(contents);
		return -ENOMEM;
	}
	object->image = *contents;
	*contents = (struct bytes){};
	object->compression = compression_of(&object->image);
	object->path = strdup(path);
	if (!object->path)
		return -ENOMEM;

	int err = decompress(&object->image, LIMIT_UNPACKED_SIZE, path, error);

	err = err ?: read_header(object, error);
	err = err ?: read_sections(object, supply, error);
	err = err ?: read_symbol_table(object, error);
	if (!err && supply->file)
		err = partial_file_check(supply->file, error);
	if (!err && supply->file && supply->parts == OBJECT_FOR_LINES && object->type != ET_REL)
		err = keep_file_open(object, supply->file);
	if (err)
		return err;

	read_identity(object);
	*ret = TAKE(object);
	return 0;
}

int object_parse(const char *path, struct bytes *contents, struct object **ret, struct error *error)
{
	return parse(path, contents, &(struct supply){}, ret, error);
}

/* With too many sections for e_shnum, the first header holds their count as its size. */
static int fetch_section_headers(struct partial_file *file, struct error *error)
{
	const struct bytes *image = &file->bytes;
	bool wide = image->data[EI_CLASS] == ELFCLASS64;
	bool big_endian = image->data[EI_DATA] == ELFDATA2MSB;
	uint64_t entry_size = wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
	struct cursor header = cursor_over(image->data, image->size, big_endian);
	struct cursor first = header;

	cursor_take(&header, wide ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff));

	uint64_t offset = wide ? cursor_u64(&header) : cursor_u32(&header);
	int err = partial_file_fetch(file, offset, entry_size, error);

	cursor_take(&header, offsetof(Elf64_Ehdr, e_shnum) - offsetof(Elf64_Ehdr, e_flags));
	cursor_take(&first, offset);
	cursor_take(&first, wide ? offsetof(Elf64_Shdr, sh_size) : offsetof(Elf32_Shdr, sh_size));

	uint64_t count = cursor_u16(&header);

	if (!count)
		count = wide ? cursor_u64(&first) : cursor_u32(&first);
	if (err)
		return err;
	return partial_file_fetch(file, offset, MIN(count, LIMIT_SECTIONS) * entry_size, error);
}

int object_open_parts(const char *path, enum object_parts parts, struct object **ret,
		      struct error *error)
{
	SCOPED(partial_file_release) struct partial_file file;
	struct supply supply = { .parts = parts };
	int err = partial_file_open(&file, path, error);

	err = err ?: partial_file_fetch(&file, 0, sizeof(Elf64_Ehdr), error);
	if (err)
		return err;

	bool is_elf = file.bytes.size > EI_NIDENT && memcmp(file.bytes.data, ELFMAG, SELFMAG) == 0;

	if (is_elf && parts != OBJECT_WHOLE) {
		supply.file = &file;
		err = fetch_section_headers(&file, error);
	} else if (is_elf || compression_of(&file.bytes)) {
		err = partial_file_fetch(&file, 0, file.bytes.size, error);
		err = err ?: partial_file_check(&file, error);
	}
	if (err)
		return err;

	struct bytes contents = partial_file_hand_over(&file);

	return parse(path, &contents, &supply, ret, error);
}

void object_free(struct object *object)
{
	if (!object)
		return;
	elf_end(object->elf);
	bytes_release(&object->image);
	if (object->file)
		partial_file_release(object->file);
	free(object->file);
	free(object->remains);
	free(object->sections);
	free(object->path);
	free(object);
}
