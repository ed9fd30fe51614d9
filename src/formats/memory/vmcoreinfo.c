// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/vmcoreinfo.h"

#include <stdio.h>

#include "formats/memory/packed-symbols.h"

#define LARGEST_PAGE ((uint64_t)256 << 10)

/* Points at the value, which ends with its line. */
static const char *find_value(const char *text, const char *key)
{
	while (text) {
		const char *at = text;

		if (scan_literal(&at, key) && *at == '=')
			return at + 1;
		text = strchr(text, '\n');
		text = text ? text + 1 : NULL;
	}
	return NULL;
}

static const char *find_named(const char *text, const char *kind, const char *name)
{
	char key[64];

	snprintf(key, sizeof(key), "%s(%s)", kind, name);
	return find_value(text, key);
}

bool is_file_name(const char *name)
{
	return is_one_word(name) && !strchr(name, '/') && !streq(name, ".") && !streq(name, "..");
}

bool vmcoreinfo_release(const char *text, char release[static RELEASE_SIZE])
{
	const char *value = find_value(text, "OSRELEASE");
	size_t length = value ? strcspn(value, "\n") : 0;

	if (!length || length >= RELEASE_SIZE)
		return false;
	memcpy(release, value, length);
	release[length] = '\0';
	return is_file_name(release);
}

/* The kernel prints 20 zeros if it has none. */
bool vmcoreinfo_build_id(const char *text, struct build_id *id)
{
	const char *at = find_value(text, "BUILD-ID");

	if (!at || at[strspn(at, "0")] == '\n')
		return false;

	struct build_id found = build_id_scan(&at);

	if (*at == '\n')
		*id = found;
	return *at == '\n';
}

bool vmcoreinfo_decimal(const char *text, const char *key, uint64_t *value)
{
	const char *at = find_value(text, key);

	return at && scan_decimal(&at, value) && *at == '\n';
}

uint64_t vmcoreinfo_page_size(const char *text)
{
	uint64_t size;

	if (!vmcoreinfo_decimal(text, "PAGESIZE", &size) || size < SMALLEST_PAGE ||
	    size > LARGEST_PAGE)
		return 0;
	return powerof2(size) ? size : 0;
}

uint64_t vmcoreinfo_symbol(const char *text, const char *name)
{
	const char *at = find_named(text, "SYMBOL", name);
	uint64_t address;

	return at && scan_hex(&at, &address) && *at == '\n' ? address : 0;
}

bool vmcoreinfo_number(const char *text, const char *name, uint64_t *value)
{
	const char *at = find_named(text, "NUMBER", name);

	if (!at)
		return false;

	bool negative = scan_literal(&at, "-");

	if (!(starts_with(at, "0x") ? scan_hex(&at, value) : scan_decimal(&at, value)))
		return false;
	if (negative)
		*value = -*value;
	return *at == '\n';
}
