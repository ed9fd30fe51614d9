/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the tokens in the lines of a text. It knows no boot and allocates nothing. */
#pragma once

#include "operations/annotate/scan/labels.h"
#include "operations/annotate/scan/prefixes.h"
#include "operations/annotate/scan/token.h"

struct line_state {
	const char *start;
	const char *margin; /* after the prefixes */
	const char *message; /* the same, unless a prefix was found later in the line */
	const char *at;
	const char *end;
	const char *dso; /* perf report's column, if it has gone by */
	uint64_t unexplained; /* a number that may be an address, but that no shape accounts for */
	size_t wide_numbers; /* how many of that width have gone by */
	enum role role;
	enum topic topic;
	bool leading; /* only prefixes have gone by */
	bool is_logged; /* one of them was a log's */
	bool may_be_heading; /* it is no shell prompt or the like */
	bool has_token;
	bool is_frame;
	bool is_debuggers; /* a numbered frame of gdb, drgn or crash */
	bool is_folded; /* a folded stack, "FRAME;FRAME COUNT"; known only with @finds_numbers */
	bool has_source; /* a debugger has given the file and line */
	bool ends_in_colon;
	bool heads_stack; /* the next line is a saved return address */
	bool ends_in_dump; /* a lone number on the next line would be a register or stack word */
};

/* A zeroed scanner is at the start of a text. */
struct scanner {
	bool finds_numbers; /* for the caller to set: any large number is a token */
	struct line_state line;
	bool after_blank; /* the line before was blank */
	bool after_logged; /* the line before had a log's prefix */
	bool single_spaced; /* two lines have come with no blank one between them */
	bool has_heading; /* a line was no frame, so frames may be those of a call chain */
	bool in_chain; /* the line before was a frame */
	bool below_heading; /* the line before was the heading of a saved stack */
	bool in_hashed_stack; /* kmemleak's */
	bool in_function_list; /* such as the handlers of an interrupt */
	bool in_user_space; /* perf's chain has left the kernel */
	bool in_trace; /* after "Call Trace:" */
	bool in_dump;
	bool exact_follows; /* the next frame is no return address */
	uint64_t sampled; /* the first address of perf's chain */
	uint64_t last_return;
	struct token pc; /* the last one in this report; its pointers are stale */
	bool has_code; /* its "Code:" line has gone by */
	bool has_rival_pc; /* the report shows two, as when the lines of two CPUs mix */
	struct trap_source trap; /* for the next program counter */
	struct learnt_prefix prefix;
	struct label_index labels;
};

/* @text is a line without its ending, has a NUL at @length, and must outlive its tokens. */
void scanner_start_line(struct scanner *scanner, const char *text, size_t length);

/* Makes a token of a number of JSON, which is decimal whatever its width. False for a small one. */
bool scanner_take_decimal(struct scanner *scanner, const char *text, struct token *token);

/* The line's next token, or false. Tokens do not overlap. Take them all before the next line. */
bool scanner_next(struct scanner *scanner, struct token *token);
