// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/compare.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "boot/system.h"

/* Room for what may come before a module's first function: a GOT, a PLT, stubs. */
#define LONGEST_PREAMBLE ((uint64_t)1 << 20)

/* _stext comes less than this after _text, and KASLR moves them by at least as much. */
#define IMAGE_HEAD ((uint64_t)2 << 20)

/* Where one side has a module: at its base, or else at one of several places soon after it. */
struct module_place {
	uint64_t base;
	module_address_array code;
};

void comparison_differs(struct boot_comparison *result, const char *module, const char *format, ...)
{
	va_list args;

	if (result->match == MATCH_DIFFERENT)
		return;
	result->match = MATCH_DIFFERENT;
	result->module = module;
	va_start(args, format);
	vsnprintf(result->why.message, sizeof(result->why.message), format, args);
	va_end(args);
}

static bool images_agree(const struct image_info *a, const struct image_info *b)
{
	if (a->text_may_be_stext && a->text == b->stext)
		return true;
	if (a->text && b->text)
		return a->text == b->text || (b->text_may_be_stext && b->text == a->stext);
	if (a->stext && b->stext)
		return a->stext == b->stext;
	return a->text ? b->stext - a->text < IMAGE_HEAD : a->stext - b->text < IMAGE_HEAD;
}

void compare_images(const struct image_info *ours, const struct image_info *theirs,
		    struct boot_comparison *result)
{
	bool by_text = ours->text && theirs->text;
	uint64_t our_address = by_text || !ours->stext ? ours->text : ours->stext;
	uint64_t their_address = by_text || !theirs->stext ? theirs->text : theirs->stext;

	if (ours->has_slide && theirs->has_slide && ours->slide != theirs->slide)
		comparison_differs(result, NULL,
				   "the kernel's offset is %#" PRIx64 ", not %#" PRIx64,
				   theirs->slide, ours->slide);
	if (build_id_conflicts(&ours->build_id, &theirs->build_id))
		comparison_differs(result, NULL, "the kernel has build ID %s, not %s",
				   build_id_text(&theirs->build_id).hex,
				   build_id_text(&ours->build_id).hex);
	if (!our_address || !their_address)
		return;
	if (images_agree(ours, theirs))
		result->match = MAX(result->match, MATCH_IMAGE_ONLY);
	else
		comparison_differs(result, NULL, "the kernel is at %#" PRIx64 ", not %#" PRIx64,
				   their_address, our_address);
}

/* Code that lies pages above a base may follow a long PLT, so it shows nothing either way. */
static enum boot_match match_places(const struct module_place *a, const struct module_place *b)
{
	enum boot_match best = MATCH_DIFFERENT;

	if (a->base && b->base)
		return a->base == b->base ? MATCH_SAME : MATCH_DIFFERENT;
	if (b->base)
		return match_places(b, a);

	for (size_t i = 0; i < (a->base ? 1 : a->code.count); i++) {
		uint64_t low = a->base ?: a->code.items[i].address;

		array_for_each(code, &b->code) {
			if (low / SMALLEST_PAGE == code->address / SMALLEST_PAGE)
				return MATCH_SAME;
			if (code->address - low <= LONGEST_PREAMBLE ||
			    (!a->base && low - code->address <= LONGEST_PREAMBLE))
				best = MATCH_NOTHING_IN_COMMON;
		}
	}
	return best;
}

/* @single is room for the one address of a load that gives that of .text. */
static struct module_place place_of(const struct load *load, struct module_address *single)
{
	if (!load->start_may_be_text)
		return (struct module_place){ .base = load->start };
	*single = (struct module_address){ load->name, load->start };
	return (struct module_place){ .code = { single, 1, 0 } };
}

static uint64_t example_of(const struct module_place *place)
{
	return place->base ?: place->code.count ? place->code.items[0].address : 0;
}

/* A recorded module may have made way for another since, but one in a list has not. */
static void compare_with_holder(const struct boot *boot, const char *name, uint64_t address,
				struct boot_comparison *result)
{
	const struct load *holder = loads_below(&boot->loads, address, ANY_TIME);

	if (holder && holder->in_list && !streq(holder->name, name) &&
	    address - holder->start < (boot_splits_modules(boot) ? SMALLEST_PAGE : holder->size))
		comparison_differs(result, holder->name, "%s is at %#" PRIx64 ", in place of %s",
				   name, address, holder->name);
}

static void compare_place(const struct boot *boot, const char *name,
			  const struct module_place *theirs, struct boot_comparison *result)
{
	const struct load *load = loads_in_kernel(&boot->loads, name);
	struct module_place ours = { .code = module_addresses_of(&boot->kernel.first_code, name) };
	struct module_address single;

	if (load && load->start)
		ours = place_of(load, &single);
	if (example_of(&ours) && example_of(theirs)) {
		enum boot_match match = match_places(&ours, theirs);

		if (match != MATCH_SAME && result->match != MATCH_DIFFERENT) {
			error_set(&result->why, "%s is at %#" PRIx64 ", not %#" PRIx64, name,
				  example_of(theirs), example_of(&ours));
			result->module = name;
		}
		result->near_misses += match == MATCH_NOTHING_IN_COMMON;
		result->match = MAX(result->match, match);
	}
	if (load && load->start)
		return;
	if (theirs->base)
		compare_with_holder(boot, name, theirs->base, result);
	array_for_each(code, &theirs->code)
		compare_with_holder(boot, name, code->address, result);
}

void compare_module_code(const struct boot *boot, const char *name,
			 const module_address_array *code, struct boot_comparison *result)
{
	compare_place(boot, name, &(struct module_place){ .code = *code }, result);
}

/* With hidden addresses, the sizes are all that two lists have in common. */
static void compare_size(const struct load *ours, const struct load *theirs,
			 struct boot_comparison *result)
{
	if (ours && ours->in_list && theirs->in_list && !(ours->start && theirs->start) &&
	    ours->life == MODULE_LIVE && theirs->life == MODULE_LIVE && ours->size &&
	    theirs->size && ours->size != theirs->size)
		comparison_differs(result, ours->name, "%s has the size %" PRIu64 ", not %" PRIu64,
				   ours->name, theirs->size, ours->size);
}

void boot_compare(const struct boot *boot, const struct source_info *info,
		  struct boot_comparison *result)
{
	const char *release = boot->kernel.release;

	if (info->release && release && !streq(info->release, release))
		comparison_differs(result, NULL, "the release is %s, not %s%s", info->release,
				   release, boot->settings->release ? " as --release says" : "");
	compare_images(&boot->kernel.image, &info->image, result);

	array_for_each(load, &info->loads) {
		struct module_address single;
		struct module_place theirs = place_of(load, &single);

		compare_size(loads_in_kernel(&boot->loads, load->name), load, result);
		compare_place(boot, load->name, &theirs, result);
	}
	for (size_t i = 0; i < info->first_code.count;) {
		const char *name = info->first_code.items[i].module;
		module_address_array code = module_addresses_of(&info->first_code, name);

		compare_module_code(boot, name, &code, result);
		i += code.count;
	}
	if (only_near_misses(result->match == MATCH_SAME, result->near_misses))
		result->match = MATCH_DIFFERENT;
}
