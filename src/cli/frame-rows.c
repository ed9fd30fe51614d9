// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Rows share their sample's columns with their neighbours, and their answer's with every row of
 * the same frame. So each run of such columns is written once, and rows are pasted together.
 */
#include "cli/frame-rows.h"

#include <stdlib.h>

#include "cli/answer.h"

/* To copy this many bytes is faster than to copy fewer, but a varying number. */
#define SHORT_RUN 80

enum {
	SAMPLE,
	DEPTH,
	TIME,
	CPU,
	COMM,
	PID,
	TID,
	EVENT,
	PERIOD,
	ANSWER
};

static const struct column columns[] = {
	[SAMPLE] = { "sample", .type = CELL_DECIMAL }, [DEPTH] = { "depth", .type = CELL_DECIMAL },
	[TIME] = { "time", .type = CELL_TIME },	       [CPU] = { "cpu", .type = CELL_DECIMAL },
	[COMM] = { "comm", .type = CELL_TEXT },	       [PID] = { "pid", .type = CELL_DECIMAL },
	[TID] = { "tid", .type = CELL_DECIMAL },       [EVENT] = { "event", .type = CELL_TEXT },
	[PERIOD] = { "period", .type = CELL_DECIMAL }, ANSWER_COLUMNS(ANSWER),
};

const struct schema frame_schema = {
	columns,
	ARRAY_SIZE(columns),
	"sample,depth,comm,address,status,module,symbol,offset,source_file,source_line,inlines",
};

static enum part part_of(const struct field *field)
{
	if (field->cell == DEPTH)
		return PART_DEPTH;
	return field->cell >= ANSWER ? PART_ANSWER : PART_SAMPLE;
}

/* Writes each run of a part, after its length. Leaves room to read past the last. */
static void write_runs(const struct frame_rows *frame_rows, enum part part, struct buffer *text,
		       const union cell *cells)
{
	for (size_t i = 0; i < frame_rows->run_count; i++) {
		const struct run *run = &frame_rows->runs[i];
		uint32_t length;

		if (run->part != part)
			continue;
		append_room(text, sizeof(length));

		size_t start = text->length;

		rows_write_fields(frame_rows->rows, text, run->first, run->end, cells);
		length = (uint32_t)(text->length - start);
		memcpy(text->data + start - sizeof(length), &length, sizeof(length));
	}
	append_room(text, SHORT_RUN);
	text->length -= SHORT_RUN;
}

/* Adds a run that write_runs() wrote, and returns the next. */
static const char *paste_run(struct buffer *text, const char *run)
{
	uint32_t length;

	memcpy(&length, run, sizeof(length));
	run += sizeof(length);
	if (length <= SHORT_RUN) {
		memcpy(append_room(text, SHORT_RUN), run, SHORT_RUN);
		text->length -= SHORT_RUN - length;
	} else {
		append_bytes(text, run, length);
	}
	return run + length;
}

static void write_answer(void *frame_rows, struct buffer *notes,
			 const struct kmodmap_answer *answer)
{
	union cell cells[ARRAY_SIZE(columns)];

	answer_to_cells(answer, &cells[ANSWER]);
	write_runs(frame_rows, PART_ANSWER, notes, cells);
}

static uint64_t known_unless_negative(int32_t number)
{
	return number < 0 ? KMODMAP_UNKNOWN : (uint64_t)number;
}

static void write_sample(struct frame_rows *frame_rows, const struct sample_reader *reader)
{
	const struct kmodmap_sample *sample = reader->sample;
	const union cell cells[] = {
		[SAMPLE].number = reader->samples_read - 1,
		[TIME].number = sample->time,
		[CPU].number = known_unless_negative(sample->cpu),
		[COMM].text = sample->comm,
		[PID].number = known_unless_negative(sample->pid),
		[TID].number = known_unless_negative(sample->tid),
		[EVENT].text = sample->event,
		[PERIOD].number = sample->period,
	};

	frame_rows->of_sample.length = 0;
	write_runs(frame_rows, PART_SAMPLE, &frame_rows->of_sample, cells);
}

static void paste_row(const struct frame_rows *frame_rows, struct buffer *text, uint32_t depth)
{
	const char *next[] = {
		[PART_SAMPLE] = frame_rows->of_sample.data,
		[PART_ANSWER] = frame_note(&frame_rows->of_frames, depth),
	};
	const struct run *end = frame_rows->runs + frame_rows->run_count;

	for (const struct run *run = frame_rows->runs; run < end; run++) {
		if (run->part == PART_DEPTH)
			rows_write_fields(frame_rows->rows, text, run->first, run->end,
					  (const union cell[]){ [DEPTH].number = depth });
		else
			next[run->part] = paste_run(text, next[run->part]);
	}
}

void frame_rows_finish_sample(struct frame_rows *frame_rows)
{
	if (!frame_rows->waiting)
		return;

	struct buffer *text = rows_destination(frame_rows->rows);

	for (uint32_t depth = 0; depth < frame_rows->waiting; depth++)
		paste_row(frame_rows, text, depth);
	frame_rows->waiting = 0;
}

void frame_rows_add(struct frame_rows *frame_rows, struct sample_reader *reader)
{
	const struct kmodmap_sample *sample = reader->sample;

	prefetch_frames(&frame_rows->of_frames.walk, sample->frames, sample->frame_count, 0);
	frame_rows_finish_sample(frame_rows);
	if (!sample->frame_count || !frame_notes_recall(&frame_rows->of_frames, reader))
		return;
	write_sample(frame_rows, reader);
	frame_rows->waiting = sample->frame_count;
}

void frame_rows_init(struct frame_rows *frame_rows, struct rows *rows)
{
	struct run *runs = allocate(rows->count, sizeof(*runs));
	size_t count = 0;

	for (size_t i = 0; i < rows->count; i++) {
		enum part part = part_of(&rows->fields[i]);

		if (!count || runs[count - 1].part != part)
			runs[count++] = (struct run){ .part = part, .first = i };
		runs[count - 1].end = i + 1;
	}
	*frame_rows = (struct frame_rows){
		.rows = rows,
		.runs = runs,
		.run_count = count,
		.of_frames = { .write_note = write_answer, .data = frame_rows },
	};
}

void frame_rows_release(struct frame_rows *frame_rows)
{
	frame_notes_release(&frame_rows->of_frames);
	free(frame_rows->of_sample.data);
	free(frame_rows->runs);
}
