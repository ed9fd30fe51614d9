// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/elf/elf-output.h"

#include <endian.h>
#include <gelf.h>
#include <lzma.h>
#include <string.h>
#include <sys/mman.h>
#include <zlib.h>

/* The note, the symbols, their names and the names of the sections. */
#define OWN_SECTIONS 4

/* No reader needs more of a section's place in the file, and more would only pad it. */
#define FILE_ALIGNMENT_MAX 64

struct id_note {
	Elf32_Nhdr header;
	char owner[sizeof(ELF_NOTE_GNU)];
	uint8_t id[BUILD_ID_MAX];
};

/* libelf reads all of this only when it writes the file. */
struct writer {
	const struct elf_output *output;
	Elf *elf;
	uint64_t end; /* of what has a place in the file so far */
	struct id_note note;
	uint64_t note_offset;
	void *symbols;
	struct buffer symbol_names;
	struct buffer section_names;
};

static void writer_release(struct writer *writer)
{
	elf_end(writer->elf);
	free(writer->symbols);
	buffer_release(&writer->symbol_names);
	buffer_release(&writer->section_names);
}

struct elf_output elf_output_like(const struct object *model, uint16_t type)
{
	return (struct elf_output){
		.type = type,
		.machine = model->machine,
		.flags = model->flags,
		.is_64bit = model->is_64bit,
		.big_endian = model->big_endian,
	};
}

void elf_output_release(struct elf_output *output)
{
	free(output->sections.items);
	free(output->symbols.items);
}

static uint32_t add_name(struct buffer *table, const char *name)
{
	size_t offset = table->length;

	buffer_add(table, name, strlen(name) + 1);
	return (uint32_t)offset;
}

/* A 32-bit file's addresses wrap around, and libelf refuses those that are too wide. */
static uint64_t to_word(const struct writer *writer, uint64_t value)
{
	return writer->output->is_64bit ? value : (uint32_t)value;
}

/* Appends a section, and sets its offset in @header. Like all below, false if libelf failed. */
static bool add_section(struct writer *writer, GElf_Shdr *header, const void *contents,
			Elf_Type type)
{
	Elf_Scn *section = elf_newscn(writer->elf);
	Elf_Data *data = section ? elf_newdata(section) : NULL;

	if (!data)
		return false;

	header->sh_addralign = MAX(header->sh_addralign, 1);
	header->sh_offset = round_up(writer->end, MIN(header->sh_addralign, FILE_ALIGNMENT_MAX));
	if (header->sh_type != SHT_NOBITS) {
		writer->end = header->sh_offset + header->sh_size;
		data->d_buf = (void *)contents;
		data->d_size = (size_t)header->sh_size;
	}
	data->d_type = type;
	data->d_align = 1;
	return gelf_update_shdr(section, header);
}

static bool add_given_sections(struct writer *writer)
{
	array_for_each(section, &writer->output->sections) {
		GElf_Shdr header = {
			.sh_name = add_name(&writer->section_names, section->name),
			.sh_type = section->data ? section->type : SHT_NOBITS,
			.sh_flags = section->flags,
			.sh_addr = to_word(writer, section->address),
			.sh_size = section->size,
			.sh_addralign = section->alignment,
		};

		if (!add_section(writer, &header, section->data, ELF_T_BYTE))
			return false;
	}
	return true;
}

static bool add_build_id(struct writer *writer)
{
	const struct build_id *id = &writer->output->build_id;

	if (!id->size)
		return true;

	GElf_Shdr header = {
		.sh_name = add_name(&writer->section_names, ".note.gnu.build-id"),
		.sh_type = SHT_NOTE,
		.sh_size = offsetof(struct id_note, id) + round_up(id->size, sizeof(uint32_t)),
		.sh_addralign = sizeof(uint32_t),
	};

	writer->note = (struct id_note){
		.header = { sizeof(ELF_NOTE_GNU), id->size, NT_GNU_BUILD_ID },
		.owner = ELF_NOTE_GNU,
	};
	memcpy(writer->note.id, id->bytes, id->size);
	writer->note_offset = round_up(writer->end, header.sh_addralign);
	return add_section(writer, &header, &writer->note, ELF_T_NHDR);
}

static bool put_symbols(struct writer *writer, Elf_Data *table, bool locals, int *count)
{
	array_for_each(symbol, &writer->output->symbols) {
		if ((symbol->binding == STB_LOCAL) != locals)
			continue;

		GElf_Sym entry = {
			.st_name = add_name(&writer->symbol_names, symbol->name),
			.st_info = (uint8_t)GELF_ST_INFO(symbol->binding, symbol->type),
			.st_shndx = symbol->section == OBJECT_NO_SECTION ?
					    SHN_ABS :
					    (uint16_t)symbol->section,
			.st_value = to_word(writer, symbol->value),
			.st_size = to_word(writer, symbol->size),
		};

		if (!gelf_update_sym(table, (*count)++, &entry))
			return false;
	}
	return true;
}

static bool add_strings(struct writer *writer, const char *name, const struct buffer *strings)
{
	GElf_Shdr header = { .sh_name = add_name(&writer->section_names, name),
			     .sh_type = SHT_STRTAB };

	header.sh_size = strings->length; /* which may have just grown by @name */
	return add_section(writer, &header, strings->data, ELF_T_BYTE);
}

static bool add_symbol_table(struct writer *writer)
{
	size_t entry_size = gelf_fsize(writer->elf, ELF_T_SYM, 1, EV_CURRENT);
	GElf_Shdr header = {
		.sh_name = add_name(&writer->section_names, ".symtab"),
		.sh_type = SHT_SYMTAB,
		.sh_size = (writer->output->symbols.count + 1) * entry_size,
		.sh_addralign = sizeof(uint64_t),
		.sh_entsize = entry_size,
	};
	size_t index;
	int count = 1;

	if (elf_getshdrnum(writer->elf, &index) ||
	    !add_section(writer, &header, writer->symbols, ELF_T_SYM))
		return false;

	Elf_Scn *section = elf_getscn(writer->elf, MAX(index, 1));
	Elf_Data *table = elf_getdata(section, NULL);

	if (!put_symbols(writer, table, true, &count))
		return false;
	header.sh_info = (uint32_t)count;
	header.sh_link = (uint32_t)elf_ndxscn(section) + 1;
	return put_symbols(writer, table, false, &count) && gelf_update_shdr(section, &header) &&
	       add_strings(writer, ".strtab", &writer->symbol_names);
}

typedef ARRAY(GElf_Phdr) segment_array;

static int compare_segments(const void *a, const void *b)
{
	return COMPARE(((const GElf_Phdr *)a)->p_vaddr, ((const GElf_Phdr *)b)->p_vaddr);
}

/* @segments has room for one for each section. */
static bool add_segments(struct writer *writer, segment_array *segments)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(writer->elf, section));) {
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header))
			return false;
		if (!(header.sh_flags & SHF_ALLOC) || !header.sh_size)
			continue;
		segments->items[segments->count++] = (GElf_Phdr){
			.p_type = PT_LOAD,
			.p_flags = PF_R | (header.sh_flags & SHF_WRITE ? PF_W : 0) |
				   (header.sh_flags & SHF_EXECINSTR ? PF_X : 0),
			.p_offset = header.sh_offset,
			.p_vaddr = header.sh_addr,
			.p_paddr = header.sh_addr,
			.p_filesz = header.sh_type == SHT_NOBITS ? 0 : header.sh_size,
			.p_memsz = header.sh_size,
			.p_align = 1,
		};
	}
	array_sort(segments, compare_segments);
	if (segments->count && !gelf_newphdr(writer->elf, segments->count))
		return false;
	for (size_t i = 0; i < segments->count; i++)
		if (!gelf_update_phdr(writer->elf, (int)i, &segments->items[i]))
			return false;
	return true;
}

static bool finish_header(struct writer *writer, bool has_segments)
{
	const struct elf_output *output = writer->output;
	GElf_Ehdr header;
	size_t sections;

	if (!gelf_getehdr(writer->elf, &header) || elf_getshdrnum(writer->elf, &sections))
		return false;
	header.e_ident[EI_DATA] = output->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
	header.e_type = output->type;
	header.e_machine = output->machine;
	header.e_version = EV_CURRENT;
	header.e_flags = output->flags;
	header.e_phoff = has_segments ? gelf_fsize(writer->elf, ELF_T_EHDR, 1, EV_CURRENT) : 0;
	header.e_shoff = round_up(writer->end, sizeof(uint64_t));
	header.e_shstrndx = (uint16_t)(sections - 1);
	return gelf_update_ehdr(writer->elf, &header);
}

static bool describe(struct writer *writer, segment_array *segments)
{
	const struct elf_output *output = writer->output;

	if (!writer->elf || !gelf_newehdr(writer->elf, output->is_64bit ? ELFCLASS64 : ELFCLASS32))
		return false;

	/* libelf's own layout would give the offsets too late for the program headers. */
	elf_flagelf(writer->elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_PERMISSIVE);
	writer->end = gelf_fsize(writer->elf, ELF_T_EHDR, 1, EV_CURRENT);
	if (output->type == ET_EXEC)
		writer->end += gelf_fsize(writer->elf, ELF_T_PHDR, output->sections.count,
					  EV_CURRENT);

	add_name(&writer->section_names, "");
	add_name(&writer->symbol_names, "");
	return add_given_sections(writer) && add_build_id(writer) && add_symbol_table(writer) &&
	       add_strings(writer, ".shstrtab", &writer->section_names) &&
	       (output->type != ET_EXEC || add_segments(writer, segments)) &&
	       finish_header(writer, segments->count);
}

static int write_file(const struct elf_output *output, const char *name, struct bytes *file,
		      uint64_t *note_offset, struct error *error)
{
	if (output->sections.count >= SHN_LORESERVE - 1 - OWN_SECTIONS)
		return fail(error, E2BIG, "%s: too many sections for one ELF file", name);

	/* libelf writes only to a descriptor. */
	AUTO(close) int fd = memfd_create("kmodmap", MFD_CLOEXEC);

	if (fd < 0)
		return fail_errno(error, name);

	SCOPED(writer_release) struct writer writer = { .output = output };
	SCOPED(array_release) segment_array segments = {};

	writer.symbols = calloc(output->symbols.count + 1, sizeof(Elf64_Sym));
	if (!writer.symbols || !array_reserve(&segments, output->sections.count + 1))
		return -ENOMEM;

	elf_version(EV_CURRENT);
	errno = 0;
	writer.elf = elf_begin(fd, ELF_C_WRITE, NULL);

	bool described = describe(&writer, &segments);

	if (writer.symbol_names.failed || writer.section_names.failed)
		return -ENOMEM;

	int64_t size = described ? elf_update(writer.elf, ELF_C_WRITE) : -1;

	if (size < 0 && errno)
		return fail_errno(error, name);
	if (size < 0)
		return fail(error, EINVAL, "%s: cannot be written as ELF: %s", name,
			    elf_errmsg(-1));

	void *data = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);

	if (data == MAP_FAILED)
		return fail_errno(error, name);
	*file = (struct bytes){ .data = data, .size = (size_t)size, .mapped = true };
	*note_offset = writer.note_offset;
	return 0;
}

int elf_output_write(const struct elf_output *output, const char *name, struct bytes *file,
		     struct error *error)
{
	uint64_t note_offset;

	return write_file(output, name, file, &note_offset, error);
}

/* The ID guards against accidents only, so checksums will do. It has the usual 20 bytes. */
int elf_output_write_with_own_id(struct elf_output *output, const char *name, struct bytes *file,
				 struct error *error)
{
	struct __attribute__((packed)) {
		uint64_t crc64;
		uint32_t crc32;
		uint64_t size;
	} id;
	uint64_t note_offset = 0;

	output->build_id = (struct build_id){ .size = sizeof(id) };

	int err = write_file(output, name, file, &note_offset, error);

	if (err)
		return err;
	id.crc64 = htole64(lzma_crc64(file->data, file->size, 0));
	id.crc32 = htole32((uint32_t)crc32_z(0, file->data, file->size));
	id.size = htole64(file->size);
	memcpy(output->build_id.bytes, &id, sizeof(id));
	memcpy(file->data + note_offset + offsetof(struct id_note, id), &id, sizeof(id));
	return 0;
}
