// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/kallsyms-view.h"

#include "boot/compare.h"
#include "boot/evidence.h"
#include "boot/results.h"

static bool has_modules(const struct kallsyms *table)
{
	array_for_each(symbol, &table->symbols)
		if (symbol->owner)
			return true;
	return false;
}

/* A mended folder has only the image's lines, and must not hide what others say of modules. */
static int find_source(const struct boot *boot, struct source **ret)
{
	*ret = NULL;
	array_for_each(source, &boot->sources) {
		const struct kallsyms *table = &(*source)->symbols;

		if (source_read_symbols(*source))
			return -ENOMEM;
		if (*ret && (*ret)->symbols.symbols.count && !has_modules(table))
			continue;
		if (table->symbols.count || (table->hidden && !*ret))
			*ret = *source;
		if (table->symbols.count && ((*source)->ops != &kcore_source || has_modules(table)))
			break;
	}
	return 0;
}

static int compare_owner(const struct boot *boot, const struct symbol_owner *owner, bool has_base,
			 struct boot_comparison *result)
{
	SCOPED(array_release) module_address_array code = {};
	uint64_t last_page = 0;

	/* Freed init code may lie below the module's own, which then starts on some later page. */
	array_for_each(line, &owner->lines) {
		const struct module_address first = { owner->name, (*line)->address };

		if (!kallsym_is_code(*line) || first.address / SMALLEST_PAGE == last_page)
			continue;
		last_page = first.address / SMALLEST_PAGE;
		if (array_push(&code, first))
			return -ENOMEM;
		if (!owner->is_scattered && has_base)
			break;
	}
	compare_module_code(boot, owner->name, &code, result);
	return 0;
}

/* A root's kallsyms is read long after its list, so it is compared only now. */
static int compare_with_loads(const struct boot *boot, struct symbol_list *list)
{
	struct error example;
	size_t near_misses = 0;
	size_t moved = 0;
	size_t same = 0;

	array_for_each(entry, &list->owners) {
		struct symbol_owner *owner = *entry;
		const struct load *load = loads_in_kernel(&boot->loads, owner->name);
		bool has_base = load && load->start;
		struct boot_comparison result = {};

		if (is_generated_owner(owner->name) || (!has_base && owner->is_scattered))
			continue;
		if (compare_owner(boot, owner, has_base, &result))
			return -ENOMEM;
		owner->has_moved = result.match == MATCH_DIFFERENT;
		same += has_base && result.match == MATCH_SAME;
		if (!moved && (owner->has_moved || result.near_misses))
			example = result.why;
		moved += owner->has_moved;
		near_misses += has_base && result.near_misses;
	}
	list->is_ignored = moved > same || only_near_misses(same, near_misses);
	if (list->is_ignored)
		log_warning(boot->log,
			    "ignoring kallsyms, which is from another boot than the module list: "
			    "in it, %s",
			    example.message);
	else if (moved)
		log_warning(boot->log,
			    "ignoring kallsyms for each module that the module list has at another "
			    "address: in it, %s",
			    example.message);
	else if (near_misses && !same)
		list->why_other_build = "kallsyms has no module's code at its listed base, and may "
					"be of another boot; save both again";
	return 0;
}

/* kallsyms has the modules in the order of the list, so a file that was cut lacks the last ones. */
static void check_last_owner(const struct boot *boot, struct symbol_list *list)
{
	struct symbol_owner *last = NULL;
	bool lacks_next = false;

	array_for_each(load, &boot->loads.modules) {
		struct symbol_owner *owner = table_get(&list->owners_by_name, (*load)->name);

		if (!(*load)->in_list)
			continue;
		lacks_next = !owner;
		last = owner ?: last;
	}
	if (!last || !lacks_next)
		return;
	array_for_each(line, &last->lines)
		if ((*line)->order + 1 == list->table->symbols.count)
			last->why_partial = "kallsyms ends before the module list does, so it "
					    "may have been cut short; save it again";
}

static void release_list(void *list)
{
	symbol_list_release(list);
}

static const struct symbol_list *make_view(const struct boot *boot)
{
	struct result_pool *pool = &boot->results->pool;
	struct symbol_list *list = result_pool_alloc(pool, sizeof(*list), release_list);
	struct kallsyms *empty = arena_alloc(&pool->arena, sizeof(*empty));
	struct source *source;

	if (!list || !empty || find_source(boot, &source) ||
	    symbol_list_init(list, source ? &source->symbols : empty))
		return NULL;
	if (!source)
		return list;

	list->is_old = source->symbols_are_old;
	list->is_ignored = list->has_two_boots;
	if (list->has_two_boots)
		log_warning(boot->log,
			    "%s: ignoring its kallsyms, which has the symbols of several boots; "
			    "save it again, with > and not >>",
			    source->name);
	else if (compare_with_loads(boot, list))
		return NULL;
	check_last_owner(boot, list);
	if (compare_image_length(&boot->kernel.image, list->ends, 0) < 0)
		list->why_other_build =
			"kallsyms gives the kernel another length than the recording; "
			"check that it is of the build that ran";
	return list;
}

const struct symbol_list *boot_kallsyms(const struct boot *boot)
{
	if (!boot->results->kallsyms)
		boot->results->kallsyms = make_view(boot);
	return boot->results->kallsyms;
}

const struct symbol_owner *kallsyms_of_load(const struct symbol_list *list, const struct load *load)
{
	static const struct symbol_owner none;
	const struct symbol_owner *owner = table_get(&list->owners_by_name, load->name);

	return owner && load_is_current(load) && !list->has_two_boots ? owner : &none;
}

int boot_locate_image(const struct boot *boot, struct image_info *image)
{
	const struct symbol_list *list = boot_kallsyms(boot);

	*image = boot->kernel.image;
	if (!list || list->is_ignored)
		return list ? 0 : -ENOMEM;
	if (list->text) {
		image->text = list->text;
		image->text_may_be_stext = false;
	}
	image->stext = list->stext ?: image->stext;
	return 0;
}
