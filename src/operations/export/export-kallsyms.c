// SPDX-License-Identifier: LGPL-2.1-or-later
/* A kallsyms file, as the kernel would write it if it showed all that is known here. */
#include "base/limits.h"
#include "boot/warnings.h"
#include "layout/listed-size.h"
#include "operations/export/export-job.h"
#include "operations/writing/listing.h"

#define TEXT_HELD_MAX ((size_t)1 << 20)

struct writer {
	const struct boot *boot;
	const struct kernel_symbols *symbols;
	struct buffer *text;
	int digits;
	size_t lines;

	/* Of aliases perf shows the last, often a section's marker. The right one is repeated. */
	bool repeats_alias;
	struct kallsym first_alias; /* the first line at the present address */
	size_t aliases;
};

static void add_marks(struct writer *writer, const char *owner, const char *why_partial,
		      const char *why_assumed)
{
	add_kallsyms_marks(writer->text, writer->digits, owner, why_partial, why_assumed);
	boot_warn_of_doubt(writer->boot, why_assumed);
}

static void end_aliases(struct writer *writer)
{
	const struct kallsym *best = &writer->first_alias;

	if (writer->repeats_alias && writer->aliases > 1) {
		const struct symbol_list *list = writer->symbols->of_image;

		if (list)
			best = symbol_list_find(writer->boot, list, best->address).symbol;
		if (best && best->address == writer->first_alias.address && !best->owner)
			add_kallsyms_line(writer->text, writer->digits, best);
	}
	writer->aliases = 0;
}

static void add_line(struct writer *writer, const struct kallsym *symbol)
{
	if (symbol->address != writer->first_alias.address)
		end_aliases(writer);
	if (!writer->aliases++)
		writer->first_alias = *symbol;
	add_kallsyms_line(writer->text, writer->digits, symbol);
	writer->lines++;
}

/* As elf_type() in kernel/module/kallsyms.c. */
static char type_letter(const struct module *module, const struct symbol *symbol,
			const struct object_symbol *raw)
{
	const struct object_section *section = &module->object->sections[symbol->section];

	if (raw->binding == STB_WEAK)
		return raw->type == STT_OBJECT ? 'v' : 'w';
	if (section->flags & SHF_EXECINSTR)
		return 't';
	if (section->type == SHT_NOBITS)
		return 'b';
	return section->flags & SHF_WRITE ? 'd' : 'r';
}

/* As the kernel's is_exported(), which overlooks the table of GPL-only exports. */
static int find_exports(const struct module *module, const struct symbol_table *symbols,
			struct table *exports)
{
	uint32_t table = object_find_section(module->object, "__ksymtab");

	array_for_each(symbol, &symbols->symbols) {
		const char *name = symbol->name;

		if (symbol->section == table && scan_literal(&name, EXPORT_PREFIX) &&
		    table_put(exports, name, symbol))
			return -ENOMEM;
	}
	return 0;
}

/* In the kernel image, upper case stands for any global symbol. */
static int add_from_file(struct writer *writer, const struct module *module,
			 const struct symbol_table *symbols)
{
	SCOPED(table_release) struct table exports = {};
	const struct object *object = module->object;
	bool is_image = module->is_image;

	if (!is_image && find_exports(module, symbols, &exports))
		return -ENOMEM;

	array_for_each(symbol, &symbols->symbols) {
		if (!is_resident(module, symbol->section))
			continue;

		struct object_symbol raw = object_symbol(object, symbol->index);
		struct kallsym line = {
			.address = module->layout.sections[symbol->section].address +
				   symbol->offset,
			.name = symbol->name,
			.owner = is_image ? NULL : module->name,
			.type = type_letter(module, symbol, &raw),
		};

		if (raw.binding != STB_LOCAL && (is_image || table_get(&exports, symbol->name)))
			line.type = (char)(line.type - 'a' + 'A');
		add_line(writer, &line);
	}
	return 0;
}

static void add_if_live(struct writer *writer, const struct symbol_list *list,
			const struct kallsym *symbol)
{
	if (symbol_is_live(writer->boot, list, symbol))
		add_line(writer, symbol);
}

static void add_listed(struct writer *writer, const struct symbol_owner *owner, const char *why)
{
	const struct symbol_list *list = writer->symbols->kallsyms;
	const struct load *load = loads_in_kernel(&writer->boot->loads, owner->name);
	size_t before = writer->lines;

	array_for_each(symbol, &owner->lines)
		add_if_live(writer, list, *symbol);
	if (owner->is_scattered && !(load && load_base(load)))
		why = why ?: "kallsyms may list init code that was freed";
	if (writer->lines > before)
		add_marks(writer, owner->name, owner->why_partial,
			  why			     ?:
				  owner->why_assumed ?:
						       list->why_other_build);
}

static int add_module(struct export_job *job, struct writer *writer, const struct module *module)
{
	SCOPED(symbols_release) struct symbol_table symbols = {};
	const struct symbol_owner *listed = kallsyms_of_load(writer->symbols->kallsyms,
							     module->load);
	const char *why = why_module_assumed(job->boot, module, job->at);
	struct error cause;
	int err = module_has_layout(module) ? symbols_read(module->object, &symbols, &cause) : 0;

	if (err == -ENOMEM)
		return err;
	if (!err && symbols.symbols.count) {
		if (module->resident.count)
			add_kallsyms_marks(writer->text, writer->digits, module->name,
					   looks_stripped(module->object),
					   why || module_has_assumed_section(module));
		return add_from_file(writer, module, &symbols);
	}
	if (listed->lines.count && !module->file->is_replaced)
		add_listed(writer, listed, why);
	else if (module_has_layout(module))
		export_leave_out(job, module, err ? cause.message : "its file has no symbols");
	return 0;
}

static bool has_written(const struct writer *writer, const char *image_symbol)
{
	char line_end[SYMBOL_NAME_SIZE];

	snprintf(line_end, sizeof(line_end), " %s\n", image_symbol);
	return writer->text->length && strstr(writer->text->data, line_end);
}

/* perf ignores a file that lacks the symbol by which it locates the kernel. */
static void add_reference(struct writer *writer, const char *name, uint64_t address)
{
	const struct kallsym reference = { .address = address, .name = name, .type = 'A' };

	if (!has_written(writer, name))
		add_line(writer, &reference);
}

/* Returns 1 if the image has symbols, and 0 if it only got a stand-in. */
static int add_image(struct writer *writer)
{
	const struct boot *boot = writer->boot;
	const struct module *elf = writer->symbols->image->elf;
	const struct symbol_list *list = writer->symbols->of_image;

	for (size_t i = 0; list && i < list->table->symbols.count; i++)
		if (!list->table->symbols.items[i].owner)
			add_if_live(writer, list, &list->table->symbols.items[i]);
	if (!writer->lines && elf && add_from_file(writer, elf, &elf->file->stored->symbols))
		return -ENOMEM;
	end_aliases(writer);

	bool known = writer->lines > 0;

	if (known)
		add_marks(writer, NULL, list ? list->why_partial : NULL,
			  why_image_assumed(writer->symbols, list));
	if (boot->recording && boot->recording->reference) {
		const struct image_info *recorded = &boot->recording->source->info.image;

		add_reference(writer, boot->recording->reference,
			      known ? recorded->text ?: recorded->stext : 0);
	}
	if (!known || !has_written(writer, "_stext"))
		add_reference(writer, "_text", 0);
	return known;
}

/* The file has no notion of time, so an address that several programs held gets no name. */
static void add_recorded_code(struct writer *writer)
{
	const struct loads *loads = &writer->boot->loads;

	array_for_each(entry, &loads->generated) {
		const struct load *code = *entry;
		struct load_search around = {
			loads, LOAD_GENERATED, code->start, ANY_TIME, NULL, 0
		};

		if (loads_next(&around) == code && !loads_rival(&around, code))
			add_line(writer, &(struct kallsym){ .address = code->start,
							    .name = code->name,
							    .owner = code->owner,
							    .type = 't' });
	}
}

/* Generated code, and the modules that only the kallsyms beside a list has. */
static void add_rest_of_kallsyms(struct writer *writer)
{
	const struct boot *boot = writer->boot;
	const struct symbol_list *list = writer->symbols->kallsyms;

	array_for_each(entry, &list->owners) {
		const struct symbol_owner *owner = *entry;
		bool may_be_gone = is_generated_owner(owner->name) &&
				   (boot->recording || list->is_old);

		if (!loads_in_kernel(&boot->loads, owner->name) &&
		    !(boot->loads.has_bpf && streq(owner->name, "bpf")))
			add_listed(writer, owner,
				   may_be_gone ? "BPF programs and trampolines come and go" : NULL);
	}
}

int export_image_symbols(const struct boot *boot, struct buffer *text)
{
	struct kernel_symbols symbols;

	if (boot_symbols(boot, &symbols))
		return -ENOMEM;
	return add_image(&(struct writer){ boot, &symbols, text,
					   address_digits(boot, &symbols, &(module_array){}),
					   .repeats_alias = true });
}

int export_kallsyms(struct export_job *job, struct buffer *text, FILE *stream)
{
	struct writer writer = { job->boot, &job->symbols, text,
				 .digits = address_digits(job->boot, &job->symbols,
							  &job->modules) };
	int err = add_image(&writer) < 0 ? -ENOMEM : 0;
	size_t image_lines = writer.lines;

	array_for_each(module, &job->modules) {
		err = err ?: add_module(job, &writer, *module);
		if (!err && stream && writer.lines > image_lines && text->length > TEXT_HELD_MAX)
			err = export_send(text, stream, job->error);
	}
	if (err)
		return err;
	if (writer.lines == image_lines)
		return export_fail_empty(job);
	if (job->named)
		return 0;
	add_recorded_code(&writer);
	add_rest_of_kallsyms(&writer);
	return 0;
}
