// SPDX-License-Identifier: LGPL-2.1-or-later
/* Decides whether a frame is a return address, and where it stands in its stack. */
#include "operations/annotate/scan/shapes.h"

static bool repeats_pc(const struct token *token, const struct token *pc)
{
	if (token->address && pc->address)
		return token->address == pc->address;
	return token->query.symbol[0] && token->query.value == pc->query.value &&
	       streq(token->query.symbol, pc->query.symbol) &&
	       streq(token->query.module.text, pc->query.module.text);
}

void scanner_forget_pc(struct scanner *scanner)
{
	scanner->pc.address = 0;
	scanner->pc.query.symbol[0] = '\0';
	scanner->has_code = scanner->has_rival_pc = false;
}

/* arm64 marks a frame that comes from saved registers with "(P)". */
static bool is_marked_as_pc(const char *text)
{
	text = skip_blanks(text);
	return *text == '(' && memchr(text, 'P', 1 + strspn(text + 1, FRAME_LETTERS));
}

static bool is_returning(const struct scanner *scanner, const struct token *token, enum role role)
{
	switch (role) {
	case ROLE_NONE:
		return scanner->line.leading && scanner->in_chain;
	case ROLE_PC:
	case ROLE_EXACT:
	case ROLE_HASHED:
		return false;
	case ROLE_RETURN:
	case ROLE_CALLER:
		return true;
	case ROLE_ENTRY:
		return token->address == scanner->last_return;
	case ROLE_FRAME:
		break;
	}
	if (scanner->exact_follows || scanner->in_function_list)
		return false;
	return !repeats_pc(token, &scanner->pc) && !is_marked_as_pc(token->end);
}

static enum stack_place find_place(const struct scanner *scanner, const struct token *token,
				   enum role role)
{
	const struct line_state *line = &scanner->line;
	size_t length = MIN((size_t)(token->end - line->margin), LONGEST_WORD);

	if (role == ROLE_PC)
		return STACK_TOP;
	/* x86 marks a guess with "?", and gdb's "??" comes after the token. */
	if (!(line->is_frame || line->is_debuggers) || role == ROLE_ENTRY ||
	    memchr(token->end - length, '?', length))
		return STACK_NONE;
	if (token->returning && (scanner->in_chain || line->is_debuggers))
		return STACK_BELOW;
	return STACK_TOP;
}

static void note_pc(struct scanner *scanner, const struct token *token)
{
	if (scanner->has_code)
		scanner_forget_pc(scanner);
	if (scanner->pc.address || scanner->pc.query.symbol[0])
		scanner->has_rival_pc |= !repeats_pc(token, &scanner->pc);
	scanner->pc = *token;
}

/* A frame is whole if its module closes it. In a report the kernel never omits the size. */
static bool is_cut(const struct scanner *scanner, const struct token *token)
{
	const struct line_state *line = &scanner->line;
	bool is_in_report = line->is_logged || scanner->in_trace || line->topic != TOPIC_NONE;

	if (!token->name || token->end[-1] == ']' || token->end[-1] == '>' ||
	    (token->name > line->start && token->name[-1] == '<'))
		return false;
	return shows_cut(token->end) || (is_in_report && is_line_end(token->end) &&
					 !token->query.size && starts_with(token->name_end, "+0x"));
}

enum shape accept_frame(struct scanner *scanner, struct token *token, enum role role)
{
	struct line_state *line = &scanner->line;

	token->is_register = line->role == ROLE_PC || line->role == ROLE_RETURN;
	if (line->role != ROLE_NONE)
		role = line->role;
	else if (line->topic == TOPIC_CALLERS)
		role = ROLE_RETURN;
	else if (role == ROLE_NONE && line->leading && scanner->in_trace)
		role = ROLE_FRAME;
	token->returning = is_returning(scanner, token, role);
	token->is_cut = is_cut(scanner, token);
	token->may_be_tail = line->at == line->start && scanner->after_logged;

	if (role == ROLE_PC || line->topic == TOPIC_CODE)
		token->trap = scanner->trap;
	scanner->trap.line = 0;
	if (role == ROLE_PC)
		note_pc(scanner, token);
	if (token->returning)
		scanner->last_return = token->address;
	scanner->exact_follows = false;
	line->is_frame |= line->leading || role == ROLE_ENTRY;
	token->place = find_place(scanner, token, role);
	return SHAPE_TOKEN;
}

const struct trailer *trailer_after(const char *end)
{
	scan_source(&end);
	return find_trailer(end);
}
