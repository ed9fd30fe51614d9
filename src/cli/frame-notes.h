/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The text that a command makes of each frame of a recording, written once for each address. */
#pragma once

#include "base/frame-walk.h"
#include "cli/sample-reader.h"

/* Starts zeroed but for the first two fields. */
struct frame_notes {
	void (*write_note)(void *data, struct buffer *notes, const struct kmodmap_answer *answer);
	void *data;

	struct buffer text;
	struct frame_walk walk; /* where each frame's note begins in @text */
	struct sample_reader *reader;
};

void frame_notes_release(struct frame_notes *notes);

/* Finds or writes the note for each frame of the present sample. False if the reader failed. */
bool frame_notes_recall(struct frame_notes *notes, struct sample_reader *reader);

/* Valid until the next frame_notes_recall(), and not aligned. */
static inline const char *frame_note(const struct frame_notes *notes, uint32_t depth)
{
	return notes->text.data + notes->walk.results.items[depth];
}
