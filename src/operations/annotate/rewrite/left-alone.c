// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/rewrite/left-alone.h"

#include <inttypes.h>

#include "boot/evidence.h"
#include "boot/image.h"
#include "boot/warnings.h"

/* For a cause that is no module's own. The message names the first such frame. */
#define TELL(ahead, cause, format, ...)                                                 \
	do {                                                                            \
		log_cause(log_of(ahead), cause, (ahead)->input.name, "%s:%zu: " format, \
			  (ahead)->input.name, (ahead)->line->number, ##__VA_ARGS__);   \
		log_count_frame(log_of(ahead), cause);                                  \
	} while (0)

static const struct log *log_of(const struct look_ahead *ahead)
{
	return ahead->now.text.boot->log;
}

/* A release shows whose kernel it is. */
static void name_debug_package(const char *release, struct error *package)
{
	static const struct {
		const char *mark;
		const char *before;
		const char *after;
	} distributions[] = {
		{ ".el", "kernel-debuginfo-", "" },
		{ ".fc", "kernel-debuginfo-", "" },
		{ ".amzn", "kernel-debuginfo-", "" },
		{ "-default", "kernel-default-debuginfo for ", "" },
		{ "-generic", "linux-image-", "-dbgsym" },
		{ "-lowlatency", "linux-image-", "-dbgsym" },
		{ "-aws", "linux-image-", "-dbgsym" },
		{ "-azure", "linux-image-", "-dbgsym" },
		{ "-gcp", "linux-image-", "-dbgsym" },
		{ "+deb", "linux-image-", "-dbg" },
		{ "-amd64", "linux-image-", "-dbg" },
		{ "-arm64", "linux-image-", "-dbg" },
	};

	error_set(package, "the debug package of %s", release ?: "the kernel");
	for (size_t i = 0; release && i < ARRAY_SIZE(distributions); i++) {
		if (strstr(release, distributions[i].mark)) {
			error_set(package, "%s%s%s", distributions[i].before, release,
				  distributions[i].after);
			return;
		}
	}
}

void tell_of_no_debug_image(const struct look_ahead *ahead, const struct token *token)
{
	const struct kernel *kernel = &ahead->now.text.boot->kernel;
	const struct build_id *id = &kernel->image.build_id;
	struct error package;

	name_debug_package(kernel->release, &package);
	TELL(ahead, CAUSE_NO_DEBUG_IMAGE,
	     "no vmlinux with debug data%s%s was found for the kernel's frames%s%s; install %s, or "
	     "name that file with --vmlinux",
	     id->size ? " and build ID " : "", build_id_text(id).hex,
	     token->query.symbol[0] ? ", such as " : "", token->query.symbol, package.message);
}

static int tell_why_no_line(const struct look_ahead *ahead, const struct token *token,
			    const struct lookup *lookup)
{
	const char *module = lookup->answer.module;
	const struct boot *boot = ahead->now.text.boot;

	if (lookup->section && !lookup->module->file->stored->source) {
		log_count_frame(boot->log, CAUSE_NO_DEBUG_DATA);
		return 0;
	}
	if (!lookup->module && streq(module, KERNEL_IMAGE_NAME)) {
		const struct kernel_image *debug = boot_debug_image(boot);

		if (debug && !debug->elf)
			tell_of_no_debug_image(ahead, token);
		if (!debug || !debug->elf)
			return debug ? 0 : -ENOMEM;
	}
	TELL(ahead, CAUSE_NO_LINE, "no debug data has a line for %s in %s, as in generated code",
	     lookup->answer.symbol, module);
	return 0;
}

static int tell_why_unplaced(const struct look_ahead *ahead, const struct lookup *lookup)
{
	const struct boot *boot = ahead->now.text.boot;
	struct kernel_symbols symbols;

	if (look_ahead_tell_other_boot(ahead)) {
		log_count_frame(boot->log, CAUSE_OTHER_BOOT);
		return 0;
	}
	if (boot_symbols(boot, &symbols))
		return -ENOMEM;

	if (boot->kernel.hides_addresses) {
		boot_warn_if_hidden(boot);
	} else if (boot->kernel.image.has_slide && !symbols.of_image && !symbols.image->elf) {
		TELL(ahead, CAUSE_NO_IMAGE,
		     "the kernel's symbols were not found; name its vmlinuz or System.map with "
		     "--vmlinux, and for frames in modules a saved list with --proc-modules");
	} else if (!knows_an_address(boot) && !boot->loads.inferred.count) {
		TELL(ahead, CAUSE_NO_BASE,
		     "nothing says where this code is loaded; name the recording with --perf, or a "
		     "saved module list with --proc-modules%s",
		     boot->settings->infer ? "" : ", or try --infer");
	} else {
		TELL(ahead, CAUSE_UNMAPPED, "%s", lookup->answer.reason);
	}
	return 0;
}

int tell_why_left(const struct look_ahead *ahead, const struct token *token,
		  const struct lookup *lookup)
{
	const struct kmodmap_answer *answer = &lookup->answer;
	const struct log *log = log_of(ahead);

	if (lookup != &ahead->refuted && lookup_is_in_module(lookup) &&
	    lookup->module->file->reason) {
		log_count_frame(log, boot_warn_of_file(ahead->now.text.boot, lookup->module));
		return 0;
	}
	switch (answer->status) {
	case KMODMAP_STATUS_OK:
		return tell_why_no_line(ahead, token, lookup);
	case KMODMAP_STATUS_NO_BASE:
	case KMODMAP_STATUS_UNMAPPED:
		return tell_why_unplaced(ahead, lookup);
	case KMODMAP_STATUS_WRONG_FILE:
		log_cause(log, CAUSE_REFUTED, answer->module ?: KERNEL_IMAGE_NAME, "%s",
			  answer->reason);
		log_count_frame(log, CAUSE_REFUTED);
		return 0;
	case KMODMAP_STATUS_NO_FILE:
		TELL(ahead, CAUSE_NO_IMAGE, "%s", answer->reason);
		return 0;
	default:
		TELL(ahead, CAUSE_NO_SYMBOL, "%s", answer->reason);
		return 0;
	}
}

void tell_of_unlisted(const struct look_ahead *ahead, const struct linked_list *list,
		      const struct lookup *lookup)
{
	TELL(ahead, CAUSE_UNLISTED,
	     "the inputs have %s there, but \"Modules linked in\" in line %zu lacks it; give a "
	     "module list of that moment with --proc-modules",
	     lookup->answer.module, list->line);
}

void tell_of_other_name(const struct look_ahead *ahead, const struct lookup *lookup)
{
	TELL(ahead, CAUSE_OTHER_NAME,
	     "the inputs have %s at this frame's address; --replace mends the names in modules",
	     lookup->answer.symbol);
}

void tell_of_cut(const struct look_ahead *ahead)
{
	TELL(ahead, CAUSE_CUT,
	     "the line was cut or wrapped inside the frame; save the log with no pager, as with "
	     "dmesg >FILE");
}

int tell_of_unknown_shape(const struct look_ahead *ahead, uint64_t address)
{
	const struct text_boot *text = &ahead->now.text;
	struct lookup lookup;
	int err = lookup_address(text->boot, address, ANY_TIME, false, &lookup, text->error);

	if (!err && lookup.code)
		TELL(ahead, CAUSE_UNKNOWN_SHAPE,
		     "%#" PRIx64 " is code, but the line is of no known shape; --all names it",
		     address);
	return err;
}
