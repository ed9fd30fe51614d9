// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/look-ahead.h"

static bool is_file(const struct look_ahead *ahead)
{
	return ahead->input.start >= 0;
}

static int extend_prescan(struct look_ahead *ahead)
{
	struct prescan *prescan = &ahead->prescan;
	const struct text_input *input = &ahead->input;
	int err = 0;

	if (is_file(ahead) && !prescan->segments.count)
		err = prescan_add_file(prescan, input->fd, input->start);
	if (!err && ahead->line->number > prescan->lines)
		err = prescan_add_arrived(prescan, ahead->line, input->reader);
	return err;
}

int look_ahead_update(struct look_ahead *ahead, struct text_boot *text)
{
	struct segment_progress *done = &ahead->done;
	int err = extend_prescan(ahead);

	if (err)
		return err;

	size_t index = prescan_find(&ahead->prescan, ahead->line->number, done->index);
	const struct segment *segment = &ahead->prescan.segments.items[index];

	if (index != done->index) {
		err = text_boot_reboot(text, done->frames_inferred);
		*done = (struct segment_progress){ .index = index };
	}
	if (!err && segment->release && !done->has_release) {
		done->has_release = true;
		err = text_boot_take_release(text, segment->release, strlen(segment->release));
	}
	/* In a pipe it would depend on timing which frames get a name, so none before it do. */
	if (!err && segment->offset_line && !done->has_offset && is_file(ahead)) {
		done->has_offset = true;
		err = text_boot_take_offset(text, &segment->offset);
	}
	return err;
}

/* Inferring reads many files, so in a pipe it waits for another oops, or twice as many frames. */
static bool is_worth_inferring(const struct look_ahead *ahead, const struct segment *segment,
			       const struct text_boot *text)
{
	const struct segment_progress *done = &ahead->done;
	size_t count = segment->frames.count;

	if (count && done->boot_inferred != text->boots)
		return true;
	if (count <= done->frames_inferred)
		return false;
	return count >= 2 * done->frames_inferred ||
	       ahead->prescan.linked_in.lists.count > done->lists_inferred;
}

static int infer_from_segment(const struct prescan *prescan, size_t index, struct text_boot *text)
{
	const struct segment *segment = &prescan->segments.items[index];
	SCOPED(array_release) string_array candidates = {};
	SCOPED(info_release) struct source_info found = {};
	int err = linked_lists_gather(&prescan->linked_in, segment->first_line,
				      prescan_last_line(prescan, index), &candidates);

	err = err   ?:
		      infer_from_trace(text->boot, segment->frames.items, segment->frames.count,
				       &candidates, &found.loads);
	return err ?: session_add(&text->own, &found);
}

int look_ahead_at_bare_frame(struct look_ahead *ahead, struct text_boot *text, uint64_t address)
{
	struct segment_progress *done = &ahead->done;

	done->bare_frames[done->bare_count++ % BARE_FRAMES_KEPT] = address;
	if (!ahead->prescan.takes_frames)
		return 0;

	const struct segment *segment = &ahead->prescan.segments.items[done->index];

	if (!is_worth_inferring(ahead, segment, text))
		return 0;

	int err = text_boot_fork(text);

	done->frames_inferred = segment->frames.count;
	done->lists_inferred = ahead->prescan.linked_in.lists.count;
	done->boot_inferred = text->boots;
	err = err ?: infer_from_segment(&ahead->prescan, done->index, text);
	return err ?: 1;
}

int look_ahead_after_offset(struct look_ahead *ahead, struct text_boot *text)
{
	struct segment_progress *done = &ahead->done;
	const struct spot *spot = NULL;
	size_t count = done->has_offset ? 0 : MIN(done->bare_count, BARE_FRAMES_KEPT);

	done->has_offset = true;
	for (size_t i = 0; i < count && !(spot && !spot_is_in_module(spot)); i++) {
		int err = text_boot_resolve(text, done->bare_frames[i], 0, &spot);

		if (err)
			return err;
	}
	if (spot && !spot_is_in_module(spot))
		log_warning(&text->given->log,
			    "%s:%zu: the kernel's frames above this line stay unnamed, as its "
			    "Kernel Offset comes after them and a pipe cannot be read twice; save "
			    "the log and give it as a file",
			    text->text_name, text->line_number);
	return 0;
}
