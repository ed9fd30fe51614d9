// SPDX-License-Identifier: LGPL-2.1-or-later
/* Lines that describe the system: they are never changed, but may show which boot this is. */
#include "operations/annotate/scan/pattern.h"
#include "operations/annotate/scan/shapes.h"

/* The kernel's __NEW_UTS_LEN. */
#define LONGEST_RELEASE 64

/* A line that was cut, or whose name has an unknown prefix stuck to it, shows no base. */
static bool scan_whole_row(const char **text, struct token *token)
{
	const char *name = *text;
	size_t digits;

	return scan_module_row(text, &token->query.module, &token->shown, &digits) &&
	       digits >= SHORTEST_ADDRESS && scan_module_name(&name, &token->query.module) &&
	       scan_blanks(&name);
}

static bool is_kallsyms_row(const char *at)
{
	uint64_t address;

	return scan_address(&at, &address) && scan_blanks(&at) && is_letter(*at++) &&
	       scan_blanks(&at) && *at;
}

enum shape shape_listing(struct scanner *scanner, struct token *token)
{
	const char *at = scanner->line.at;

	if (!scanner->line.leading)
		return SHAPE_NONE;
	if (!scan_whole_row(&at, token))
		return is_kallsyms_row(scanner->line.at) ? SHAPE_OPAQUE : SHAPE_NONE;
	token->kind = TOKEN_MODULE;
	token->end = at;
	return SHAPE_TOKEN;
}

/* The build number or the builder follows a release, unless the line was cut or wrapped in it. */
enum shape shape_release(struct scanner *scanner, struct token *token)
{
	const char *start = scanner->line.at;
	const char *at = start;
	uint64_t number;

	if (scanner->line.topic != TOPIC_RELEASE || !scan_decimal(&at, &number) || *at++ != '.' ||
	    !is_digit(*at))
		return SHAPE_NONE;
	while (is_name_char(*at) || *at == '-' || *at == '+' || *at == '~')
		at++;

	const char *next = skip_blanks(at);

	scanner->line.topic = TOPIC_NONE;
	if (at - start > LONGEST_RELEASE || next == at || (*next != '#' && *next != '('))
		return SHAPE_NONE;
	scanner_forget_pc(scanner);
	token->kind = TOKEN_RELEASE;
	token->name = start;
	token->end = token->name_end = at;
	return SHAPE_TOKEN;
}

/* Only the word after the slide shows that the line was not cut in it. */
enum shape shape_kernel_offset(struct scanner *scanner, struct token *token)
{
	const char *at = scanner->line.at;

	if (!scan_pattern(&at, "Kernel Offset: "))
		return SHAPE_NONE;
	token->offset = (struct kernel_offset){};
	if (!scan_pattern(&at, "disabled") &&
	    !(scan_hex(&at, &token->offset.slide) && scan_pattern(&at, " from ") &&
	      scan_hex(&at, &token->offset.linked_at)))
		return SHAPE_OPAQUE;
	token->kind = TOKEN_KERNEL_OFFSET;
	token->end = scanner->line.end;
	return SHAPE_TOKEN;
}
