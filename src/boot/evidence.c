// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/evidence.h"

#include <stdarg.h>
#include <stdio.h>

#include "boot/results.h"

struct sysfs_index {
	ARRAY(struct sysfs_address) addresses;
};

int boot_read_file(const struct boot *boot, const char *path, struct buffer *contents)
{
	buffer_clear(contents);
	array_for_each(source, &boot->sources)
		if (!contents->length && (*source)->ops->read &&
		    (*source)->ops->read(*source, path, contents))
			return -ENOMEM;
	return 0;
}

int boot_read_build_id(const struct boot *boot, const char *module, struct build_id *id)
{
	*id = (struct build_id){};
	array_for_each(source, &boot->sources)
		if (!id->size && (*source)->ops->build_id &&
		    (*source)->ops->build_id(*source, module, id))
			return -ENOMEM;
	return 0;
}

int boot_image_build_id(const struct boot *boot, struct build_id *id)
{
	*id = boot->kernel.image.build_id;
	return id->size ? 0 : boot_read_build_id(boot, NULL, id);
}

const sysfs_sections *boot_sysfs(const struct boot *boot, const struct load *load)
{
	static const sysfs_sections none;
	struct result_pool *pool = &boot->results->pool;

	if (!load_is_current(load))
		return &none;

	struct load_results *results = results_of_load(boot, load);

	if (!results || results->sysfs)
		return results ? results->sysfs : NULL;

	sysfs_sections *sections = result_pool_alloc(pool, sizeof(*sections), array_release);

	if (!sections)
		return NULL;
	array_for_each(source, &boot->sources)
		if (!sections->count && (*source)->ops->sections &&
		    (*source)->ops->sections(*source, load->name, &pool->arena, sections))
			return NULL;
	return results->sysfs = sections;
}

/* sysfs goes on listing these after their memory was freed, and perhaps given to another module. */
static bool may_be_stale(const struct load *load, const char *section)
{
	return load->life != MODULE_LOADING &&
	       (strstr(section, ".init") || streq(section, ".symtab") || streq(section, ".strtab"));
}

/* Of modules at one address the last is used, so the most trusted goes last. */
static int compare_addresses(const void *left, const void *right)
{
	const struct sysfs_address *a = left;
	const struct sysfs_address *b = right;
	int order = COMPARE(a->address, b->address) ?: COMPARE(a->load->origin, b->load->origin);

	return order ?: strcmp(a->load->name, b->load->name);
}

static const struct sysfs_index *index_sysfs(const struct boot *boot)
{
	struct sysfs_index *index = result_pool_alloc(&boot->results->pool, sizeof(*index),
						      array_release);

	if (!index)
		return NULL;
	array_for_each(load, &boot->loads.modules) {
		const sysfs_sections *sections = boot_sysfs(boot, *load);

		if (!sections)
			return NULL;
		array_for_each(section, sections)
			if (!may_be_stale(*load, section->name) &&
			    array_push(&index->addresses,
				       (struct sysfs_address){ section->address, *load }))
				return NULL;
	}
	array_sort(&index->addresses, compare_addresses);
	return boot->results->sysfs = index;
}

int boot_sysfs_below(const struct boot *boot, uint64_t address, struct sysfs_address *ret)
{
	const struct sysfs_index *index = boot->results->sysfs ?: index_sysfs(boot);
	size_t after = index ? array_upper_bound(&index->addresses, address, address) : 0;

	*ret = after ? index->addresses.items[after - 1] : (struct sysfs_address){};
	return index ? 0 : -ENOMEM;
}

const struct load *boot_ask_about(const struct boot *boot, const struct load *load, const char *key)
{
	struct boot_results *results = boot->results;
	struct load *copy = key ? table_get(&results->asked, key) : NULL;

	if (copy)
		return copy;
	copy = arena_alloc(&results->pool.arena, sizeof(*copy));
	if (!copy)
		return NULL;
	*copy = *load;
	copy->when.until = load->when.until ?: FOREVER;
	if (pool_keep(&boot->inputs->names, &copy->name) ||
	    pool_keep(&boot->inputs->names, &copy->file))
		return NULL;
	if (!key)
		return copy;
	key = arena_strdup(&results->pool.arena, key);
	return !key || table_put(&results->asked, key, copy) ? NULL : copy;
}

const struct load *boot_load_named(const struct boot *boot, const char *name, uint64_t at)
{
	return loads_named(&boot->loads, name, at) ?:
		       boot_ask_about(boot, &(struct load){ .name = name }, name);
}

const char *boot_reason(const struct boot *boot, const char *format, ...)
{
	struct error text;
	va_list args;

	va_start(args, format);
	vsnprintf(text.message, sizeof(text.message), format, args);
	va_end(args);
	return pool_add(&boot->inputs->names, text.message) ?: "no memory was left for the reason";
}
