/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A row for each kernel frame of a sample. */
#pragma once

#include "cli/frame-notes.h"

extern const struct schema frame_schema;

/* What a column depends on. */
enum part {
	PART_SAMPLE,
	PART_DEPTH,
	PART_ANSWER,
};

/* Neighbouring fields of one part. */
struct run {
	enum part part;
	size_t first;
	size_t end;
};

struct frame_rows {
	struct rows *rows;
	struct run *runs; /* those of a row, in order */
	size_t run_count;
	struct buffer of_sample; /* the present sample's runs */
	struct frame_notes of_frames; /* each note holds an answer's runs */
	uint32_t waiting; /* rows of the last sample that are yet to be added */
};

/* @rows are of frame_schema. */
void frame_rows_init(struct frame_rows *frame_rows, struct rows *rows);
void frame_rows_release(struct frame_rows *frame_rows);

/*
 * Adds those of the recording's present sample. They wait for the next call of either function,
 * which gives the processor time to fetch their text.
 */
void frame_rows_add(struct frame_rows *frame_rows, struct sample_reader *reader);
void frame_rows_finish_sample(struct frame_rows *frame_rows);
