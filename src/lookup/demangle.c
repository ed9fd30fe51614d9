// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/demangle.h"

#include <errno.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#undef hex_value /* libiberty has one too */

#include "base/text.h"

struct spelling {
	char text[8192];
	size_t length;
	jmp_buf too_long;
};

/* Back references let a short name expand without bound, and libiberty has no way to stop. */
static void add_piece(const char *piece, size_t length, void *data)
{
	struct spelling *spelling = data;

	if (length >= sizeof(spelling->text) - spelling->length)
		longjmp(spelling->too_long, 1);
	memcpy(spelling->text + spelling->length, piece, length);
	spelling->length += length;
}

static bool spell(struct spelling *spelling, const char *name, const char *mangled)
{
	spelling->length = 0;
	if (setjmp(spelling->too_long))
		return false;
	add_piece(name, (size_t)(mangled - name), spelling);
	return rust_demangle_callback(mangled, 0, add_piece, spelling);
}

int demangle(struct demangler *demangler, const char **name)
{
	const char *mangled = *name;
	struct spelling spelling;

	if (!scan_literal(&mangled, "__pfx_"))
		scan_literal(&mangled, "__cfi_");
	if (!starts_with(mangled, "_R") && !starts_with(mangled, "_ZN"))
		return 0;

	char *plain = table_get(&demangler->known, *name);

	if (!plain) {
		char *key = arena_strdup(&demangler->arena, *name);

		plain = spell(&spelling, *name, mangled) ?
				arena_strndup(&demangler->arena, spelling.text, spelling.length) :
				key;
		if (!key || !plain || table_put(&demangler->known, key, plain))
			return -ENOMEM;
	}
	*name = plain;
	return 0;
}

void demangler_release(struct demangler *demangler)
{
	table_release(&demangler->known);
	arena_release(&demangler->arena);
}
