// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/export/gdb-symbols.h"

#include <zlib.h>

#include "boot/warnings.h"
#include "formats/elf/elf-output.h"
#include "operations/export/gdb-command.h"
#include "operations/writing/listing.h"

/* A kernel's code and data alternate a few dozen times. */
#define SECTION_LIMIT 1000

static struct elf_output empty_output(const struct export_job *job, uint64_t some_address)
{
	array_for_each(module, &job->modules)
		if ((*module)->object)
			return elf_output_like((*module)->object, ET_EXEC);
	return (struct elf_output){
		.type = ET_EXEC,
		.machine = job->boot->kernel.machine,
		.is_64bit = some_address > UINT32_MAX || job->boot->kernel.machine == EM_S390,
		.big_endian = job->boot->kernel.machine == EM_S390,
	};
}

static struct output_section section_for(bool is_code, uint64_t address, uint64_t size)
{
	return (struct output_section){
		.name = is_code ? ".text" : ".data",
		.flags = SHF_ALLOC | (is_code ? SHF_EXECINSTR : SHF_WRITE),
		.address = address,
		.size = size,
	};
}

/* gdb tells functions from variables by their section. So each run of either gets one. */
static int extend_sections(struct elf_output *output, const struct kallsym *symbol)
{
	struct output_section next = section_for(kallsym_is_code(symbol), symbol->address, 1);

	if (!output->sections.count)
		return array_push(&output->sections, next);

	struct output_section *last = &output->sections.items[output->sections.count - 1];

	/* A label of data, such as __start_x, can share its address with a function. */
	if (last->address == next.address && kallsym_is_code(symbol))
		*last = next;
	last->size = next.address - last->address + 1;
	if (last->flags == next.flags || last->address == next.address ||
	    output->sections.count == SECTION_LIMIT)
		return 0;
	last->size--;
	return array_push(&output->sections, next);
}

static int add_symbol(struct elf_output *output, const struct kallsym *symbol, size_t section)
{
	struct object_symbol entry = {
		.name = symbol->name,
		.value = symbol->address,
		.section = (uint32_t)section,
		.type = kallsym_is_code(symbol) ? STT_FUNC : STT_OBJECT,
		.binding = STB_GLOBAL,
	};

	return array_push(&output->symbols, entry);
}

/* The checksum in the name tells loads apart, so that one folder goes on serving after a reboot. */
static int write_output(struct export_job *job, const struct elf_output *output, const char *owner,
			struct gdb_file *file)
{
	SCOPED(bytes_release) struct bytes contents = {};
	char name[sizeof(struct file_name) + sizeof("-12345678.elf")];

	if (!output->symbols.count || !output->machine)
		return 0;

	int err = elf_output_write(output, owner, &contents, job->error);

	if (err)
		return err;
	snprintf(name, sizeof(name), "%s-%08x.elf", file_name_for(owner).text,
		 (unsigned int)crc32_z(0, contents.data, contents.size));
	return gdb_file_put(job, name, contents.data, contents.size, file);
}

static int write_image_symbols(struct export_job *job, const struct symbol_list *list,
			       struct gdb_file *file)
{
	SCOPED(elf_output_release)
	struct elf_output output = empty_output(job, symbol_list_end(list));

	array_for_each(symbol, &list->table->symbols)
		if (!symbol->owner && symbol_is_live(job->boot, list, symbol) &&
		    (extend_sections(&output, symbol) ||
		     add_symbol(&output, symbol, output.sections.count)))
			return -ENOMEM;

	/* At the image's very end, where gdb has nothing else to name. */
	if (output.symbols.count && (list->why_partial || why_image_assumed(&job->symbols, list))) {
		struct object_symbol mark = output.symbols.items[output.symbols.count - 1];

		mark.name = MARK_ASSUMED;
		if (array_push(&output.symbols, mark))
			return -ENOMEM;
	}
	if (list->why_partial)
		log_warning(job->boot->log, "gdb may misname the kernel's frames: %s",
			    list->why_partial);
	return write_output(job, &output, KERNEL_IMAGE_NAME, file);
}

static int add_region(struct elf_output *output, const struct memory_region *region,
		      const kallsym_array *symbols)
{
	bool is_code = region->kind == KMODMAP_REGION_TEXT ||
		       region->kind == KMODMAP_REGION_INIT_TEXT;
	struct output_section section = section_for(is_code, region->start, region->size);

	if (array_push(&output->sections, section))
		return -ENOMEM;
	array_for_each(symbol, symbols)
		if ((*symbol)->address - region->start < region->size &&
		    add_symbol(output, *symbol, output->sections.count))
			return -ENOMEM;
	return 0;
}

int gdb_file_from_memory(struct export_job *job, const struct module *module, struct gdb_file *file)
{
	const struct memory_module *load = module->load->memory;

	if (!load || !job->directory)
		return 0;

	SCOPED(elf_output_release) struct elf_output output = empty_output(job, load->address);
	int err = 0;

	array_for_each(region, &load->regions)
		if (!err && region->size)
			err = add_region(
				&output, region,
				&kallsyms_of_load(job->symbols.kallsyms, module->load)->lines);
	return err ?: write_output(job, &output, module->name, file);
}

static void tell_of_folder(const struct export_job *job, struct buffer *text)
{
	static const char note[] = "the kernel image is left out; name a folder for a file of its "
				   "symbols with --output-dir";
	const struct settings *settings = job->boot->settings;

	buffer_printf(text, "\n# Note: %s.\n", note);
	if (settings->vmlinux || settings->vmcore || settings->qemu)
		log_warning(job->boot->log, "%s", note);
}

int gdb_add_kernel(struct export_job *job, struct buffer *text, bool *added)
{
	SCOPED(gdb_file_release) struct gdb_file file = {};
	const struct symbol_list *list = job->symbols.of_image;

	/* The debug file serves gdb best, even where kallsyms has given the names. */
	const struct kernel_image *image = job->symbols.image->elf ? job->symbols.image :
								     boot_debug_image(job->boot);

	if (!image)
		return -ENOMEM;

	const struct module *elf = image->elf && image->elf->resident.count ? image->elf : NULL;
	int err = 0;

	if (elf)
		err = gdb_file_prepare(job, elf, &file);
	else if (list && job->directory)
		err = write_image_symbols(job, list, &file);
	else if (list)
		tell_of_folder(job, text);
	if (err || !file.path)
		return err;

	boot_warn_of_doubt(job->boot, elf ? trust_in_file(&image->facts).why :
					    why_image_assumed(&job->symbols, list));
	buffer_add_string(text, "\n# The kernel image:\n");
	gdb_add_image_command(text, &file, elf ? image->slide : 0);
	*added = true;
	return 0;
}
