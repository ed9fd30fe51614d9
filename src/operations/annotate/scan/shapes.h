/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scanner's parts. Each tries one family of shapes at scanner->line.at. */
#pragma once

#include "operations/annotate/scan/scanner.h"
#include "operations/annotate/scan/words.h"

enum shape {
	SHAPE_NONE, /* the scanner has not moved */
	SHAPE_TOKEN, /* the token is filled in, and the scanner goes on from its end */
	SHAPE_PASSED, /* the scanner has moved, over no token */
	SHAPE_OPAQUE, /* the rest of the line is to be left alone */
};

enum shape shape_perf_frame(struct scanner *scanner, struct token *token);
enum shape shape_perf_report(struct scanner *scanner, struct token *token);
enum shape shape_perf_mapping(struct scanner *scanner, struct token *token);

enum shape shape_address(struct scanner *scanner, struct token *token);
enum shape shape_symbol(struct scanner *scanner, struct token *token);
enum shape shape_mangled(struct scanner *scanner, struct token *token);

/* crash's "NAME at ADDRESS [MODULE]" and gdb's "ADDRESS in NAME ()". */
enum shape shape_debugger_frame(struct scanner *scanner, struct token *token);

/* Any number that is large enough to be a kernel address. */
enum shape shape_number(struct scanner *scanner, struct token *token);

/* A name that is no symbol token: one with odd characters, or gdb's "<NAME+4>". */
bool is_followed_by_name(const char *text);

/* A negative one comes as its two's complement. */
bool scan_large_decimal(const char **text, uint64_t *value);

/* Lines of /proc/modules and kallsyms. */
enum shape shape_listing(struct scanner *scanner, struct token *token);
enum shape shape_release(struct scanner *scanner, struct token *token);
enum shape shape_kernel_offset(struct scanner *scanner, struct token *token);
enum shape shape_code(struct scanner *scanner, struct token *token);

/* Steps over the "SYMBOL+OFFSET" that follows an address, if one does, and puts it in @token. */
bool scan_name_after_address(const char **text, struct token *token);

/* The trailer after a token's @end, and after any source line that an earlier pass added. */
const struct trailer *trailer_after(const char *end);

/* Decides whether @token is a return address. @role counts if no label has given it one. */
enum shape accept_frame(struct scanner *scanner, struct token *token, enum role role);

/* A new report begins. There the last PC's address may be a return address. */
void scanner_forget_pc(struct scanner *scanner);
