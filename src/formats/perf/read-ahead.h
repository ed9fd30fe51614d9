/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads the samples of a file on a second thread, while the caller works on earlier ones. */
#pragma once

#include "formats/perf/reader.h"

struct read_ahead;

/*
 * Until read_ahead_stop(), nothing else may use @reader or add to its pool of names. Returns NULL
 * if there is no thread or memory to be had.
 */
struct read_ahead *read_ahead_start(struct perf_reader *reader);
void read_ahead_stop(struct read_ahead *ahead);

/* Like perf_next() and perf_progress(), but only samples come. */
int read_ahead_next(struct read_ahead *ahead, const struct perf_record **ret, struct error *error);
double read_ahead_progress(const struct read_ahead *ahead);
