// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/info.h"

void info_release(struct source_info *info)
{
	free(info->loads.items);
	free(info->first_code.items);
	*info = (struct source_info){};
}

int info_add_list(struct source_info *info, const module_list *list)
{
	info->list_origin = ORIGIN_LIST;
	array_for_each(listed, list) {
		const struct load load = {
			.name = listed->name,
			.origin = ORIGIN_LIST,
			.life = listed->life,
			.start = listed->base,
			.size = listed->size,
			.size_is_exact = true,
			.in_list = true,
			.why_doubted = listed->is_assumed ? WRITTEN_IN_DOUBT("the module list") :
							    NULL,
		};

		if (array_push(&info->loads, load))
			return -ENOMEM;
	}
	return 0;
}

bool info_has_list(const struct source_info *info, const module_list *list)
{
	if (info->loads.count != list->count)
		return false;

	for (size_t i = 0; i < list->count; i++) {
		const struct listed_module *listed = &list->items[i];
		const struct load *load = &info->loads.items[i];

		if (load->start != listed->base || load->size != listed->size ||
		    load->life != listed->life || !streq(load->name, listed->name))
			return false;
	}
	return true;
}

bool info_has_bases(const struct source_info *info)
{
	array_for_each(load, &info->loads)
		if (load->start)
			return true;
	return false;
}

void image_info_set(struct image_info *image, const char *symbol, uint64_t address)
{
	if (streq(symbol, "_text"))
		image->text = address;
	else if (streq(symbol, "_stext"))
		image->stext = address;
}

int info_add_symbols(struct source_info *info, const struct kallsyms *table)
{
	const char *owner = NULL;

	info->image.text = kallsyms_image_address(table, "_text");
	info->image.stext = kallsyms_image_address(table, "_stext");
	array_for_each(symbol, &table->symbols) {
		if (!symbol->owner || !kallsym_is_code(symbol))
			continue;

		/* Freed init code can be listed too, so more than one address may be the base. */
		bool may_be_first = symbol->owner != owner || symbol->address % SMALLEST_PAGE == 0;

		owner = symbol->owner;
		if (may_be_first && !is_generated_owner(owner) &&
		    array_push(&info->first_code,
			       (struct module_address){ owner, symbol->address }))
			return -ENOMEM;
	}
	module_addresses_sort(&info->first_code);
	return 0;
}

static int compare_addresses(const void *left, const void *right)
{
	const struct module_address *a = left;
	const struct module_address *b = right;

	return strcmp(a->module, b->module) ?: COMPARE(a->address, b->address);
}

void module_addresses_sort(module_address_array *addresses)
{
	array_sort(addresses, compare_addresses);
}

module_address_array module_addresses_of(const module_address_array *sorted, const char *module)
{
	size_t first = 0;
	size_t count = 0;

	for (size_t end = sorted->count; first < end;) {
		size_t middle = (first + end) / 2;

		if (strcmp(sorted->items[middle].module, module) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	while (first + count < sorted->count && streq(sorted->items[first + count].module, module))
		count++;
	return (module_address_array){ count ? &sorted->items[first] : NULL, count, 0 };
}
