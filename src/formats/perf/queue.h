/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Items that wait to be put in time order. They are built in place and never moved; those of
 * equal time keep the order in which they came. A zeroed queue is empty.
 */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "formats/perf/perf-limits.h"

/* Room for the largest record, and for what is added to it. */
#define QUEUE_ITEM_MAX ((size_t)65 << 10)
#define QUEUE_BLOCK_SIZE (2 * QUEUE_ITEM_MAX)

struct queue_entry {
	uint64_t time;
	uint32_t block;
	uint32_t offset;
};

struct queue_block {
	uint8_t *data;
	size_t used;
	size_t waiting; /* items; with none, the block can be filled again */
};

struct queue {
	ARRAY(struct queue_entry) entries;
	ARRAY(struct queue_entry) spare; /* for sorting */
	size_t taken; /* entries before this one are gone */
	size_t ready; /* entries before this one are in order, and may be taken */
	ARRAY(struct queue_block) blocks;
	size_t filling; /* the block that new items go to */
	size_t busy_blocks;
};

void queue_release(struct queue *queue);

/*
 * Room for an item of up to @size bytes, or NULL if memory ran out. It joins the queue only if
 * queue_add() follows. Either call ends the life of the items that were taken.
 */
void *queue_reserve(struct queue *queue, size_t size);
void queue_add(struct queue *queue, size_t size, uint64_t time);

static inline bool queue_is_full(const struct queue *queue)
{
	return queue->busy_blocks * QUEUE_BLOCK_SIZE >= LIMIT_PERF_QUEUE;
}

/*
 * Makes ready the items up to and including @time; and, if the queue is full, its older half
 * whatever their time. 0 or -ENOMEM.
 */
int queue_settle(struct queue *queue, uint64_t time);

/* The oldest item that is ready, or NULL. */
static inline void *queue_take(struct queue *queue)
{
	if (queue->taken == queue->ready)
		return NULL;

	const struct queue_entry *entry = &queue->entries.items[queue->taken++];
	struct queue_block *block = &queue->blocks.items[entry->block];

	if (!--block->waiting)
		queue->busy_blocks--;
	return block->data + entry->offset;
}
