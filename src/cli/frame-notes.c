// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/frame-notes.h"

#define CACHE_LINE 64
#define TEXT_MAX ((size_t)16 << 20)

void frame_notes_release(struct frame_notes *notes)
{
	buffer_release(&notes->text);
	frame_walk_release(&notes->walk);
}

static int write_note(void *data, uint64_t address, bool returning, struct frame_result *result)
{
	struct frame_notes *notes = data;
	const struct kmodmap_answer *answer = sample_reader_frame(notes->reader, address,
								  returning);

	if (!answer)
		return -EIO;
	if (!notes->walk.memo.count)
		notes->text.length = 0;
	*result = (struct frame_result){ (uint32_t)notes->text.length, answer->enters_interrupt };
	notes->write_note(notes->data, &notes->text, answer);
	return notes->text.failed || notes->text.length > INT32_MAX ? -ENOMEM : 0;
}

bool frame_notes_recall(struct frame_notes *notes, struct sample_reader *reader)
{
	const struct kmodmap_sample *sample = reader->sample;

	if (notes->text.length > TEXT_MAX)
		memo_clear(&notes->walk.memo);
	notes->reader = reader;

	int err = walk_frames(&notes->walk, sample->frames, sample->frame_count,
			      kmodmap_epoch(reader->job->map), 0, write_note, notes);

	if (err == -ENOMEM)
		out_of_memory();
	for (uint32_t depth = 0; !err && depth < sample->frame_count; depth++) {
		__builtin_prefetch(frame_note(notes, depth));
		__builtin_prefetch(frame_note(notes, depth) + CACHE_LINE - 1);
	}
	return !err;
}
