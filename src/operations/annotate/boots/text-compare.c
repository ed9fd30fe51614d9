// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/boots/text-compare.h"

#include <inttypes.h>

#include "boot/evidence.h"
#include "lookup/find.h"

/* The base that the inputs give a module, though they may show only its code. Or 0. */
static int find_base(const struct boot *boot, const struct load *load, uint64_t *base)
{
	*base = load ? load_base(load) : 0;
	if (*base || !load)
		return 0;

	const struct module *module = boot_module(boot, load, NEED_CODE);

	if (!module)
		return -ENOMEM;
	*base = module->file->base ?: module_implied_base(module);
	return 0;
}

/* An s390 record has the address of .text, which only the module's layout can be held against. */
static int is_at_text(const struct boot *boot, const struct load *load, uint64_t base,
		      uint64_t address, bool *ret)
{
	const struct module *module = boot_module(boot, load, NEED_CODE);

	if (!module)
		return -ENOMEM;
	*ret = address - base < load->size;
	if (module_has_layout(module)) {
		uint32_t text = object_find_section(module->object, ".text");

		*ret = module->layout.sections[text].address == address;
	}
	return 0;
}

static int compare_with_own(const struct boot *boot, const struct load *ours, uint64_t base,
			    const struct load *theirs, struct boot_comparison *result)
{
	struct build_id id = ours->build_id;
	bool is_same = theirs->start == base;

	if ((!is_same && theirs->start_may_be_text &&
	     is_at_text(boot, ours, base, theirs->start, &is_same)) ||
	    (theirs->build_id.size && !id.size && boot_read_build_id(boot, ours->name, &id)))
		return -ENOMEM;
	if (!is_same)
		comparison_differs(result, ours->name, "%s is at %#" PRIx64 ", not %#" PRIx64,
				   ours->name, theirs->start, base);
	if (build_id_conflicts(&id, &theirs->build_id))
		comparison_differs(result, ours->name, "%s has build ID %s, not %s", ours->name,
				   build_id_text(&theirs->build_id).hex, build_id_text(&id).hex);
	result->match = MAX(result->match, MATCH_SAME);
	return 0;
}

/* Where regions are scattered, the listed size says nothing of the memory after the code. */
static int compare_with_occupant(const struct boot *boot, const struct load *load,
				 struct boot_comparison *result)
{
	const struct load *below = loads_below(&boot->loads, load->start, ANY_TIME);

	if (!below || streq(below->name, load->name))
		return 0;

	uint64_t distance = load->start - below->start;
	uint64_t size = below->size;

	if (distance && (!size || (distance < size && boot_splits_modules(boot)))) {
		const struct module_file *file = boot_module_file(boot, below);

		if (!file)
			return -ENOMEM;
		size = file->code_size;
	}
	if (!distance || distance < size)
		comparison_differs(result, below->name, "%s is at %#" PRIx64 ", in place of %s",
				   load->name, load->start, below->name);
	return 0;
}

static int compare_load(const struct boot *boot, struct load *load, struct boot_comparison *result)
{
	const struct load *ours = loads_in_kernel(&boot->loads, load->name);
	uint64_t base;

	if (find_base(boot, ours, &base))
		return -ENOMEM;
	if (base)
		return compare_with_own(boot, ours, base, load, result);
	boot_compare(boot, &(struct source_info){ .loads = { load, 1, 0 } }, result);
	return compare_with_occupant(boot, load, result);
}

int text_compare(const struct boot *boot, const struct source_info *info,
		 struct boot_comparison *result)
{
	struct image_info image = boot->kernel.image;
	int err = image_is_located(&info->image) ? boot_locate_image(boot, &image) : 0;

	boot_compare(boot, &(struct source_info){ .release = info->release }, result);
	compare_images(&image, &info->image, result);
	array_for_each(load, &info->loads)
		err = err ?: compare_load(boot, load, result);
	return err;
}

/* How far perf's mapping of a module may reach. */
static int find_reach(const struct boot *boot, const struct load *load, uint64_t *reach)
{
	*reach = load->size;
	if (*reach)
		return 0;

	const struct module *module = boot_module(boot, load, NEED_CODE);

	if (!module)
		return -ENOMEM;
	if (!module_has_layout(module))
		*reach = UINT64_MAX;
	for (size_t i = 0; module_has_layout(module) && i < REGION_COUNT; i++)
		*reach = add_saturating(*reach, round_up(module->layout.region_size[i],
							 module->layout.page_size));
	return 0;
}

int text_compare_owner(const struct boot *boot, const char *name, uint64_t address,
		       struct boot_comparison *result)
{
	const struct load *load = loads_in_kernel(&boot->loads, name);
	struct location found;
	uint64_t base;
	uint64_t reach = 0;

	if (find_base(boot, load, &base) || (base && find_reach(boot, load, &reach)))
		return -ENOMEM;

	/* Since 6.4 that range may hold other modules too, which perf then puts under this name. */
	if (address >= base && address - base < reach)
		return 0;
	if (boot_find(boot, address, ANY_TIME, &found))
		return -ENOMEM;

	const struct load *holder = found.module ? found.module->load : NULL;

	if (holder && holder == load)
		return 0;
	if (!base && holder && holder->origin == ORIGIN_LIST && !holder->is_unrecorded)
		comparison_differs(result, NULL, "%#" PRIx64 " is in %s, not in %s", address, name,
				   holder->name);

	/* Some versions of perf stretch a mapping over the generated code above it. */
	if (base && !(address > base && found.owner && is_generated_owner(found.owner)))
		comparison_differs(result, load->name,
				   "%#" PRIx64 " is in %s, which the inputs have at %#" PRIx64,
				   address, name, base);
	return 0;
}
