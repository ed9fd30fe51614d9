// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/boots/look-ahead.h"

#include <inttypes.h>

#include "base/causes.h"

void look_ahead_release(struct look_ahead *ahead)
{
	other_builds_reset(&ahead->builds, 0);
	text_boot_release(&ahead->now.text);
	prescan_release(&ahead->prescan);
}

static bool is_file(const struct look_ahead *ahead)
{
	return ahead->input.start >= 0;
}

static const struct segment *segment_of(const struct look_ahead *ahead,
					const struct segment_boot *boot)
{
	static const struct segment unscanned;

	return ahead->prescan.segments.count ? &ahead->prescan.segments.items[boot->index] :
					       &unscanned;
}

/* ---- One boot and its facts ---- */

static int restart(struct look_ahead *ahead, struct segment_boot *boot, bool diverged)
{
	const struct segment *segment = segment_of(ahead, boot);
	const struct inputs *inputs = boot->text.parent->inputs;
	const char *known = boot->text.parent->boot->kernel.release;

	if (!diverged && known && segment->release && !streq(known, segment->release)) {
		diverged = true;
		error_set(&boot->text.difference, "the release is %s, not %s%s", segment->release,
			  known, inputs->settings->release ? " as --release says" : "");
		/* The running system is only a default. */
		if (!inputs_are_default(inputs) || inputs->settings->release)
			boot->differing_line = segment->release_line;
	}
	boot->next_clue = boot->first_clue;
	boot->has_offset = false;
	boot->frames_inferred = 0;
	if (boot == &ahead->now)
		other_builds_reset(&ahead->builds, boot->first_clue);
	return text_boot_reset(&boot->text, diverged, segment->release);
}

/* First the inputs are dropped. If that is not enough, the text spans a reload or a reboot. */
static int restart_after_difference(struct look_ahead *ahead, struct segment_boot *boot,
				    size_t line)
{
	boot->is_contradictory = boot->text.diverged;
	if (!boot->text.diverged)
		boot->differing_line = line;
	if (boot == &ahead->now && !boot->text.diverged)
		look_ahead_tell_other_boot(ahead);
	return restart(ahead, boot, true);
}

static const struct linked_list *list_against(const struct look_ahead *ahead,
					      const struct boot *boot, const struct lookup *lookup,
					      size_t line)
{
	const struct linked_list *list = linked_lists_find(&ahead->prescan.linked_in, line);

	return list && lookup_is_in_module(lookup) &&
			       linked_list_rules_out(list, boot, lookup->module) ?
		       list :
		       NULL;
}

/* A frame in a module that its report does not list, unless that may have been unloaded. */
static int check_linked_in(const struct look_ahead *ahead, struct text_boot *text,
			   const struct token *token, size_t line)
{
	const struct linked_list *list = linked_lists_find(&ahead->prescan.linked_in, line);
	struct lookup lookup;

	if (!list || list->has_unloaded || text->diverged || token->kind != TOKEN_ADDRESS ||
	    token->is_number)
		return 0;

	int err = lookup_address(text->boot, token->address, ANY_TIME, token->returning, &lookup,
				 text->error);

	if (err || !lookup.code || !list_against(ahead, text->boot, &lookup, line) ||
	    lookup.module->load->kind == LOAD_INFERRED)
		return err;
	error_set(&text->difference,
		  "the inputs have %s at %#" PRIx64
		  ", but \"Modules linked in\" in line %zu lacks it",
		  lookup.answer.module, token->address, list->line);
	return TEXT_DIFFERS;
}

static int learn(const struct look_ahead *ahead, struct text_boot *text, const struct token *token,
		 size_t line)
{
	if (!text_boot_covers(text, token))
		return 0;
	return text_boot_learn(text, token) ?: check_linked_in(ahead, text, token, line);
}

/* Returns TEXT_DIFFERS at the first fact that does, and sets *line. */
static int learn_new_facts(struct look_ahead *ahead, struct segment_boot *boot, size_t *line)
{
	const struct segment *segment = segment_of(ahead, boot);
	int result = 0;

	/* In a pipe it would depend on timing which frames get a name, so none before it do. */
	if (!boot->has_offset && segment->offset_line &&
	    (is_file(ahead) || segment->offset_line <= ahead->line->number)) {
		boot->has_offset = true;
		*line = segment->offset_line;
		result = text_boot_learn_offset(&boot->text, &segment->offset);
	}
	while (!result && !boot->is_contradictory && boot->next_clue < segment->clues.count) {
		const struct clue *clue = &segment->clues.items[boot->next_clue++];

		*line = clue->line;
		result = learn(ahead, &boot->text, clue->token, clue->line);
	}
	return result;
}

static int catch_up(struct look_ahead *ahead, struct segment_boot *boot)
{
	int result = 0;
	size_t line;

	if (segment_of(ahead, boot)->release != boot->text.release)
		result = restart(ahead, boot, boot->text.diverged);
	while (!result && (result = learn_new_facts(ahead, boot, &line)) == TEXT_DIFFERS)
		result = boot->is_contradictory ? 0 : restart_after_difference(ahead, boot, line);
	return result;
}

/* ---- Which boot the inputs describe ---- */

/* Returns 1 if a segment shows an address that the inputs have too, and none against them. */
static int agrees_with_inputs(struct look_ahead *ahead, size_t index)
{
	const struct text_boot *now = &ahead->now.text;
	struct segment_boot trial = { .text = { .parent = now->parent, .error = now->error },
				      .index = index };
	const struct segment *segment = segment_of(ahead, &trial);

	if (!segment->offset_line && !segment->clues.count)
		return 0;

	int err = restart(ahead, &trial, false) ?: catch_up(ahead, &trial);

	text_boot_release(&trial.text);
	return err ?: trial.text.agrees && !trial.text.diverged;
}

/* The last that agrees with them. If none does, the last of all, as a log ends with the present. */
static int choose_segment(struct look_ahead *ahead, size_t first)
{
	size_t count = ahead->prescan.segments.count;

	ahead->chosen = count;
	for (size_t i = count; count - first > 1 && i-- > first;) {
		int agrees = agrees_with_inputs(ahead, i);

		if (agrees) {
			ahead->chosen = i + 1;
			return MIN(agrees, 0);
		}
	}
	return 0;
}

static int enter_segment(struct look_ahead *ahead, size_t index)
{
	struct segment_boot *now = &ahead->now;
	bool is_settled = ahead->has_used_inputs || (now->text.agrees && !now->text.diverged);
	int err = 0;

	ahead->has_used_inputs = is_settled;
	if (!ahead->chosen || (ahead->chosen <= index && !is_settled))
		err = choose_segment(ahead, index);
	*now = (struct segment_boot){ now->text, .index = index };
	return err   ?:
		       restart(ahead, now,
			       ahead->chosen != index + 1 &&
				       knows_an_address(now->text.parent->boot));
}

bool look_ahead_tell_other_boot(const struct look_ahead *ahead)
{
	const struct segment_boot *now = &ahead->now;
	const struct log *log = now->text.boot->log;
	const char *name = ahead->input.name;

	if (now->differing_line)
		log_cause(log, CAUSE_OTHER_BOOT, name,
			  "%s:%zu: the text is from another boot: %s; only the bases that it shows "
			  "are used, so name that boot with --root, --proc-modules or --perf",
			  name, now->differing_line, now->text.difference.message);
	else if (now->text.diverged && ahead->chosen && ahead->chosen != now->index + 1)
		log_cause(
			log, CAUSE_OTHER_BOOT, name,
			"%s holds several boots, and the inputs were taken for the one that begins "
			"in line %zu; give the lines of another boot alone, with its own inputs",
			name, ahead->prescan.segments.items[ahead->chosen - 1].first_line);
	else
		return false;
	return true;
}

/* ---- The lines as they come by ---- */

static int update(struct look_ahead *ahead)
{
	struct prescan *prescan = &ahead->prescan;
	const struct text_input *input = &ahead->input;
	int err = 0;

	if (is_file(ahead) && !prescan->segments.count)
		err = prescan_add_file(prescan, input->fd, input->start);
	if (!err && ahead->line->number > prescan->lines)
		err = prescan_add_arrived(prescan, ahead->line, input->reader);
	if (err)
		return err;

	size_t index = prescan_find(prescan, ahead->line->number, ahead->now.index);
	bool had_differed = ahead->now.differing_line && index == ahead->now.index;

	if (index != ahead->now.index || (!ahead->chosen && !ahead->now.text.diverged))
		err = enter_segment(ahead, index);
	err = err ?: catch_up(ahead, &ahead->now);
	if (!err && !had_differed && ahead->now.differing_line)
		look_ahead_tell_other_boot(ahead);
	return err;
}

int look_ahead_start_line(struct look_ahead *ahead, const struct line *line, struct error *error)
{
	struct segment_boot *now = &ahead->now;
	int err = 0;

	ahead->line = line;
	now->text.error = error;

	/* What the text showed before a refresh may be of modules that are gone. */
	if (!now->text.boot || ahead->generation != now->text.parent->generation) {
		ahead->generation = now->text.parent->generation;
		ahead->has_used_inputs = false;
		if (!now->text.diverged) {
			now->first_clue = array_upper_bound(&segment_of(ahead, now)->clues, line,
							    line->number - 1);
			err = restart(ahead, now, false);
		}
	}
	/* "Modules linked in" is no token, and must not go by unseen. */
	if (!err && ahead->prescan.takes_frames && !line->continued && !line->continues)
		err = update(ahead);
	return err;
}

static int tell_if_offset_is_late(struct look_ahead *ahead)
{
	const struct text_boot *text = &ahead->now.text;

	array_for_each(clue, &segment_of(ahead, &ahead->now)->clues) {
		struct lookup lookup;

		if (clue->token->kind != TOKEN_ADDRESS || clue->line >= ahead->line->number)
			continue;

		int err = lookup_address(text->boot, clue->token->address, ANY_TIME, false, &lookup,
					 text->error);

		if (err)
			return err;
		if (lookup.answer.symbol && !lookup_is_in_module(&lookup)) {
			log_warning(
				text->boot->log,
				"%s:%zu: the kernel's frames above this line stay unnamed, as its "
				"Kernel Offset comes after them and a pipe cannot be read twice; "
				"save the log and give it as a file",
				ahead->input.name, ahead->line->number);
			break;
		}
	}
	return 0;
}

/* perf's text is long, and never has what the prescan would search it for. */
static bool is_perfs(const struct token *token)
{
	return token->kind == TOKEN_PERF_UNKNOWN || token->kind == TOKEN_PERF_NAMED ||
	       token->kind == TOKEN_MAP_OFFSET || token->kind == TOKEN_MANGLED;
}

int look_ahead_at_token(struct look_ahead *ahead, const struct token *token)
{
	struct segment_boot *now = &ahead->now;
	size_t line = ahead->line->number;
	bool had_offset = now->has_offset;
	int result = is_perfs(token) ? 0 : update(ahead);

	if (!result && token->kind == TOKEN_KERNEL_OFFSET && !is_file(ahead) && !had_offset &&
	    !now->text.agrees)
		return tell_if_offset_is_late(ahead);
	if (result || token->is_cut || token->may_be_tail)
		return result;

	/* After two restarts the boot holds no base that could differ. */
	for (int tries = 0; tries < 3; tries++) {
		result = learn(ahead, &now->text, token, line);
		if (result != TEXT_DIFFERS)
			return result;
		result = restart_after_difference(ahead, now, line) ?: catch_up(ahead, now);
		if (result)
			return result;
	}
	return 0;
}

/* ---- Answers ---- */

static int weigh_builds(struct look_ahead *ahead, const struct lookup **ret)
{
	const clue_array *clues = &segment_of(ahead, &ahead->now)->clues;
	const struct lookup *lookup = *ret;
	const char *why = NULL;

	if (!lookup->answer.module || is_generated_owner(lookup->answer.module) ||
	    (lookup_is_in_module(lookup) &&
	     lookup->module->file->status == KMODMAP_STATUS_WRONG_FILE))
		return 0;

	/* The check may open files, but asks no resolver, so the answer stays valid. */
	int err = other_builds_check(&ahead->builds, &ahead->now.text, ahead->input.name, clues,
				     lookup, &why);

	if (!err && !why && lookup->section)
		err = text_boot_inherit_refutation(&ahead->now.text, lookup->answer.module, &why);
	if (why) {
		ahead->refuted = *lookup;
		ahead->refuted.from = lookup->from ?: READ_FROM_FILE;
		lookup_add_fact(&ahead->refuted, FACT_TEXT_DIFFERS, why);
		ahead->refuted.answer.module = lookup->answer.module;
		*ret = &ahead->refuted;
	}
	return err;
}

int look_ahead_resolve(struct look_ahead *ahead, const struct query *query, unsigned int flags,
		       const struct lookup **ret)
{
	const struct text_boot *text = &ahead->now.text;

	return resolve_query(text->resolver, query, flags, ret, text->error) ?:
		       weigh_builds(ahead, ret);
}

int look_ahead_resolve_address(struct look_ahead *ahead, uint64_t address, unsigned int flags,
			       const struct lookup **ret)
{
	const struct text_boot *text = &ahead->now.text;
	int err = resolve_address(text->resolver, address, flags, ret, text->error);

	ahead->has_used_inputs |= !err && !text->diverged && (*ret)->answer.symbol;
	return err ?: weigh_builds(ahead, ret);
}

const struct linked_list *look_ahead_list_against(const struct look_ahead *ahead,
						  const struct lookup *lookup)
{
	return list_against(ahead, ahead->now.text.boot, lookup, ahead->line->number);
}

int look_ahead_infer(struct look_ahead *ahead)
{
	const struct prescan *prescan = &ahead->prescan;
	struct segment_boot *now = &ahead->now;
	const struct segment *segment = segment_of(ahead, now);
	size_t count = segment->frames.count;

	/* It reads many files, so in a pipe it waits for another oops, or twice as many frames. */
	if (count <= now->frames_inferred ||
	    (count < 2 * now->frames_inferred &&
	     prescan->linked_in.lists.count == now->lists_inferred))
		return 0;
	now->frames_inferred = count;
	now->lists_inferred = prescan->linked_in.lists.count;

	SCOPED(array_release) string_array candidates = {};
	SCOPED(info_release) struct source_info found = {};
	int err = linked_lists_gather(&prescan->linked_in, segment->first_line,
				      prescan_last_line(prescan, now->index), &candidates);

	if (!err)
		err = infer_from_trace(now->text.boot, segment->frames.items, count, &candidates,
				       &found.loads);
	return err ?: text_boot_add(&now->text, &found) ?: 1;
}
