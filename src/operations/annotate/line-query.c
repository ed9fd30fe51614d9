// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/line-query.h"

#include "formats/text/pasted.h"
#include "operations/annotate/scan/scanner.h"

static bool token_to_query(const struct token *token, struct query *query)
{
	if (token->kind == TOKEN_SYMBOL && token->query.symbol[0]) {
		*query = token->query;
		return true;
	}
	*query = (struct query){ .kind = QUERY_ADDRESS, .value = token->address };

	/* The kernel and a debugger know an address's module. perf may be wrong about it. */
	if (token->is_debuggers || token->kind == TOKEN_ADDRESS || token->kind == TOKEN_SYMBOL)
		query->module = token->query.module;
	return token->address;
}

static bool is_frame(const struct token *token)
{
	return token->kind == TOKEN_ADDRESS || token->kind == TOKEN_FAULT ||
	       token->kind == TOKEN_SYMBOL || token->kind == TOKEN_PERF_UNKNOWN ||
	       token->kind == TOKEN_PERF_NAMED;
}

/* Without the lines around it, an address that has neither name nor label may be anything. */
static bool is_return_address(const struct token *token)
{
	return token->returning && (token->name || token->is_register);
}

static bool find_only_frame(const char *text, struct query *query, unsigned int *flags)
{
	/* A query may have been commented out, but "#4" numbers a debugger's frame. */
	if (line_is_chatter(text) && !(text[0] == '#' && is_digit(text[1])))
		return false;

	struct scanner scanner = {};
	struct token token;
	size_t count = 0;
	bool usable = false;
	bool returning = false;

	scanner_start_line(&scanner, text, strlen(text));
	while (scanner_next(&scanner, &token)) {
		if (!is_frame(&token))
			continue;
		count++;
		/* What begins like a query and goes on otherwise was mistyped. */
		usable = token.name != skip_blanks(text) && !token.is_cut &&
			 token_to_query(&token, query);
		returning = is_return_address(&token);
	}
	if (!usable || count != 1)
		return false;
	if (returning)
		*flags |= KMODMAP_RETURN_ADDRESS;
	return true;
}

int resolve_line(struct resolver *resolver, const char *text, unsigned int flags,
		 const struct lookup **ret, struct error *error)
{
	struct query query;

	if (query_parse(text, &query) || find_only_frame(text, &query, &flags))
		return resolve_query(resolver, &query, flags, ret, error);
	return resolve_text(resolver, text, flags, ret, error);
}
