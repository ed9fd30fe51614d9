// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/symbol-search.h"

#include "boot/evidence.h"
#include "boot/image.h"
#include "lookup/oops-size.h"

static void add_match(struct symbol_search *search, const struct symbol_match *match, bool is_code,
		      bool fits)
{
	struct symbol_matches *matches = fits ? &search->fitting : &search->other;

	if (fits && !is_code && search->query->size)
		matches = &search->data;
	matches->count++;
	matches->last = *match;
}

static int match_in_file(struct symbol_search *search, const struct module *module,
			 const struct symbol *symbol)
{
	const struct placement *place = &module->layout.sections[symbol->section];
	bool is_code = place->code;
	uint64_t size = search->query->size;

	if (!place->loaded)
		return 0;
	module = oops_size_module(search->boot, module, symbol);
	if (!module)
		return -ENOMEM;

	struct symbol_match match = { module, symbol, .size = oops_size(module, symbol) };

	add_match(search, &match, is_code, !size || oops_size_fits(module, symbol, size));
	return 0;
}

/* Returns 1 once the file's symbols are read, or 0 if it surely has none of that name. */
static int read_if_defined(struct symbol_search *search, struct stored_file *file, const char *name)
{
	int result = stored_file_may_define(file, name);

	if (result <= 0)
		return result;
	return stored_file_read_symbols(file, search->error) ?: 1;
}

/*
 * Compilers rename a static f, as to "f.constprop.0". An oops has the whole name, but some kernels
 * leave out the ".llvm.NUMBER" of Clang's LTO. The cold part of a function is not that function.
 */
static bool is_clone(const struct symbol_search *search, const char *name)
{
	if (!starts_with(name, search->stem))
		return false;

	const char *suffix = name + strlen(search->query->symbol);

	if (search->query->size)
		return starts_with(suffix, ".llvm.");
	return clone_suffix(suffix) == suffix && !strstr(suffix, ".cold") &&
	       !strstr(suffix, ".part.");
}

static int search_file_for_clones(struct symbol_search *search, const struct module *module)
{
	struct stored_file *file = module->file->stored;
	int result = read_if_defined(search, file, search->stem);

	if (result <= 0)
		return result;
	array_for_each(symbol, &file->symbols.symbols)
		if (!symbol->descriptor && is_clone(search, symbol->name) &&
		    match_in_file(search, module, symbol))
			return -ENOMEM;
	return 0;
}

static int search_file(struct symbol_search *search, const struct module *module)
{
	struct stored_file *file = module->file->stored;
	const struct symbol *symbol = NULL;
	int result = read_if_defined(search, file, search->query->symbol);

	if (result > 0)
		result = symbols_named(&file->symbols, search->query->symbol, &symbol);

	/* A typed name prefers the symbol of just that name. In an oops it may be either. */
	bool may_be_shortened = !symbol || search->query->size;

	for (; !result && symbol; symbol = symbol->namesake)
		result = match_in_file(search, module, symbol);
	return result || !may_be_shortened ? result : search_file_for_clones(search, module);
}

static void match_listed(struct symbol_search *search, const struct symbol_list *list,
			 const struct kallsym *listed, const struct module *module)
{
	if (!symbol_is_live(search->boot, list, listed))
		return;

	uint64_t size = search->query->size;
	struct listed_place place = symbol_list_find(search->boot, list, listed->address);
	struct symbol_match match = { module, NULL, listed, place.size, place.end };
	bool comparable = size && match.size != KMODMAP_UNKNOWN && kallsym_is_code(listed);

	if (place.covers)
		add_match(search, &match, kallsym_is_code(listed),
			  !comparable || match.size == size);
}

static void match_if_clone(struct symbol_search *search, const struct symbol_list *list,
			   const struct kallsym *listed, const struct module *module)
{
	if (is_clone(search, listed->name))
		match_listed(search, list, listed, module);
}

/* @module is NULL for the image and generated code, whose symbols are then searched by @owner. */
static int search_listed(struct symbol_search *search, const struct symbol_list *list,
			 const struct module *module, const char *owner)
{
	const struct kallsym *listed;
	int err = kallsyms_named(list->table, search->query->symbol, &listed);
	bool tries_clones = !listed && search->tries_listed_clones;

	if (tries_clones && module)
		array_for_each(line, &kallsyms_of_load(list, module->load)->lines)
			match_if_clone(search, list, *line, module);
	if (tries_clones && streq(owner, KERNEL_IMAGE_NAME))
		array_for_each(line, &list->table->symbols)
			if (!line->owner)
				match_if_clone(search, list, line, NULL);

	for (; listed; listed = kallsyms_namesake(list->table, listed))
		if (streq(listed->owner ?: KERNEL_IMAGE_NAME, owner))
			match_listed(search, list, listed, module);
	return err;
}

static int search_kallsyms(struct symbol_search *search, const struct module *module,
			   const char *owner)
{
	const struct symbol_list *list = boot_kallsyms(search->boot);

	return list ? search_listed(search, list, module, owner) : -ENOMEM;
}

static int search_image(struct symbol_search *search)
{
	struct kernel_symbols symbols;

	if (boot_symbols(search->boot, &symbols))
		return -ENOMEM;

	/* A symbol needs no KASLR offset, so the debug package serves even without one. */
	const struct kernel_image *image = symbols.image->elf || symbols.of_image ?
						   symbols.image :
						   boot_debug_image(search->boot);

	if (!image || image->elf)
		return image ? search_file(search, image->elf) : -ENOMEM;
	return symbols.of_image ? search_listed(search, symbols.of_image, NULL, KERNEL_IMAGE_NAME) :
				  0;
}

/* A stripped file lacks the static functions, and so has other sizes for the rest. */
static int search_debug_file(struct symbol_search *search, const struct module *module)
{
	struct stored_file *file = module->file->stored;
	const struct symbol *symbol = NULL;
	int result = stored_file_read_debug_symbols(file, search->boot->debug_search);

	if (result <= 0)
		return result;
	result = symbols_named(&file->debug_symbols, search->query->symbol, &symbol);
	if (!symbol)
		array_for_each(other, &file->debug_symbols.symbols)
			if (is_clone(search, other->name))
				result = result ?: match_in_file(search, module, other);
	for (; !result && symbol; symbol = symbol->namesake)
		result = match_in_file(search, module, symbol);
	return result;
}

static int search_module(struct symbol_search *search, const struct module *module)
{
	size_t found = search->fitting.count;

	if (!module_has_layout(module))
		return search_kallsyms(search, module, module->name);

	int err = search_file(search, module);

	return err || search->fitting.count > found ? err : search_debug_file(search, module);
}

/* kallsyms, where there is one, says which modules' files are worth opening. */
static int list_candidates(struct symbol_search *search, load_list *candidates)
{
	const struct loads *loads = &search->boot->loads;
	const struct symbol_list *list = boot_kallsyms(search->boot);
	const struct kallsym *first;

	if (!list || kallsyms_named(list->table, search->query->symbol, &first))
		return -ENOMEM;

	array_for_each(load, &loads->modules) {
		const struct kallsym *listed = first;

		while (listed && !(listed->owner && streq(listed->owner, (*load)->name)))
			listed = kallsyms_namesake(list->table, listed);
		if ((listed || !first || !kallsyms_of_load(list, *load)->lines.count) &&
		    *load == loads_named(loads, (*load)->name, search->at) &&
		    array_push(candidates, *load))
			return -ENOMEM;
	}
	array_for_each(file, &search->boot->inputs->module_files) {
		const struct load *load = boot_load_named(search->boot, file->module, search->at);

		if (!load || (!load_is_in_kernel(load) && array_push(candidates, load)))
			return -ENOMEM;
	}
	return 0;
}

static int search_everywhere(struct symbol_search *search)
{
	SCOPED(array_release) load_list candidates = {};
	int err = search_image(search);

	/* An oops gives a size, and names the module unless there is none. */
	if (err || (search->query->size && search->fitting.count))
		return err;

	err = search_kallsyms(search, NULL, "bpf") ?: list_candidates(search, &candidates);
	err = err ?: boot_prefetch(search->boot, &candidates);
	array_for_each(load, &candidates) {
		const struct module *module = err ? NULL :
						    boot_module(search->boot, *load, NEED_CODE);

		err = err ?: module ? search_module(search, module) : -ENOMEM;
	}
	return err;
}

static int search_without_module(struct symbol_search *search)
{
	const char *owner = search->query->module.text;

	if (!owner[0])
		return search_everywhere(search);
	return streq(owner, KERNEL_IMAGE_NAME) ? search_image(search) :
						 search_kallsyms(search, NULL, owner);
}

int symbol_search_run(struct symbol_search *search, const struct module *named)
{
	stpcpy(stpcpy(search->stem, search->query->symbol), ".");

	int err = named ? search_module(search, named) : search_without_module(search);

	/* An oops agrees with the kallsyms of its kernel, whether that shortens names or not. */
	if (err || search->fitting.count || search->other.count || search->query->size)
		return err;
	search->tries_listed_clones = true;
	return named ? search_module(search, named) : search_without_module(search);
}
