// SPDX-License-Identifier: LGPL-2.1-or-later
/* Turns what a token shows into facts about the text's boot. */
#include "base/limits.h"
#include "boot/evidence.h"
#include "boot/kallsyms-view.h"
#include "operations/annotate/boots/text-boot.h"
#include "operations/annotate/boots/text-compare.h"

static int note_difference(struct text_boot *text, const struct boot_comparison *result)
{
	if (result->match != MATCH_DIFFERENT)
		return 0;
	text->difference = result->why;
	return TEXT_DIFFERS;
}

/* The text has @module, or the image if that is NULL, where the boot has it. */
static void note_agreement(struct text_boot *text, const char *module)
{
	const struct boot *inputs = text->parent->boot;

	text->agrees |= module ? loads_in_kernel(&inputs->loads, module) != NULL :
				 !text->has_additions;
}

static int take_image(struct text_boot *text, const struct image_info *image)
{
	const struct source_info info = { .image = *image };
	struct boot_comparison result = {};
	int err = text_compare(text->boot, &info, &result) ?: note_difference(text, &result);

	if (err || result.match != MATCH_IMAGE_ONLY)
		return err ?: text_boot_add(text, &info);
	note_agreement(text, NULL);
	return 0;
}

static int take_load(struct text_boot *text, struct load *load)
{
	const struct source_info info = { .loads = { load, 1, 0 } };
	const struct load *known = loads_in_kernel(&text->boot->loads, load->name);
	bool has_new_id = load->build_id.size && !(known && known->build_id.size);
	struct boot_comparison result = {};
	int err = text_compare(text->boot, &info, &result) ?: note_difference(text, &result);

	if (result.match == MATCH_SAME)
		note_agreement(text, load->name);
	return err || (result.match == MATCH_SAME && !has_new_id) ? err :
								    text_boot_add(text, &info);
}

/* The line says that the token's address is in its module. */
static int take_owner(struct text_boot *text, const struct token *token)
{
	struct boot_comparison result = {};
	int err = text_compare_owner(text->boot, token->query.module.text, token->address, &result);

	return err ?: note_difference(text, &result);
}

static int take_image_id(struct text_boot *text, const struct build_id *id)
{
	struct build_id known;

	if (boot_image_build_id(text->boot, &known))
		return -ENOMEM;
	if (!id->size || build_id_matches(id, &known))
		return 0;
	if (!known.size)
		return text_boot_add(text, &(struct source_info){ .image.build_id = *id });
	error_set(&text->difference, "the kernel has build ID %s, not %s", build_id_text(id).hex,
		  build_id_text(&known).hex);
	return TEXT_DIFFERS;
}

static int take_spelt_base(struct text_boot *text, const struct token *token)
{
	bool aligned = token->shown.base % SMALLEST_PAGE == 0;
	struct load load = {
		.name = token->query.module.text,
		.origin = ORIGIN_SEEN,
		.life = token->shown.life,
		.start = token->shown.base,
		.size = token->shown.size,
		.start_may_be_text = token->kind == TOKEN_MAPPING &&
				     (!aligned || text->boot->kernel.machine == EM_S390),
		.size_is_exact = token->kind == TOKEN_MODULE,
		.build_id = token->query.build_id,
	};

	if (!load.start || (!aligned && !load.start_may_be_text) ||
	    text->boot->loads.modules.count == LIMIT_MODULES)
		return 0;
	return take_load(text, &load);
}

/* OpenWrt's base may be hashed, and is that of the core even for an address in init code. */
static int take_placement(struct text_boot *text, const struct token *token)
{
	const struct listed_module *shown = &token->shown;
	const struct load *load = loads_in_kernel(&text->boot->loads, token->query.module.text);

	if (shown->base % SMALLEST_PAGE == 0 && token->address - shown->base < shown->size)
		return take_spelt_base(text, token);
	if (load && load->start == shown->base)
		return 0;
	return take_owner(text, token);
}

/* @lookup is where the boot has the kernel's symbol that the token puts elsewhere. */
static int take_moved_image(struct text_boot *text, const struct token *token,
			    const struct lookup *lookup)
{
	uint64_t shift = token->address - lookup->answer.address;
	struct image_info image;

	/* KASLR moves the image by whole pages, which tells it from a hashed or signed address. */
	if (text->diverged || lookup->found != KMODMAP_BASIS_OBSERVED ||
	    !streq(lookup->answer.module, KERNEL_IMAGE_NAME) || !(uint32_t)shift ||
	    shift % SMALLEST_PAGE)
		return 0;
	if (boot_locate_image(text->boot, &image))
		return -ENOMEM;
	return take_image(text,
			  &(struct image_info){ .text = image.text ? image.text + shift : 0,
						.stext = image.stext ? image.stext + shift : 0 });
}

/* Where the symbol gives no base, the address must at least lie in its module. */
static int take_named_owner(struct text_boot *text, const struct token *token)
{
	return may_be_hashed(token->address) ? 0 : take_owner(text, token);
}

/* @lookup is where the token's symbol lies in the module's file. */
static int take_implied_base(struct text_boot *text, const struct token *token,
			     const struct lookup *lookup)
{
	const struct placement *place = &lookup->module->layout.sections[lookup->section];
	const struct object *object = lookup->module->object;
	struct load load = {
		.name = token->query.module.text,
		.origin = ORIGIN_SEEN,
		.start = token->address - place->offset - lookup->answer.section_offset,
	};

	if (place->region != KMODMAP_REGION_TEXT ||
	    (object->is_64bit && may_be_hashed(token->address)))
		return 0;
	if (load.start % SMALLEST_PAGE)
		return take_named_owner(text, token);

	/* arm64 signs the upper bits of a return address. */
	if (object->machine == EM_AARCH64 && token->address >> 48 != 0xffff)
		return 0;
	return take_load(text, &load);
}

/* An address beside the kernel's name for it. */
static int take_named_address(struct text_boot *text, const struct token *token)
{
	const struct query *query = &token->query;
	bool names_module = query->module.text[0];
	struct lookup found_at;
	const struct lookup *lookup = &found_at;

	if (!query->symbol[0])
		return names_module ? take_owner(text, token) : 0;
	if (!names_module && (text->diverged || (token->kind == TOKEN_SYMBOL && !query->size)))
		return 0;

	/* No output rests on this answer, so it goes without the resolver's warnings. */
	struct query whole = query_of_token(token);
	int err = lookup_name(text->boot, &whole, ANY_TIME, false, &found_at, text->error);

	if (err)
		return err;
	if (lookup->answer.address == token->address) {
		note_agreement(text, names_module ? query->module.text : NULL);
		return 0;
	}

	bool found = lookup->answer.status == KMODMAP_STATUS_OK;

	if (found && !lookup_is_in_module(lookup))
		return take_moved_image(text, token, lookup);
	if (!names_module)
		return 0;
	if (found && lookup->section)
		return take_implied_base(text, token, lookup);
	if (found || lookup->answer.status == KMODMAP_STATUS_WRONG_FILE)
		return take_named_owner(text, token);
	return 0;
}

/* Of the address after "from". Before Linux 5.8, arm64 had _text at TEXT_OFFSET above it. */
static bool is_address_of_text(const struct text_boot *text, uint64_t linked_at)
{
	const char *release = text->boot->kernel.release;
	bool is_arm64 = linked_at >> 48 == 0xffff && linked_at >> 32 != UINT32_MAX;

	return !is_arm64 || (release && strverscmp(release, "5.8") >= 0);
}

int text_boot_learn_offset(struct text_boot *text, const struct kernel_offset *offset)
{
	struct image_info image = { .has_slide = true, .slide = offset->slide };

	if (offset->linked_at && is_address_of_text(text, offset->linked_at))
		image.text = offset->linked_at + offset->slide;
	return take_image(text, &image);
}

int text_boot_learn(struct text_boot *text, const struct token *token)
{
	if (token->kind == TOKEN_RELEASE)
		return take_image_id(text, &token->query.build_id);
	if (token->kind == TOKEN_CODE || token->kind == TOKEN_KERNEL_OFFSET)
		return 0;
	if (!token->address)
		return take_spelt_base(text, token);
	if (token->shown.size)
		return take_placement(text, token);
	if (token->kind == TOKEN_SYMBOL || token->kind == TOKEN_MAPPING)
		return take_named_address(text, token);
	return token->query.module.text[0] ? take_owner(text, token) : 0;
}
