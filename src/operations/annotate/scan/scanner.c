// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/scan/shapes.h"

#define LONGEST_TAIL 16

/* As in "WARNING: CPU: 1 UID: 0 PID: 77 at FILE:LINE". */
#define MOST_WORDS_TO_TRAP 10

/* Mail and web pages may put a blank line after every line. Such a one does not end a stack. */
static bool is_double_spacing(struct scanner *scanner, bool blank)
{
	bool follows_text = scanner->line.start && !scanner->after_blank;

	scanner->after_blank = blank;
	if (follows_text && !blank)
		scanner->single_spaced = true;
	return follows_text && !scanner->single_spaced;
}

static bool ends_in_colon(const char *start, const char *end)
{
	/* Blanks and a colour code may follow it. */
	size_t reach = MIN((size_t)(end - start), LONGEST_TAIL);
	const char *colon = memrchr(end - reach, ':', reach);

	return colon && is_line_end(colon + 1);
}

static bool is_folded_stack(const char *start, const char *end)
{
	const char *count = end;

	while (count > start && is_digit(count[-1]))
		count--;
	return count != end && count > start && is_blank(count[-1]) &&
	       memchr(start, ';', (size_t)(count - start));
}

void scanner_start_line(struct scanner *scanner, const char *text, size_t length)
{
	const struct line_state before = scanner->line;
	bool is_logged = false;
	const char *margin = skip_prefixes(text, &scanner->prefix, &is_logged);
	const char *body = skip_blanks(margin);
	bool may_be_prompt = memchr(text, '#', (size_t)(margin - text));

	if (is_double_spacing(scanner, !*body)) {
		scanner->line.at = scanner->line.end = text + length;
		scanner->line.unexplained = 0;
		return;
	}
	scanner->in_chain = before.is_frame;
	scanner->after_logged = before.is_logged;
	scanner->below_heading = before.heads_stack || before.ends_in_colon;
	scanner->in_hashed_stack &= before.is_frame || scanner->below_heading;
	scanner->in_function_list &= before.is_frame || scanner->below_heading;
	scanner->in_user_space &= before.is_frame;
	scanner->in_dump = before.ends_in_dump && !before.has_token;
	scanner->has_heading |= before.may_be_heading && !before.is_frame;
	if (!*body)
		scanner->in_trace = false;
	scanner->line = (struct line_state){
		.start = text,
		.margin = margin,
		.message = margin,
		.at = body,
		.end = text + length,
		.leading = true,
		.is_logged = is_logged,
		.is_folded = scanner->finds_numbers && is_folded_stack(body, text + length),
		.ends_in_colon = ends_in_colon(body, text + length),
		.may_be_heading = scanner->has_heading || !(may_be_prompt || line_is_chatter(body)),
	};
}

/* All that has gone by was a prefix, and more may follow. */
static void end_prefixes(struct scanner *scanner)
{
	struct line_state *line = &scanner->line;

	line->at = line->message = skip_prefixes(line->at, &scanner->prefix, &line->is_logged);
	line->is_logged = true;
	line->leading = true;
	line->role = ROLE_NONE;
}

static bool gives_source(const char *text)
{
	for (const char *start = text; *text && text - start < LONGEST_WORD;) {
		if (scan_source(&text))
			return true;
		text = skip_word(skip_blanks(text));
	}
	return false;
}

/* The first "FILE:LINE" before a frame. Only what follows it shows that the line is whole. */
static void find_trap_source(const char *text, struct trap_source *trap)
{
	*trap = (struct trap_source){};
	for (int words = 0; words < MOST_WORDS_TO_TRAP; words++) {
		const char *word = skip_blanks(text);
		size_t length = (size_t)((text = skip_word(word)) - word);
		const char *colon = memrchr(word, ':', length);
		const char *slash = memrchr(word, '/', length);
		const char *end = colon ? colon + 1 : word;
		uint64_t number;

		if (memchr(word, '+', length) && memmem(word, length, "+0x", strlen("+0x")))
			return;
		if (!colon || slash > colon || !scan_decimal(&end, &number))
			continue;
		if ((*end == '!' || (end == text && !is_line_end(end))) &&
		    copy_word(trap->file, sizeof(trap->file), slash ? slash + 1 : word, colon))
			trap->line = (uint32_t)number;
		return;
	}
}

/* The label begins at @start. */
static void apply_label(struct scanner *scanner, const struct label *label, const char *start)
{
	struct line_state *line = &scanner->line;

	if (label->effect != KEEPS_ROLE)
		line->role = label->role;
	if (label->topic != TOPIC_NONE)
		line->topic = label->topic;
	line->leading &= label->effect == MARKS_FRAME;
	line->ends_in_dump = false;

	switch (label->effect) {
	case EFFECT_NONE:
	case KEEPS_ROLE:
	case MARKS_FRAME:
		break;
	case NUMBERS_FRAME:
		line->is_debuggers = true;
		line->has_source = gives_source(line->at);
		break;
	case ENDS_PREFIX:
		end_prefixes(scanner);
		break;
	case IN_USER_SPACE:
		scanner_forget_pc(scanner);
		line->at = line->end;
		break;
	case GIVES_TRAP:
		find_trap_source(line->at, &scanner->trap);
		break;
	case SHOWS_PREFIX:
	case HEADS_TRACE:
		learn_prefix(&scanner->prefix, line->message, start);
		scanner->in_trace |= label->effect == HEADS_TRACE;
		break;
	case HEADS_STACK:
	case HEADS_HASHED_STACK:
		line->heads_stack = true;
		scanner->in_hashed_stack = label->effect == HEADS_HASHED_STACK;
		break;
	case HEADS_EXACT:
		scanner->exact_follows = true;
		break;
	case HEADS_FUNCTIONS:
		line->heads_stack = true;
		scanner->in_function_list = true;
		break;
	case OPENS_TRACE:
		scanner->in_trace = true;
		break;
	case CLOSES_TRACE:
		scanner->in_trace = false;
		scanner_forget_pc(scanner);
		break;
	}
}

/*
 * Registers and stack words are known to be no frames. They have no 0x, and follow a short name or
 * come in rows. A heading or a range goes on with a mark.
 */
static void note_number(struct scanner *scanner, const char *word, uint64_t value)
{
	struct line_state *line = &scanner->line;
	bool is_in_dump = line->wide_numbers++ || line->ends_in_dump ||
			  (line->leading && scanner->in_dump);

	if (is_in_dump && !has_hex_prefix(word))
		line->unexplained = 0;
	else if (line->role != ROLE_HASHED && line->topic != TOPIC_NO_FRAMES &&
		 !line->ends_in_colon && *skip_blanks(line->at) != ':' && *line->at != '-' &&
		 !is_followed_by_name(line->at))
		line->unexplained = value;
}

static void step_over_word(struct scanner *scanner)
{
	struct line_state *line = &scanner->line;
	const char *word = line->at;
	const char *number = word;
	uint64_t value;
	bool is_number = scan_address(&number, &value);

	line->at = skip_name(word);
	if (is_number)
		note_number(scanner, word, value);
	line->leading = false;
	line->role = ROLE_NONE;

	size_t length = (size_t)(line->at - word);

	if (*word == '@' && *line->at == '[') {
		/* A bpftrace map. A key that goes on below is a stack from the probe up. */
		scanner->in_trace = false;
		scanner->exact_follows = !memchr(line->at, ']', strnlen(line->at, LONGEST_WORD));
	}
	if (memmem(word, length, ".ko", strlen(".ko")))
		line->dso = word;
	/* A dump goes on after a register's name, "Stack:" or a bare value. */
	line->ends_in_dump = *skip_blanks(line->at) == ':' ? length <= strlen("Stack") : is_number;
}

/* powerpc prints a frame's stack pointer before its address, and both in brackets. */
static bool scan_stack_pointer(const char **text)
{
	const char *at = *text;
	uint64_t value;

	if (!scan_enclosed(&at, "[", "]", &value))
		return false;

	const char *frame = skip_blanks(at);

	if (!scan_enclosed(&frame, "[", "]", &value))
		return false;
	*text = at;
	return true;
}

static void step_over_mark(struct scanner *scanner)
{
	struct line_state *line = &scanner->line;
	const char *mark = line->at;
	uint64_t seconds;

	if (line->leading && scan_stack_pointer(&line->at)) {
		line->role = ROLE_FRAME;
		return;
	}
	if (scan_kernel_time(&line->at, &seconds)) {
		end_prefixes(scanner);
		return;
	}
	line->leading = false;
	line->at++;

	if (mark[0] == ':' && mark[1] == ':') {
		/* The last part of a Rust path is not a symbol. */
		line->at = skip_name(mark + 2);
	} else if (*mark == '[') {
		line->dso = mark;
	} else if (*mark != ':' && *mark != '=' && *mark != '(') {
		line->role = ROLE_NONE;
	}
}

/* Steps over a label, if one comes next, and notes what it says about the text after it. */
static bool take_label(struct scanner *scanner)
{
	struct line_state *line = &scanner->line;

	if (*line->at == 'a' && scan_source(&line->at)) {
		line->leading = line->ends_in_dump = false;
		return true;
	}

	const char *start = line->at;
	const struct label *label = scan_label(&scanner->labels, &line->at, line->leading);

	if (label)
		apply_label(scanner, label, start);
	return label;
}

/* Leaves the long strings unfilled, as this runs for every word. */
static void reset(struct token *token)
{
	token->side = SIDE_UNSAID;
	token->place = STACK_NONE;
	token->name = token->name_end = token->offset_end = token->address_end = NULL;
	token->address = token->query.value = token->query.size = 0;
	token->shown = (struct listed_module){};
	token->returning = token->is_number = token->is_register = false;
	token->is_cut = token->may_be_tail = false;
	token->trap.line = 0;
	token->query.is_bare_word = false;
	token->query.build_id = (struct build_id){};
	token->query.module.text[0] = '\0';
	token->query.symbol[0] = '\0';
}

static enum shape try_shapes(struct scanner *scanner, struct token *token)
{
	static const struct {
		enum shape (*try)(struct scanner *scanner, struct token *token);
		char first; /* the character that it begins with, or 0 for any */
	} shapes[] = {
		{ shape_debugger_frame, 0 },  { shape_perf_frame, 0 }, { shape_listing, 0 },
		{ shape_address, 0 },	      { shape_symbol, 0 },     { shape_perf_report, '[' },
		{ shape_perf_mapping, 'P' },  { shape_mangled, '_' },  { shape_release, 0 },
		{ shape_kernel_offset, 'K' }, { shape_code, 'C' },
	};

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		if (shapes[i].first && shapes[i].first != *scanner->line.at)
			continue;
		reset(token);

		enum shape shape = shapes[i].try(scanner, token);

		if (shape != SHAPE_NONE)
			return shape;
	}
	return SHAPE_NONE;
}

static bool may_begin_token(char c)
{
	return is_name_char(c) || c == '[' || c == '<' || c == ':';
}

/* A bare number is a token only where no shape and no label accounts for it. */
static enum shape find_shape(struct scanner *scanner, struct token *token)
{
	enum shape shape = may_begin_token(*scanner->line.at) ? try_shapes(scanner, token) :
								SHAPE_NONE;

	if (shape != SHAPE_NONE)
		return shape;
	if (take_label(scanner))
		return SHAPE_PASSED;
	if (!scanner->finds_numbers)
		return SHAPE_NONE;
	reset(token);
	return shape_number(scanner, token);
}

static void step_over_token(struct line_state *line, struct token *token)
{
	line->at = token->end;
	token->has_source = scan_source(&line->at) || line->has_source;
	token->is_debuggers = line->is_debuggers;
	line->has_token |= !token->is_number;
	line->ends_in_dump |= token->is_number;
	line->leading = false;
	line->role = ROLE_NONE;
}

bool scanner_next(struct scanner *scanner, struct token *token)
{
	struct line_state *line = &scanner->line;

	while ((line->at = skip_blanks(line->at)) < line->end) {
		switch (find_shape(scanner, token)) {
		case SHAPE_NONE:
			if (is_name_char(*line->at))
				step_over_word(scanner);
			else
				step_over_mark(scanner);
			break;
		case SHAPE_TOKEN:
			step_over_token(line, token);
			return true;
		case SHAPE_PASSED:
			break;
		case SHAPE_OPAQUE:
			line->at = line->end;
			break;
		}
	}
	return false;
}

bool scanner_take_decimal(struct scanner *scanner, const char *text, struct token *token)
{
	scanner->line.is_frame = false;
	reset(token);
	token->kind = TOKEN_ADDRESS;
	token->is_number = true;
	token->has_source = token->is_debuggers = false;
	token->end = text;
	return scan_large_decimal(&token->end, &token->address);
}
