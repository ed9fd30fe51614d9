/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GNU build IDs, which tell one build of a file from another. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BUILD_ID_MAX 32

struct build_id {
	uint8_t size; /* 0: unknown */
	uint8_t bytes[BUILD_ID_MAX];
};

struct build_id_text {
	char hex[2 * BUILD_ID_MAX + 1];
};

struct build_id_text build_id_text(const struct build_id *id);

/* Both are known and the same. Trailing zeros do not count, as perf pads short IDs. */
bool build_id_matches(const struct build_id *a, const struct build_id *b);

/* Both are known and not the same. */
bool build_id_conflicts(const struct build_id *a, const struct build_id *b);

/* Searches a run of ELF notes. Leaves @id alone if none is a build ID. */
bool build_id_from_notes(struct build_id *id, const void *notes, size_t size, bool big_endian);

/* Steps over the pairs of hex digits at *text. The ID is unknown if there are none. */
struct build_id build_id_scan(const char **text);
