// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/header.h"

#define FEATURE_BITS 64 /* of 256, but perf has used no more */

struct section {
	uint64_t offset;
	uint64_t size;
};

static struct section take_section(struct cursor *cursor)
{
	struct section section = { .offset = cursor_u64(cursor) };

	section.size = cursor_u64(cursor);
	return section;
}

/* A copy of a section. If the file does not hold it, the cursor starts out overrun. */
struct loaded_section {
	uint8_t *data;
	struct cursor cursor;
};

static void unload(struct loaded_section *loaded)
{
	free(loaded->data);
}

static int load(struct stream *stream, struct section section, struct loaded_section *loaded,
		struct error *error)
{
	int err = perf_file_copy(&stream->file, section.offset, section.size, &loaded->data, error);

	loaded->cursor = cursor_over(loaded->data, err ? 0 : (size_t)section.size,
				     stream->big_endian);
	loaded->cursor.overrun = err != 0;
	return err == -EBADMSG ? 0 : err;
}

static int fail_damaged(const struct stream *stream, const char *part, struct error *error)
{
	return fail(error, EINVAL, "%s: the recording's %s is damaged or cut off",
		    stream->file.name, part);
}

/* An entry is a perf_event_attr, and then the section that lists its IDs. */
static int read_event(struct stream *stream, struct cursor entry, struct metadata *metadata,
		      struct error *error)
{
	SCOPED(unload) struct loaded_section ids = {};
	struct cursor attr = entry;

	attr.left -= SECTION_SIZE;
	cursor_take(&entry, attr.left);

	int err = load(stream, take_section(&entry), &ids, error);

	if (err)
		return err;
	if (ids.cursor.overrun)
		return fail_damaged(stream, "list of events", error);
	return metadata_add_event(metadata, attr, ids.cursor, error);
}

static int read_events(struct stream *stream, struct section section, uint64_t entry_size,
		       struct metadata *metadata, struct error *error)
{
	SCOPED(unload) struct loaded_section table = {};
	int err = load(stream, section, &table, error);

	if (err)
		return err;
	if (entry_size < FIRST_ATTR_SIZE + SECTION_SIZE || table.cursor.left < entry_size)
		return fail_damaged(stream, "list of events", error);

	while (!err && table.cursor.left >= entry_size) {
		const uint8_t *entry = cursor_take(&table.cursor, entry_size);

		err = read_event(stream, cursor_over(entry, (size_t)entry_size, stream->big_endian),
				 metadata, error);
	}
	return err;
}

/*
 * The first 64 bits of the bitmap, which is made of the writer's longs. Their width shows in
 * where the host name's bit lands, as every perf sets it.
 */
static uint64_t take_features(struct cursor *header)
{
	uint64_t features = cursor_u64(header);
	uint64_t swapped = features << 32 | features >> 32;

	if (!header->big_endian || !features || features >> FEATURE_HOSTNAME & 1)
		return features;
	return swapped >> FEATURE_HOSTNAME & 1 ? swapped : 1U << FEATURE_BUILD_ID;
}

/* At @offset there is a section for each bit that is set. One that is missing lies nowhere. */
static int read_feature_table(struct stream *stream, uint64_t features, uint64_t offset,
			      struct section *table, struct error *error)
{
	int err = 0;

	for (unsigned int feature = 0; feature < FEATURE_BITS && !err; feature++) {
		SCOPED(unload) struct loaded_section entry = {};

		if (!(features >> feature & 1))
			continue;
		err = load(stream, (struct section){ offset, SECTION_SIZE }, &entry, error);
		table[feature] = take_section(&entry.cursor);
		if (entry.cursor.overrun)
			table[feature] = (struct section){ UINT64_MAX, UINT64_MAX };
		offset += SECTION_SIZE;
	}
	return err;
}

static int read_feature(struct stream *stream, unsigned int feature, struct section section,
			struct metadata *metadata, struct error *error)
{
	SCOPED(unload) struct loaded_section content = {};
	int err = load(stream, section, &content, error);

	return err ?: metadata_add_feature(metadata, feature, content.cursor, error);
}

/* In the order of the file, so that a compressed one is unpacked only once for all of them. */
static int read_features(struct stream *stream, uint64_t features, uint64_t offset,
			 struct metadata *metadata, struct error *error)
{
	struct section table[FEATURE_BITS] = {};
	int err = read_feature_table(stream, features, offset, table, error);

	for (unsigned int feature = 0; feature < FEATURE_BITS && !err; feature++)
		if (features >> feature & 1 && metadata_wants_feature(feature))
			err = read_feature(stream, feature, table[feature], metadata, error);

	/* This also verifies the checksum of a compressed file, before any sample is used. */
	err = err ?: perf_file_measure(&stream->file, UINT64_MAX, error);
	for (unsigned int feature = 0; feature < FEATURE_BITS; feature++)
		if (add_saturating(table[feature].offset, table[feature].size) > stream->file.size)
			metadata->features_cut_off = true;
	return err;
}

static int read_file_header(struct stream *stream, uint64_t size, bool in_directory,
			    struct metadata *metadata, struct error *error)
{
	SCOPED(unload) struct loaded_section header = {};
	struct cursor *cursor = &header.cursor;
	int err = load(stream, (struct section){ 0, MIN(size, FILE_HEADER_SIZE) }, &header, error);

	if (err)
		return err;
	if (cursor->left < FEATURELESS_HEADER_SIZE)
		return fail_damaged(stream, "header", error);

	cursor_take(cursor, PIPE_HEADER_SIZE);

	uint64_t entry_size = cursor_u64(cursor);
	struct section events = take_section(cursor);
	struct section data = take_section(cursor);
	uint64_t data_end = MIN(add_saturating(data.offset, data.size), UINT64_MAX - 1);

	take_section(cursor); /* no longer used */

	uint64_t features = take_features(cursor);

	if (features >> FEATURE_DIR_FORMAT & 1 && !in_directory)
		return fail(error, EINVAL,
			    "%s: only part of a recording; name the directory that holds it",
			    stream->file.name);

	stream->unfinished = !data.size;
	perf_file_select(&stream->file, data.offset, stream->unfinished ? UINT64_MAX : data_end);

	/* Features follow the data. Where that is incomplete, its own warning covers them. */
	err = read_events(stream, events, entry_size, metadata, error);
	if (!err && !stream->unfinished)
		err = perf_file_measure(&stream->file, data_end, error);
	if (err || stream->unfinished || data_end > stream->file.size)
		return err;
	return read_features(stream, features, data_end, metadata, error);
}

static bool is_text(struct cursor start)
{
	while (start.left) {
		uint8_t byte = cursor_u8(&start);

		if ((byte < ' ' || byte > '~') && byte != '\t' && byte != '\n' && byte != '\r')
			return false;
	}
	return true;
}

static int fail_other_format(const char *name, struct cursor start, struct error *error)
{
	if (!start.left)
		return fail(error, ENODATA, "%s: empty, not a perf recording", name);
	if (start.left >= MAGIC_SIZE && !memcmp(start.at, "PERFFILE", MAGIC_SIZE))
		return fail(error, EINVAL, "%s: a perf recording in the format of before Linux 3.4",
			    name);
	if (is_text(start))
		return fail(error, EINVAL,
			    "%s: text, not a perf recording; annotate reads perf script's output",
			    name);
	return fail(error, EINVAL, "%s: not a perf recording", name);
}

static bool has_magic(struct cursor start, const char *magic)
{
	return start.left && !memcmp(start.at, magic, MIN(start.left, MAGIC_SIZE));
}

int header_read(struct stream *stream, bool in_directory, struct metadata *metadata,
		struct error *error)
{
	struct perf_file *file = &stream->file;
	int err = perf_file_fill(file, PIPE_HEADER_SIZE, error);

	if (err)
		return err;

	struct cursor start = cursor_over(
		file->window.data, MIN(window_length(&file->window), PIPE_HEADER_SIZE), false);

	stream->big_endian = start.big_endian = has_magic(start, MAGIC_BIG_ENDIAN);
	if (!stream->big_endian && !has_magic(start, MAGIC_LITTLE_ENDIAN))
		return fail_other_format(file->name, start, error);

	cursor_take(&start, MAGIC_SIZE);

	uint64_t size = cursor_u64(&start);

	if (start.overrun)
		return fail_damaged(stream, "header", error);
	if (size == PIPE_HEADER_SIZE) {
		file->window.start += PIPE_HEADER_SIZE;
		return 0;
	}

	/* Its release and build IDs would come only after all the samples that need them. */
	if (!file->seekable)
		return fail(
			error, ESPIPE,
			"%s: a perf.data file cannot be read through a pipe; name the file, or record with \"perf record -o -\"",
			file->name);
	return read_file_header(stream, size, in_directory, metadata, error);
}
