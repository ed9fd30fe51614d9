// SPDX-License-Identifier: LGPL-2.1-or-later
/* What is worked out from a stored file when it is first asked for. */
#include <string.h>
#include <wchar.h>
#include <zlib.h>

#include "base/causes.h"
#include "base/limits.h"
#include "files/store.h"
#include "formats/dwarf/placement.h"
#include "layout/listed-size.h"

int stored_file_read_symbols(struct stored_file *file, struct error *error)
{
	if (file->symbols.section_starts)
		return 0;

	int err = symbols_read(file->object, &file->symbols, error);

	if (err)
		symbols_release(&file->symbols);
	return err;
}

static int read_debug_symbols(struct stored_file *file)
{
	const struct object *debug = file->unstripped;
	AUTO(free) uint64_t *indexes = calloc(debug->section_count, sizeof(*indexes));
	AUTO(free) uint32_t *ours = calloc(debug->section_count, sizeof(*ours));
	AUTO(free) uint64_t *theirs = NULL;

	if (!indexes || !ours)
		return -ENOMEM;
	for (uint32_t i = 0; i < debug->section_count; i++)
		indexes[i] = i;
	if (match_sections(file->object, debug, indexes, &theirs))
		return -ENOMEM;
	for (uint32_t i = 1; i < file->object->section_count; i++)
		if (theirs[i] != NO_ADDRESS)
			ours[theirs[i]] = i;
	return symbols_read_from_debug(file->object, debug, ours, &file->debug_symbols);
}

int stored_file_read_debug_symbols(struct stored_file *file, struct debug_search *search)
{
	if (file->unstripped_sought)
		return file->unstripped != NULL;

	int err = 0;

	if (file->object->type == ET_REL && !file->object->has_debug_info &&
	    looks_stripped(file->object))
		err = debug_file_find_parts(search, file->object, OBJECT_FOR_LINES,
					    &file->unstripped);
	if (!err && file->unstripped)
		err = object_shrink(file->unstripped) ?: read_debug_symbols(file);
	if (err) {
		symbols_release(&file->debug_symbols);
		object_free(TAKE(file->unstripped));
	}
	file->unstripped_sought = !err;
	return err ?: file->unstripped != NULL;
}

/* Never 0, which stands for no symbol. Of a compiler's suffix only the dot counts. */
static wchar_t hash_name(const char *name)
{
	const char *suffix = clone_suffix(name);
	size_t length = suffix ? (size_t)(suffix + 1 - name) : strnlen(name, SYMBOL_NAME_SIZE);

	return (wchar_t)crc32_z(0, (const uint8_t *)name, length) ?: 1;
}

/* The hashes are wchar_t because wmemchr() searches that type many at a time. */
int stored_file_may_define(struct stored_file *file, const char *name)
{
	uint32_t count = file->object->symbol_count;

	if (!file->name_hashes) {
		file->name_hashes = calloc(count ?: 1, sizeof(*file->name_hashes));
		if (!file->name_hashes)
			return -ENOMEM;

		for (uint32_t i = 1; i < count; i++) {
			struct object_symbol symbol = object_symbol(file->object, i);

			file->name_hashes[i] = symbol.section ? hash_name(symbol.name) : 0;
		}
	}
	return wmemchr(file->name_hashes, hash_name(name), count) != NULL;
}

static int open_dwarf(const struct stored_file *file, struct debug_search *search,
		      enum object_parts parts, struct object **ret)
{
	struct error cause;

	*ret = NULL;
	if (!file->object->has_debug_info)
		return debug_file_find_parts(search, file->object, parts, ret);

	/* Without a build ID, only the rest of the file shows that it is still the same. */
	int err = object_reopen(file->object, file->object->build_id.size ? parts : OBJECT_WHOLE,
				ret, &cause);

	if (!err || err == -ENOMEM)
		return err;
	log_warning(search->log, "%s", cause.message);
	return 0;
}

int stored_file_open_dwarf(const struct stored_file *file, struct debug_search *search,
			   struct object **ret)
{
	return open_dwarf(file, search, OBJECT_WHOLE, ret);
}

static int open_source(struct stored_file *file, struct debug_search *search, const char *owner)
{
	struct error cause;
	int err = open_dwarf(file, search, OBJECT_FOR_LINES, &file->debug);

	if (err)
		return err;
	if (!file->debug) {
		log_cause(
			search->log, CAUSE_NO_DEBUG_DATA, owner,
			"%s: no debug data for %s; build it with -g, install the kernel's debug package, or use "
			"--debug-dir%s",
			owner, file->object->path, search->debuginfod ? "" : " or --debuginfod");
		return 0;
	}
	err = source_index_new(search, file->object, file->debug, &file->source, &cause);
	if (!err || err == -ENOMEM)
		return err;
	object_free(TAKE(file->debug));
	log_warning(search->log, "%s: no source lines: %s", owner, cause.message);
	return 0;
}

int stored_file_source(struct stored_file *file, struct debug_search *search, const char *owner,
		       uint32_t section, uint64_t offset, bool inlines,
		       const struct kmodmap_source **ret)
{
	int err = file->source_sought ? 0 : open_source(file, search, owner);

	file->source_sought = !err;
	*ret = NULL;
	if (err || !file->source)
		return err;
	return source_lookup(file->source, section, offset, inlines, ret);
}
