// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/evidence.h"
#include "operations/annotate/text-boot.h"

/* Distinct functions, in all modules. */
#define MOST_FRAMES ((size_t)1 << 16)

/* The latest frame in one function. An earlier one may be of a build that was replaced since. */
struct noted_frame {
	uint64_t size;
	struct build_id build_id;
	size_t line;
	size_t checked_in; /* the text's boot, as it counts them from 1; or 0 */
	char symbol[];
};

struct module_frames {
	struct table by_symbol;
	ARRAY(struct noted_frame *) frames;
	size_t checked_in;
	char name[];
};

static struct module_frames *add_module(struct other_builds *builds, const char *name)
{
	struct module_frames *module = calloc(1, sizeof(*module) + strlen(name) + 1);

	if (!module || array_push(&builds->modules, module)) {
		free(module);
		return NULL;
	}
	memcpy(module->name, name, strlen(name) + 1);
	return table_put(&builds->by_module, module->name, module) ? NULL : module;
}

static struct noted_frame *add_frame(struct module_frames *module, const char *symbol)
{
	struct noted_frame *frame = calloc(1, sizeof(*frame) + strlen(symbol) + 1);

	if (!frame || array_push(&module->frames, frame)) {
		free(frame);
		return NULL;
	}
	memcpy(frame->symbol, symbol, strlen(symbol) + 1);
	return table_put(&module->by_symbol, frame->symbol, frame) ? NULL : frame;
}

int other_builds_note(struct text_boot *text, const struct query *frame)
{
	struct other_builds *builds = &text->builds;
	struct module_frames *module = table_get(&builds->by_module, frame->module.text);
	struct noted_frame *noted = module ? table_get(&module->by_symbol, frame->symbol) : NULL;

	if (!noted && builds->frame_count == MOST_FRAMES)
		return 0;
	if (!noted) {
		builds->frame_count++;
		module = module ?: add_module(builds, frame->module.text);
		noted = module ? add_frame(module, frame->symbol) : NULL;
		if (!noted)
			return -ENOMEM;
	}
	if (noted->size == frame->size && !build_id_conflicts(&noted->build_id, &frame->build_id))
		return 0;
	noted->size = frame->size;
	noted->build_id = frame->build_id;
	noted->line = text->line_number;
	noted->checked_in = module->checked_in = 0;
	return 0;
}

int other_builds_warn(struct text_boot *text, size_t line, const struct spot *spot,
		      const char **why)
{
	const char *module = spot->answer.module ?: KERNEL_IMAGE_NAME;

	/* The resolver has already warned if the boot rejects the file. */
	if (spot->module && spot->module->file->status == KMODMAP_STATUS_WRONG_FILE)
		return 0;
	*why = boot_reason(text->boot, "%s:%zu: this frame is from another build of %s: %s",
			   text->text_name, line, module, spot->answer.reason);
	if (!table_get(&text->builds.warned, module))
		log_warning(&text->given->log, "%s", *why);
	return table_put(&text->builds.warned, module, text);
}

static int check_frame(struct text_boot *text, const char *module, struct noted_frame *frame,
		       const char **why)
{
	struct query query = {
		.kind = QUERY_SYMBOL,
		.size = frame->size,
		.build_id = frame->build_id,
	};
	struct spot spot;

	module_name_set(&query.module, module, strlen(module));
	memcpy(query.symbol, frame->symbol, strlen(frame->symbol) + 1);

	int err = spot_by_name(text->boot, &query, ANY_TIME, false, &spot, text->error);

	frame->checked_in = text->boots + 1;
	if (err || spot.answer.status != KMODMAP_STATUS_WRONG_FILE)
		return err;
	return other_builds_warn(text, frame->line, &spot, why);
}

int other_builds_check(struct text_boot *text, const struct module *module, const char **why)
{
	struct module_frames *noted = table_get(&text->builds.by_module, module->name);
	int err = 0;

	if (!noted || noted->checked_in == text->boots + 1)
		return 0;
	array_for_each(frame, &noted->frames)
		if (!err && !*why && (*frame)->checked_in != text->boots + 1)
			err = check_frame(text, noted->name, *frame, why);
	noted->checked_in = text->boots + 1;
	return err;
}

void other_builds_forget(struct other_builds *builds)
{
	array_for_each(module, &builds->modules) {
		array_for_each(frame, &(*module)->frames)
			free(*frame);
		free((*module)->frames.items);
		table_release(&(*module)->by_symbol);
		free(*module);
	}
	builds->modules.count = 0;
	builds->frame_count = 0;
	table_release(&builds->by_module);
}

void other_builds_release(struct other_builds *builds)
{
	other_builds_forget(builds);
	free(builds->modules.items);
	table_release(&builds->warned);
}
