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

	if (role == ROLE_PC)
		scanner->pc = *token;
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
