// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/memo.h"

#include <stdlib.h>

#define SLOTS_PER_NOTE 4
#define FIRST_SLOT_COUNT 256
#define CACHE_LINE 64

/* Past either, the memo starts afresh: the frames that matter soon come again. */
#define NOTE_COUNT_MAX 100000
#define NOTE_BYTES_MAX ((size_t)16 << 20)

void memo_release(struct memo *memo)
{
	free(memo->notes.data);
	free(memo->slots);
	free(memo->recalled);
}

static size_t first_slot(const struct memo *memo, uint64_t address)
{
	return (size_t)(address * GOLDEN_RATIO >> 40) & (memo->slot_count - 1);
}

/* The slot of a frame, or else the free one where it belongs. */
static struct memo_slot *find_slot(const struct memo *memo, uint64_t address, uint32_t context)
{
	for (size_t i = first_slot(memo, address);; i = (i + 1) & (memo->slot_count - 1)) {
		struct memo_slot *slot = &memo->slots[i];

		if ((slot->address == address && slot->context == context) || !slot->context)
			return slot;
	}
}

static void forget(struct memo *memo)
{
	memo->slot_count = 0;
	memo->note_count = 0;
	memo->notes.length = 0;
}

static void grow(struct memo *memo)
{
	struct memo_slot *old = memo->slots;
	size_t old_count = memo->slot_count;

	memo->slot_count = 2 * old_count ?: FIRST_SLOT_COUNT;
	memo->slots = allocate(memo->slot_count, sizeof(*memo->slots));
	for (size_t i = 0; i < old_count; i++) {
		if (old[i].context)
			*find_slot(memo, old[i].address, old[i].context) = old[i];
	}
	free(old);
}

static void prepare(struct memo *memo, uint64_t epoch, size_t frame_count)
{
	if (memo->epoch != epoch || memo->note_count > NOTE_COUNT_MAX ||
	    memo->notes.length > NOTE_BYTES_MAX)
		forget(memo);
	memo->epoch = epoch;

	while ((memo->note_count + frame_count) * SLOTS_PER_NOTE > memo->slot_count)
		grow(memo);
	if (frame_count > memo->recalled_capacity) {
		memo->recalled = resize(memo->recalled, frame_count, sizeof(*memo->recalled));
		memo->recalled_capacity = frame_count;
	}
}

bool memo_recall(struct memo *memo, struct recording *recording)
{
	const uint64_t *frames = recording->sample->frames;
	uint32_t frame_count = recording->sample->frame_count;

	prepare(memo, kmodmap_epoch(recording->job->map), frame_count);

	/* The time goes to the processor's cache misses, and these two prefetches overlap them. */
	for (uint32_t depth = 0; depth < frame_count; depth++)
		__builtin_prefetch(&memo->slots[first_slot(memo, frames[depth])]);

	for (uint32_t depth = 0; depth < frame_count; depth++) {
		uint32_t context = 1 + 2 * (uint32_t)recording->event + (depth > 0);
		struct memo_slot *slot = find_slot(memo, frames[depth], context);

		if (!slot->context) {
			const struct kmodmap_answer *answer = recording_frame(recording, depth);

			if (!answer)
				return false;
			if (memo->notes.length > UINT32_MAX)
				out_of_memory();
			*slot = (struct memo_slot){ frames[depth], context,
						    (uint32_t)memo->notes.length };
			memo->note_count++;
			memo->write_note(memo->data, &memo->notes, answer);
		}
		memo->recalled[depth] = slot->note;
		__builtin_prefetch(memo_note(memo, depth));
		__builtin_prefetch(memo_note(memo, depth) + CACHE_LINE - 1);
	}
	return true;
}
