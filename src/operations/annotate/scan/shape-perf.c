// SPDX-License-Identifier: LGPL-2.1-or-later
/* The text of perf script and perf report, and bcc's "ADDRESS [unknown]". */
#include <limits.h>

#include "formats/text/kallsyms.h"
#include "operations/annotate/scan/shapes.h"

/* Smaller values are relative to a module's map. */
#define LOWEST_MODULE_ADDRESS ((uint64_t)256 << 20)

/* In bytes. A shorter one was cut, and would match no file. */
#define SHORTEST_BUILD_ID 16

enum dso {
	DSO_UNSAID,
	DSO_KERNEL, /* the image, or generated code */
	DSO_MODULE,
	DSO_INLINED,
	DSO_USER,
};

static bool is_user_mapping(const char *name)
{
	static const char *const names[] = { "vdso", "vdso32", "vdsox32", "vsyscall",
					     "vvar", "heap",   "stack",	  "uprobes",
					     "anon", "JIT",    "sigpage", "vectors" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (name[0] == names[i][0] && streq(name, names[i]))
			return true;
	return false;
}

static enum dso read_bracketed_dso(const char *at, struct token *token)
{
	struct module_name *module = &token->query.module;
	enum dso dso = DSO_MODULE;

	if (starts_with(at, "kernel.") || starts_with(at, "guest.kernel")) {
		token->side = *at == 'g' ? SIDE_GUEST : SIDE_HOST;
		return DSO_KERNEL;
	}
	if (!scan_module_name(&at, module) || *at != ']' || is_user_mapping(module->text))
		dso = DSO_USER;
	else if (streq(module->text, "unknown"))
		dso = DSO_UNSAID;
	else if (streq(module->text, "kernel") || is_generated_owner(module->text))
		dso = DSO_KERNEL;

	if (dso != DSO_MODULE)
		module->text[0] = '\0';
	return dso;
}

/* Sets the token's module and side, as far as the name of a dso shows them. */
static enum dso read_dso(const char *start, const char *end, struct token *token)
{
	char file[NAME_MAX + 1];

	if (*start == '[')
		return read_bracketed_dso(start + 1, token);

	const char *slash = memrchr(start, '/', (size_t)(end - start));
	const char *name = slash ? slash + 1 : start;

	if (!copy_word(file, sizeof(file), name, end))
		return DSO_USER;
	*strchrnul(file, '+') = '\0'; /* the dsoff field */

	if (module_name_from_path(&token->query.module, file))
		return DSO_MODULE;
	if (starts_with(file, "vmlinux") || starts_with(file, "bpf_") || streq(file, "kcore"))
		return DSO_KERNEL;
	return streq(file, "inlined") ? DSO_INLINED : DSO_USER;
}

static bool scan_dso_column(const char **text, struct token *token, enum dso *dso)
{
	const char *at = skip_blanks(*text);
	const char *close = *at == '(' ? memchr(at, ')', strnlen(at, PATH_MAX)) : NULL;

	if (!close)
		return false;
	*dso = read_dso(at + 1, close, token);
	*text = close + 1;
	return true;
}

/* "[unknown]", or a name and perhaps its offset. */
static bool scan_perf_name(const char **text, struct token *token)
{
	const char *start = *text;
	const char *at = start;
	uint64_t word;

	if (is_digit(*at) || scan_address(&at, &word))
		return false;

	bool unknown = *at == '[' && scan_literal(&at, "[unknown]");

	token->kind = unknown ? TOKEN_PERF_UNKNOWN : TOKEN_PERF_NAMED;
	if (!unknown)
		at = skip_name(start);
	if (*at == ':' || *at == '<' || at == start) {
		at = start;
		if (!scan_demangled(&at))
			return false;
	} else {
		token->name = start;
		token->name_end = at;
	}
	if (*at == '+') {
		at++;
		if (!scan_offset(&at, &token->query.value))
			return false;
	}
	*text = token->offset_end = at;
	return true;
}

/* With no dso column, or one that was cut. The kernel would go on with a size or a module. */
static bool ends_like_perf(const struct token *token)
{
	const char *at = token->offset_end;

	if (at == token->name_end)
		return is_line_end(at) || scan_source(&at);
	return *at != '/' && *skip_blanks(at) != '[';
}

/* Without call chains, perf script -F ip,sym prints a sample a line and no headings. */
static bool is_flat_list(const struct scanner *scanner, const char *address_end)
{
	const char *margin = scanner->line.margin;

	return !scanner->has_heading && *margin == ' ' &&
	       (size_t)(address_end - margin) <= strlen("  ffffffffc0a121ec");
}

/* perf sets a chain's frames off with a tab, which shows even after an unknown prefix. */
static bool follows_tab(const struct line_state *line, const char *address_end)
{
	return address_end - line->start > DIGITS_64BIT && address_end[-DIGITS_64BIT - 1] == '\t';
}

static void note_chain(struct scanner *scanner, struct token *token, const char *address_end)
{
	struct line_state *line = &scanner->line;

	line->leading |= follows_tab(line, address_end);
	line->is_frame |= line->leading;
	scanner->in_trace = false;
	if (line->leading && scanner->in_chain && !is_flat_list(scanner, address_end)) {
		/* perf prints the sampled address once more for each inlined function. */
		token->returning = token->address != scanner->sampled;
	} else {
		scanner->sampled = token->address;
		scanner->in_user_space = false;
	}
	token->place = token->returning ? STACK_BELOW : STACK_TOP;
}

/* User-space names may hold anything, so such a frame is known by the path that ends it. */
static enum shape skip_user_frame(struct scanner *scanner, const char *name)
{
	struct line_state *line = &scanner->line;

	if (!line->leading || line->end[-1] != ')' ||
	    !memmem(name, strnlen(name, LONGEST_WORD), " (/", strlen(" (/")))
		return SHAPE_NONE;
	line->is_frame = scanner->in_user_space = true;
	return SHAPE_OPAQUE;
}

enum shape shape_perf_frame(struct scanner *scanner, struct token *token)
{
	const char *start = scanner->line.at;
	const char *at = start;
	enum dso dso = DSO_UNSAID;

	if (has_hex_prefix(at) || !scan_hex(&at, &token->address))
		return SHAPE_NONE;

	const char *address_end = at;

	if (!scan_blanks(&at))
		return SHAPE_NONE;
	if (!scan_perf_name(&at, token))
		return skip_user_frame(scanner, at);

	if (!scan_dso_column(&at, token, &dso) && token->kind != TOKEN_PERF_UNKNOWN &&
	    (address_end - start < SHORTEST_ADDRESS || !ends_like_perf(token)))
		return skip_user_frame(scanner, at);

	/* "bad news (really)" is no frame, and neither is a kernel address in user space. */
	if (dso == DSO_USER && !scanner->line.leading &&
	    (address_end - start < SHORTEST_ADDRESS || token->address > INT64_MAX))
		return SHAPE_NONE;
	if (dso == DSO_UNSAID && token->kind == TOKEN_PERF_NAMED && at == token->name_end) {
		/* After a label, the word is the rest of some message. */
		if (scanner->line.role != ROLE_NONE)
			return SHAPE_NONE;
		token->address_end = address_end;
	}

	note_chain(scanner, token, address_end);
	/* On s390 an address alone does not tell user space from the kernel. */
	scanner->in_user_space = dso == DSO_USER || (dso == DSO_UNSAID && scanner->in_user_space);
	if (scanner->in_user_space || dso == DSO_INLINED ||
	    (dso == DSO_MODULE && token->address < LOWEST_MODULE_ADDRESS))
		return SHAPE_OPAQUE;
	token->end = at;
	return SHAPE_TOKEN;
}

/* "[k] 0xVALUE", after the column that names the dso. */
enum shape shape_perf_report(struct scanner *scanner, struct token *token)
{
	const struct line_state *line = &scanner->line;
	const char *at = line->at;
	uint64_t value;

	/* The modes are kernel, guest kernel, user and guest user. */
	if (at[0] != '[' || !at[1] || at[2] != ']' || !strchr("kg.u", at[1]))
		return SHAPE_NONE;
	if (at[1] == '.' || at[1] == 'u')
		return SHAPE_OPAQUE;

	const char *end = skip_blanks(at + strlen("[k]"));

	if (!has_hex_prefix(end) || !scan_address(&end, &value))
		return SHAPE_NONE;

	enum dso dso = line->dso ? read_dso(line->dso, skip_word(line->dso), token) : DSO_UNSAID;
	const char *next = skip_blanks(end);

	/* It has its name already, which is a token of its own. */
	if (*skip_name(next) == '+' || *skip_name(next) == '\\' || scan_demangled(&next)) {
		scanner->line.at = end;
		return SHAPE_PASSED;
	}

	token->side = at[1] == 'g' ? SIDE_GUEST : SIDE_HOST;
	token->end = end;
	if (dso == DSO_MODULE && value < LOWEST_MODULE_ADDRESS) {
		token->kind = TOKEN_MAP_OFFSET;
		token->query.kind = QUERY_MODULE_OFFSET;
		token->query.value = value;
	} else {
		token->kind = TOKEN_ADDRESS;
		token->address = value;
	}
	return SHAPE_TOKEN;
}

/* "<HEX>" */
static void scan_recorded_id(const char *at, struct build_id *id)
{
	if (*at++ != '<')
		return;
	*id = build_id_scan(&at);
	if (*at != '>' || id->size < SHORTEST_BUILD_ID)
		*id = (struct build_id){};
}

/* "PERF_RECORD_MMAP -1/0: [START(LENGTH) @ OFFSET ...]: x NAME". Only a kernel has thread 0. */
enum shape shape_perf_mapping(struct scanner *scanner, struct token *token)
{
	const char *at = scanner->line.at;
	struct listed_module *shown = &token->shown;
	uint64_t offset;
	uint64_t pid;

	if (!scan_literal(&at, "PERF_RECORD_MMAP"))
		return SHAPE_NONE;
	at = skip_blanks(skip_name(at));
	token->side = scan_literal(&at, "-") ? SIDE_HOST : SIDE_GUEST;
	if (!scan_decimal(&at, &pid) || !scan_literal(&at, "/0:") || !scan_blanks(&at) ||
	    *at++ != '[' || !scan_hex(&at, &shown->base) || *at++ != '(' ||
	    !scan_hex(&at, &shown->size) || !scan_literal(&at, ") @ ") || !scan_hex(&at, &offset))
		return SHAPE_OPAQUE;
	scan_recorded_id(skip_blanks(at), &token->query.build_id);

	at = strstr(at, "]:");
	if (!at)
		return SHAPE_OPAQUE;

	const char *name = skip_blanks(skip_word(skip_blanks(at + strlen("]:"))));

	token->kind = TOKEN_MAPPING;
	token->end = skip_word(name);
	if (read_dso(name, token->end, token) == DSO_MODULE)
		return SHAPE_TOKEN;

	/* The image's record gives the address of the symbol that ends its name. */
	name = memmem(name, (size_t)(token->end - name), "]_", 2);
	if (!name || !copy_word(token->query.symbol, SYMBOL_NAME_SIZE, name + 1, token->end))
		return SHAPE_OPAQUE;
	token->query.kind = QUERY_SYMBOL;
	token->address = offset;
	*shown = (struct listed_module){};
	return SHAPE_TOKEN;
}
