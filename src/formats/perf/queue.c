// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/queue.h"

#include <string.h>

#include "base/macros.h"

void queue_release(struct queue *queue)
{
	array_for_each(block, &queue->blocks)
		free(block->data);
	free(queue->blocks.items);
	free(queue->entries.items);
	free(queue->spare.items);
}

static bool start_block(struct queue *queue)
{
	size_t index = 0;

	while (index < queue->blocks.count && queue->blocks.items[index].waiting)
		index++;

	if (index == queue->blocks.count) {
		struct queue_block block = { .data = malloc(QUEUE_BLOCK_SIZE) };

		if (!block.data || array_push(&queue->blocks, block)) {
			free(block.data);
			return false;
		}
	}
	queue->blocks.items[index].used = 0;
	queue->filling = index;
	return true;
}

void *queue_reserve(struct queue *queue, size_t size)
{
	bool fits = queue->blocks.count &&
		    queue->blocks.items[queue->filling].used + size <= QUEUE_BLOCK_SIZE;

	if (!array_reserve(&queue->entries, queue->entries.count + 1) ||
	    (!fits && !start_block(queue)))
		return NULL;

	struct queue_block *block = &queue->blocks.items[queue->filling];

	return block->data + block->used;
}

void queue_add(struct queue *queue, size_t size, uint64_t time)
{
	struct queue_block *block = &queue->blocks.items[queue->filling];

	queue->entries.items[queue->entries.count++] =
		(struct queue_entry){ time, (uint32_t)queue->filling, (uint32_t)block->used };
	block->used += (size_t)round_up(size, sizeof(uint64_t));
	if (!block->waiting++)
		queue->busy_blocks++;
}

/* Where the run of rising times that begins at @start ends. */
static size_t end_of_run(const struct queue_entry *entries, size_t start, size_t count)
{
	size_t end = MIN(start + 1, count);

	while (end < count && entries[end - 1].time <= entries[end].time)
		end++;
	return end;
}

/* Merges the run from @start to @middle with the one from there to @end. */
static void merge_runs(struct queue_entry *entries, size_t start, size_t middle, size_t end,
		       struct queue_entry *spare)
{
	const struct queue_entry *left = spare;
	const struct queue_entry *left_end = spare + (middle - start);
	const struct queue_entry *right = entries + middle;

	memcpy(spare, entries + start, (middle - start) * sizeof(*spare));
	for (struct queue_entry *to = entries + start; left < left_end; to++)
		*to = right < entries + end && right->time < left->time ? *right++ : *left++;
}

/* Each CPU's records are in order already, so merging those runs takes few passes, often none. */
static void sort_entries(struct queue_entry *entries, size_t count, struct queue_entry *spare)
{
	while (end_of_run(entries, 0, count) < count) {
		for (size_t start = 0; start < count;) {
			size_t middle = end_of_run(entries, start, count);
			size_t end = end_of_run(entries, middle, count);

			merge_runs(entries, start, middle, end, spare);
			start = end;
		}
	}
}

int queue_settle(struct queue *queue, uint64_t time)
{
	struct queue_entry *entries = queue->entries.items;
	size_t count = queue->entries.count - queue->taken;

	if (!count)
		return 0;
	if (!array_reserve(&queue->spare, count))
		return -ENOMEM;

	memmove(entries, entries + queue->taken, count * sizeof(*entries));
	sort_entries(entries, count, queue->spare.items);
	queue->entries.count = count;
	queue->taken = 0;
	queue->ready = array_upper_bound(&queue->entries, time, time);
	if (queue_is_full(queue))
		queue->ready = MAX(queue->ready, (count + 1) / 2);
	return 0;
}
