// SPDX-License-Identifier: LGPL-2.1-or-later
/* Lines that describe the system: they are never changed, but may show which boot this is. */
#include "operations/annotate/scan/pattern.h"
#include "operations/annotate/scan/shapes.h"

/* The kernel's __NEW_UTS_LEN. */
#define LONGEST_RELEASE 64

/* In bytes. The kernel pads a shorter one. */
#define PRINTED_BUILD_ID 20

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

/* With CONFIG_STACKTRACE_BUILD_ID, the image's ends the line. */
static void find_image_id(const struct line_state *line, struct build_id *id)
{
	const char *at = memrchr(line->at, ' ', (size_t)(line->end - line->at));

	if (at++)
		*id = build_id_scan(&at);
	if (id->size != PRINTED_BUILD_ID || !is_line_end(at))
		*id = (struct build_id){};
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
	if (*next == '#')
		find_image_id(&scanner->line, &token->query.build_id);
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
	/* An address of fewer than 16 digits that ends the line may have been cut. */
	if (!(token->offset.linked_at >> 60) && (is_line_end(at) || shows_cut(at)))
		token->offset.linked_at = 0;
	token->kind = TOKEN_KERNEL_OFFSET;
	token->end = scanner->line.end;
	return SHAPE_TOKEN;
}

/* x86 prints bytes and arm64 words. Both enclose the one at the program counter. */
static bool scan_code_unit(const char **text, struct code_dump *code, bool *has_pc)
{
	const char *at = skip_blanks(*text);
	bool is_pc = scan_literal(&at, "<") || scan_literal(&at, "(");
	const char *digits = at;
	uint64_t value;

	if (!scan_hex(&at, &value) || (at - digits != 2 && at - digits != 8) ||
	    (size_t)(at - digits) / 2 > sizeof(code->bytes) - code->size)
		return false;
	if (is_pc)
		code->before = code->size;
	*has_pc |= is_pc;
	for (; digits < at; digits += 2, value >>= 8)
		code->bytes[code->size++] = (uint8_t)value;
	*text = at + (is_pc && *at);
	return true;
}

enum shape shape_code(struct scanner *scanner, struct token *token)
{
	const char *at = scanner->line.at;
	struct code_dump code = {};
	bool has_pc = false;

	if (!scan_pattern(&at, "Code:"))
		return SHAPE_NONE;
	while (scan_code_unit(&at, &code, &has_pc))
		;
	if (scan_pattern(&at, " Unable"))
		return SHAPE_NONE;

	bool is_usable = has_pc && !scanner->has_code && !scanner->has_rival_pc &&
			 !scanner->pc.is_cut &&
			 (scanner->pc.address || scanner->pc.query.symbol[0]);

	token->kind = TOKEN_CODE;
	token->code = code;
	token->address = scanner->pc.address;
	token->query = scanner->pc.query;
	token->end = scanner->line.end;
	scanner->has_code = true;
	return is_usable ? SHAPE_TOKEN : SHAPE_OPAQUE;
}
