/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What logs, mail and other tools put before each line of a text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a report's heading had between the known prefixes and itself. Zeroed, there is none. */
struct learnt_prefix {
	char text[128];
};

/* Replaces @prefix by the text from @start to @end. */
void learn_prefix(struct learnt_prefix *prefix, const char *start, const char *end);

/*
 * Passes quoting, log levels, times, caller IDs and @learnt, in any order, and one space after the
 * last. So any blanks that are left are the line's own indentation. @learnt may be NULL.
 * Sets *is_logged if one of them is a log's.
 */
const char *skip_prefixes(const char *text, const struct learnt_prefix *learnt, bool *is_logged);

/* dmesg's "[  812.345678]", which shows where a message begins, whatever came before. */
bool scan_kernel_time(const char **text, uint64_t *seconds);

/* /dev/kmsg's "4,1021,812345678,-;", which may have more fields. */
bool scan_record_header(const char **text, uint64_t *seconds);
