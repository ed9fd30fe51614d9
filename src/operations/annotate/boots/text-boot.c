// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/boots/text-boot.h"

#include "boot/evidence.h"
#include "boot/kallsyms-view.h"

void text_boot_release(struct text_boot *text)
{
	resolver_free(TAKE(text->resolver));
	session_release(&text->own);
}

static bool is_same_release(const char *a, const char *b)
{
	return a == b || (a && b && streq(a, b));
}

static int use_session(struct text_boot *text, const struct session *session)
{
	text->boot = session->boot;
	resolver_free(TAKE(text->resolver));
	return resolver_new(session, &text->resolver);
}

static int open_own(struct text_boot *text)
{
	const struct kernel *kernel = &text->parent->boot->kernel;
	const char *release = text->release ?: kernel->release;

	text->own.inputs = text->parent->inputs;
	text->own.options = (struct boot_options){
		.files_only = text->diverged,
		.release = text->diverged ? release : text->release,
		.machine = is_same_release(release, kernel->release) ? kernel->machine : 0,
	};
	return session_reopen(&text->own, text->error) ?: use_session(text, &text->own);
}

int text_boot_reset(struct text_boot *text, bool diverged, const char *release)
{
	bool is_reusable = text->own.boot && diverged && text->diverged && !text->has_additions &&
			   is_same_release(release, text->release);

	text->release = release;
	text->diverged = diverged;
	text->has_additions = text->agrees = false;
	if (is_reusable)
		return 0;

	/* Inputs that name no release are taken to be of the text's. */
	if (diverged || (release && !text->parent->boot->kernel.release))
		return open_own(text);
	session_release(&text->own);
	return use_session(text, text->parent);
}

int text_boot_add(struct text_boot *text, const struct source_info *info)
{
	int err = text->own.boot ? 0 : open_own(text);

	text->has_additions = true;
	return err ?: session_add(&text->own, info);
}

int text_boot_inherit_refutation(const struct text_boot *text, const char *name, const char **why)
{
	const struct boot *inputs = text->parent->boot;
	const char *release = inputs->kernel.release;

	if (!text->diverged || inputs->inputs->module_files.count ||
	    (release && !is_same_release(release, text->boot->kernel.release)))
		return 0;

	const struct load *load = loads_in_kernel(&inputs->loads, name);

	if (!load)
		return 0;

	const struct module *module = boot_module(inputs, load, NEED_CODE);

	if (!module)
		return -ENOMEM;
	if (module->file->status == KMODMAP_STATUS_WRONG_FILE)
		*why = module->file->reason;
	else if (trust_would_count(&module->facts, FACT_TREE_DISPUTED))
		*why = module->facts.why[FACT_MISFIT] ?: module->facts.why[FACT_TREE_DISPUTED];
	return 0;
}

bool text_boot_covers(const struct text_boot *text, const struct token *token)
{
	const struct settings *given = text->parent->inputs->settings;

	if (given->perf.guest)
		return token->side != SIDE_HOST;
	if (token->side != SIDE_GUEST)
		return true;

	/* A recording without --guest is the host's, and so is the running system. */
	return !given->perf.path &&
	       (!streq(given->root, "/") || given->proc_modules || given->kallsyms ||
		given->vmcore || given->qemu || given->loads.count);
}

bool knows_an_address(const struct boot *boot)
{
	if (loads_above(&boot->loads, 0, ANY_TIME) || boot->kernel.list_origin || boot->recording)
		return true;

	const struct symbol_list *kallsyms = boot_kallsyms(boot);
	struct sysfs_address highest;

	return (kallsyms && kallsyms->table->symbols.count) ||
	       (!boot_sysfs_below(boot, UINT64_MAX, &highest) && highest.load);
}

struct query query_of_token(const struct token *token)
{
	struct query query = token->query;

	if (token_is_in_image(token))
		module_name_set(&query.module, KERNEL_IMAGE_NAME, strlen(KERNEL_IMAGE_NAME));
	return query;
}
