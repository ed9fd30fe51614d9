/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Matches text against patterns that are written much like the printk formats behind it. */
#pragma once

#include <stdbool.h>

/*
 * Steps over the text that matches @pattern, if it does. In a pattern,
 *
 *   a space  is one or more blanks
 *   :        is a colon after any blanks, with which logcat pads a message's first words
 *   %d       is a decimal number
 *   %x       is a hex number, with or without 0x
 *   %c       is one letter
 *   %s       is a word, up to a blank or to the pattern's next character
 *   %*       is the least text, of any kind, after which the rest of the pattern matches
 *   $        is the end of the line
 *
 * and any other character is itself. A match never ends in the middle of a name or a number, and
 * a terminal's colour codes are passed over.
 */
bool scan_pattern(const char **text, const char *pattern);
