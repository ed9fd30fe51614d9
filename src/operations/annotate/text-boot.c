// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/text-boot.h"

#include <inttypes.h>

#include "boot/evidence.h"
#include "boot/kallsyms-view.h"
#include "operations/annotate/text-compare.h"

void text_boot_release(struct text_boot *text)
{
	resolver_free(text->resolver);
	session_release(&text->own);
	other_builds_release(&text->builds);
	free(text->shown.items);
	table_release(&text->shown_names);
	arena_release(&text->arena);
}

/* What the text showed earlier is dropped where the inputs, read again, now say otherwise. */
static int add_if_fitting(struct text_boot *text, const struct source_info *info)
{
	struct boot_comparison result = {};
	int err = text_compare(text->boot, info, &result);

	return err || result.match == MATCH_DIFFERENT ? err : session_add(&text->own, info);
}

int text_boot_reopen(struct text_boot *text)
{
	const struct kernel *kernel = &text->parent->boot->kernel;
	struct resolver *resolver;

	text->own.inputs = text->parent->inputs;
	text->own.options = (struct boot_options){
		.files_only = text->diverged,
		.release = text->release	  ?:
				   text->diverged ? kernel->release :
						    NULL,
		.machine = kernel->machine,
	};

	int err = session_reopen(&text->own, text->error);

	if (err)
		return err;
	text->boot = text->own.boot;
	text->parent_epoch = text->parent->epoch;
	text->has_refuted = false;
	text->boots++;
	if (resolver_new(&text->own, &resolver))
		return -ENOMEM;
	resolver_free(text->resolver);
	text->resolver = resolver;

	err = add_if_fitting(text, &(struct source_info){ .image = text->shown_image });
	array_for_each(load, &text->shown)
		err = err ?: add_if_fitting(text, &(struct source_info){ .loads = { load, 1, 0 } });
	return err;
}

int text_boot_update(struct text_boot *text)
{
	if (!text->own.boot) {
		text->boot = text->parent->boot;
		return text->resolver ? 0 : resolver_new(text->parent, &text->resolver);
	}

	/* A text from another boot uses no address of the inputs, so a refresh changes nothing. */
	if (text->diverged || text->parent_epoch == text->parent->epoch)
		return 0;
	return text_boot_reopen(text);
}

int text_boot_fork(struct text_boot *text)
{
	return text->own.boot ? 0 : text_boot_reopen(text);
}

int text_boot_reboot(struct text_boot *text, bool was_inferred)
{
	other_builds_forget(&text->builds);
	if (!text->has_refuted && !was_inferred && !image_is_located(&text->shown_image))
		return 0;
	text->shown_image = (struct image_info){};
	return text_boot_reopen(text);
}

int text_boot_remember(struct text_boot *text, const struct load *load)
{
	struct load copy = *load;

	if (table_get(&text->shown_names, load->name))
		return 0;
	copy.name = arena_strdup(&text->arena, load->name);
	if (!copy.name || array_push(&text->shown, copy))
		return -ENOMEM;
	return table_put(&text->shown_names, copy.name, text);
}

/* A text that contradicts itself spans a reload or a reboot, and nothing says which. */
static bool contradicts_itself(const struct text_boot *text, const struct source_info *info,
			       const struct boot_comparison *result)
{
	if (info->release || (image_is_located(&info->image) && text->diverged))
		return true;
	return result->module && (text->diverged || table_get(&text->shown_names, result->module));
}

static int change_boots(struct text_boot *text, const struct source_info *info,
			const struct boot_comparison *result)
{
	if (!text->warned)
		log_warning(&text->given->log,
			    "%s:%zu: the text is from another boot: %s; from here on only the "
			    "bases that it shows are used, so name that boot with --root, "
			    "--proc-modules or --perf",
			    text->text_name, text->line_number, result->why.message);
	text->warned = true;
	text->shown_image = (struct image_info){};
	if (contradicts_itself(text, info, result)) {
		text->shown.count = 0;
		table_release(&text->shown_names);
	}
	text->release = info->release ?: text->release;
	text->diverged = true;
	return text_boot_reopen(text);
}

/* Whether the boot lacks anything that a line of the same boot shows. */
static bool has_news(const struct text_boot *text, const struct source_info *info,
		     const struct boot_comparison *result)
{
	if (image_is_located(&info->image))
		return result->match != MATCH_IMAGE_ONLY;
	array_for_each(load, &info->loads) {
		const struct load *known = loads_in_kernel(&text->boot->loads, load->name);

		if (result->match != MATCH_SAME ||
		    (load->build_id.size && !(known && known->build_id.size)))
			return true;
	}
	return false;
}

int text_boot_take(struct text_boot *text, const struct source_info *info)
{
	struct boot_comparison result = {};
	int err = text_compare(text->boot, info, &result);

	if (err)
		return err;
	if (result.match == MATCH_DIFFERENT)
		err = change_boots(text, info, &result);
	else if (has_news(text, info, &result))
		err = text_boot_fork(text);
	else
		return 0;

	if (image_is_located(&info->image))
		text->shown_image = info->image;
	return err ?: session_add(&text->own, info);
}

int text_boot_take_owner(struct text_boot *text, const char *module, uint64_t address)
{
	struct boot_comparison result = {};
	int err = text_compare_owner(text->boot, module, address, &result);

	if (err || result.match != MATCH_DIFFERENT)
		return err;
	return change_boots(text, &(struct source_info){}, &result);
}

int text_boot_take_absence(struct text_boot *text, const struct spot *frame, size_t list_line)
{
	struct boot_comparison result = { .match = MATCH_DIFFERENT };

	error_set(&result.why,
		  "the inputs have %s at %#" PRIx64
		  ", but \"Modules linked in\" in line %zu lacks it",
		  frame->answer.module, frame->answer.address, list_line);
	return change_boots(text, &(struct source_info){}, &result);
}

bool text_boot_covers(const struct text_boot *text, const struct token *token)
{
	const struct settings *given = text->given;

	if (given->perf.guest)
		return token->side != SIDE_HOST;
	if (token->side != SIDE_GUEST)
		return true;

	/* A recording without --guest is the host's, and so is the running system. */
	return !given->perf.path &&
	       (!streq(given->root, "/") || given->proc_modules || given->kallsyms ||
		given->vmcore || given->qemu || given->loads.count);
}

/* From now on the table of trust gives none of the module's frames a name or a line. */
static int refute(struct text_boot *text, const char *module, const char *why)
{
	struct load refuted = { .name = module, .why_refuted = why };
	int err = text_boot_fork(text);

	text->has_refuted = true;
	return err ?: session_add(&text->own, &(struct source_info){ .loads = { &refuted, 1, 0 } });
}

int text_boot_take_other_build(struct text_boot *text, const struct spot *spot)
{
	const char *why = NULL;
	int err = other_builds_warn(text, text->line_number, spot, &why);

	return err || !why || !spot_is_in_module(spot) ? err :
							 refute(text, spot->module->name, why);
}

int text_boot_resolve(struct text_boot *text, uint64_t address, unsigned int flags,
		      const struct spot **ret)
{
	const struct spot *spot;
	int err = resolve_address(text->resolver, address, flags, &spot, text->error);

	*ret = NULL;
	if (err || spot->answer.status != KMODMAP_STATUS_OK)
		return err;

	const char *why = NULL;

	if (spot->section && spot_is_in_module(spot))
		err = other_builds_check(text, spot->module, &why);
	if (err || why)
		return err ?: refute(text, spot->module->name, why);
	*ret = spot;
	return 0;
}

static bool knows_a_base(const struct boot *boot)
{
	const struct symbol_list *kallsyms = boot_kallsyms(boot);
	struct sysfs_address highest;

	return loads_above(&boot->loads, 0, ANY_TIME) || boot->kernel.list_origin ||
	       (kallsyms && kallsyms->table->symbols.count) ||
	       (!boot_sysfs_below(boot, UINT64_MAX, &highest) && highest.load);
}

void text_boot_hint_at_bases(struct text_boot *text)
{
	const struct boot *boot = text->boot;

	/* Another boot, hidden addresses and --infer have warnings of their own. */
	if (text->hinted || text->warned || boot->kernel.hides_addresses || boot->recording ||
	    boot->loads.inferred.count || knows_a_base(boot))
		return;
	text->hinted = true;
	log_warning(&text->given->log,
		    "%s:%zu: frames stay unnamed, as nothing says where their code is loaded; name "
		    "the recording with --perf, or a saved module list with --proc-modules%s",
		    text->text_name, text->line_number,
		    text->given->infer ? "" : ", or try --infer");
}

struct query query_of_token(const struct token *token)
{
	struct query query = token->query;

	/* The kernel prints the module beside a size, so a size alone means the image. */
	if (!query.module.text[0] && (query.size || token->kind == TOKEN_MAPPING))
		module_name_set(&query.module, KERNEL_IMAGE_NAME, strlen(KERNEL_IMAGE_NAME));
	return query;
}

int text_boot_resolve_symbol(struct text_boot *text, const struct token *token, unsigned int flags,
			     const struct spot **ret)
{
	struct query query = query_of_token(token);

	return resolve_query(text->resolver, &query, flags, ret, text->error);
}
