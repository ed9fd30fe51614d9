/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Small scanners for NUL-terminated text. They ignore the locale, and advance only on success. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* The value of a hex digit of either case, or -1. */
static inline int hex_value(char c)
{
	if (is_digit(c))
		return c - '0';
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static inline bool streq(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix);

/* A hex number of up to 64 bits, with or without 0x. */
bool scan_hex(const char **text, uint64_t *value);
bool scan_decimal(const char **text, uint64_t *value);
bool scan_literal(const char **text, const char *literal);

/* Like the above, when the number must be the whole of @text. */
bool parse_hex(const char *text, uint64_t *value);
bool parse_decimal(const char *text, uint64_t *value);

/* Cuts the next blank-separated word out of *text, in place. NULL if there is none. */
char *cut_word(char **text);
