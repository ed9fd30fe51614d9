/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What logs, mail and other tools put before each line of a text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * Passes quoting, log levels, times and caller IDs, in any order, and one space after the last.
 * So any blanks that are left are the line's own indentation.
 * Sets *is_logged if one of them is a log's.
 */
const char *skip_prefixes(const char *text, bool *is_logged);

/* dmesg's "[  812.345678]", which shows where a message begins, whatever came before. */
bool scan_kernel_time(const char **text, uint64_t *seconds);
