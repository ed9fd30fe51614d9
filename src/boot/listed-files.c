// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/listed-files.h"

#include "boot/evidence.h"
#include "boot/module-calls.h"
#include "boot/results.h"

typedef ARRAY(const struct module_file *) file_list;

static int open_all(const struct boot *boot, file_list *files)
{
	if (boot_prefetch(boot, &boot->loads.modules))
		return -ENOMEM;
	array_for_each(load, &boot->loads.modules)
		if (array_push(files, boot_module_file(boot, *load)))
			return -ENOMEM;
	return 0;
}

static bool is_verified(const struct module_file *file)
{
	return file_shares_traits(file) && !trust_would_count(&file->facts, FACT_UNVERIFIED);
}

/* Where no file is verified, all answers are assumed, and the files still give the best guess. */
static int pool(const struct boot *boot, const file_list *files, bool with_addresses,
		struct loader **ret)
{
	SCOPED(array_release) ARRAY(struct layout_request) requests = {};
	struct error ignored; /* the traits have passed before */
	bool any_is_verified = false;
	bool any_is_foreign = false;

	array_for_each(file, files)
		any_is_verified |= is_verified(*file);
	array_for_each(file, files) {
		if (any_is_verified ? !is_verified(*file) : !file_shares_traits(*file))
			continue;

		struct layout_request request = file_layout_request(boot, *file);

		any_is_foreign |= (*file)->is_foreign;
		if (!with_addresses)
			request.observed = NULL;
		if (array_push(&requests, request))
			return -ENOMEM;
	}
	return boot_make_loader(boot, any_is_foreign, ret, &ignored) ?:
		       loader_pool(*ret, requests.items, requests.count);
}

int boot_pool_sizes(const struct boot *boot, struct loader **ret)
{
	SCOPED(array_release) file_list files = {};

	return open_all(boot, &files) ?: pool(boot, &files, false, ret);
}

/* Sets *why if a file that the release would vouch for shows signs of being another build. */
static int check_installed(const struct boot *boot, const struct module_file *file,
			   const struct loader *loader, const char **why)
{
	SCOPED(module_release) struct module module = {};

	if (file->facts.set & (FACT(OTHER_BUILD) | FACT(DISTANCES_DIFFER)) && file->reason)
		*why = file->reason;
	if (*why || file->status != KMODMAP_STATUS_OK || !file_rests_on_release(file))
		return 0;
	*why = file->facts.why[FACT_MISFIT];
	if (*why || !boot->recording)
		return 0;
	if (module_lay_out(boot, file, loader, &module) ||
	    module_check_calls(boot, &module, &module.facts))
		return -ENOMEM;
	*why = module.facts.why[FACT_NO_CALLS];
	return 0;
}

static void release_listed(void *listed)
{
	loader_free(((struct listed_files *)listed)->loader);
}

static const struct listed_files *look_at_all(const struct boot *boot)
{
	struct listed_files *listed = result_pool_alloc(&boot->results->pool, sizeof(*listed),
							release_listed);
	SCOPED(array_release) file_list files = {};
	const char *why = NULL;

	if (!listed || open_all(boot, &files) || pool(boot, &files, true, &listed->loader))
		return NULL;
	array_for_each(file, &files) {
		if (!listed->why_traits_disputed && is_verified(*file))
			listed->why_traits_disputed = (*file)->facts.why[FACT_TRAIT_DISPUTED];
		if (!why && check_installed(boot, *file, listed->loader, &why))
			return NULL;
	}
	if (why)
		listed->why_tree_disputed = boot_reason(
			boot, "the installed modules may all be of another build: %s", why);
	return listed;
}

const struct listed_files *boot_listed_files(const struct boot *boot)
{
	if (!boot->results->listed)
		boot->results->listed = look_at_all(boot);
	return boot->results->listed;
}
