// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * perf keeps the kernel's mappings in a tree that must not hold overlaps, but never checks for
 * them, and it has no record for an unloaded module. A KSYMBOL record that unregisters code serves:
 * it removes whatever mapping holds its address.
 */
#include "formats/perf/remapper.h"

#include <sys/mman.h>

#include "base/text.h"
#include "formats/perf/parking.h"
#include "formats/text/module-name.h"

#define HOST_PID (-1)
#define KSYMBOL_OUT_OF_LINE 2
#define MMAP_FIELDS_SIZE 32
#define MMAP_LENGTH_AT 16
#define MMAP2_EXTRA_SIZE 32
#define KSYMBOL_FIELDS_SIZE 16
#define TEXT_POKE_FIELDS_SIZE 16
#define TRAILER_AFTER_TIME (SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER)

struct change {
	uint64_t moment;
	size_t remap;
	bool is_load;
};

struct remapper {
	const struct perf_rewrite *request;
	const struct metadata *metadata;
	int32_t pid; /* that the kernel's records are filed under */
	bool has_image;
	uint64_t image_start; /* once perf has its mapping */
	bool moved_image;
	bool has_parked;
	bool has_begun;

	ARRAY(struct change) changes; /* by moment */
	size_t next_change;
	bool *is_mapped; /* for each remap */
	ARRAY(uint64_t) kept_starts; /* of the old records that perf now holds */

	struct table modules; /* those with a new mapping */
	struct table files; /* the names that perf will know the new files by */
	struct arena arena;
};

/* At one moment the old mappings go first. */
static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left;
	const struct change *b = right;
	int order = COMPARE(a->moment, b->moment);

	order = order ?: COMPARE(a->is_load, b->is_load);
	return order ?: COMPARE(a->remap, b->remap);
}

static int add_remap(struct remapper *remapper, size_t index)
{
	const struct remap *remap = &remapper->request->remaps->items[index];
	struct module_name *name = arena_alloc(&remapper->arena, sizeof(*name));

	if (!name || table_put(&remapper->modules, remap->module, remapper) ||
	    array_push(&remapper->changes, (struct change){ remap->from, index, true }))
		return -ENOMEM;
	if (module_name_from_path(name, remap->path) &&
	    table_put(&remapper->files, name->text, remapper))
		return -ENOMEM;
	if (remap->until == REMAP_FOREVER)
		return 0;
	return array_push(&remapper->changes, (struct change){ remap->until, index, false });
}

int remapper_new(const struct perf_rewrite *request, const struct metadata *metadata,
		 struct remapper **ret)
{
	AUTO(remapper_free) struct remapper *remapper = calloc(1, sizeof(*remapper));

	if (!remapper)
		return -ENOMEM;
	remapper->request = request;
	remapper->metadata = metadata;
	remapper->pid = metadata->kernel.mode == MODE_KERNEL ? HOST_PID : DEFAULT_GUEST_PID;
	remapper->is_mapped = arena_alloc(&remapper->arena, request->remaps->count * sizeof(bool));
	if (!remapper->is_mapped)
		return -ENOMEM;

	for (size_t i = 0; i < request->remaps->count; i++)
		if (request->remaps->items[i].path && add_remap(remapper, i))
			return -ENOMEM;
	array_sort(&remapper->changes, compare_changes);
	*ret = TAKE(remapper);
	return 0;
}

void remapper_free(struct remapper *remapper)
{
	if (!remapper)
		return;
	free(remapper->changes.items);
	free(remapper->kept_starts.items);
	table_release(&remapper->modules);
	table_release(&remapper->files);
	arena_release(&remapper->arena);
	free(remapper);
}

/* perf takes a record with an ID of 0 to be of the first event. */
static uint64_t trailer_fields(const struct remapper *remapper)
{
	const struct event_list *events = &remapper->metadata->events;

	if (!events->all.count || !events->all.items[0].has_trailer)
		return 0;
	return events->all.items[0].sample_type & (SAMPLE_TID | SAMPLE_TIME | TRAILER_AFTER_TIME);
}

static size_t padded_size(const char *text)
{
	return (size_t)round_up(strlen(text) + 1, sizeof(uint64_t));
}

/* Starts a record that has @fields_size bytes of fields, and then @text. */
static void begin_record(const struct remapper *remapper, struct sink *sink, uint32_t type,
			 uint16_t misc, size_t fields_size, const char *text)
{
	size_t trailer_size = size_of_fields(trailer_fields(remapper), UINT64_MAX);

	sink_record_header(sink, type, misc | (uint16_t)remapper->metadata->kernel.mode,
			   fields_size + padded_size(text) + trailer_size);
}

static void end_record(const struct remapper *remapper, struct sink *sink, const char *text,
		       uint64_t time)
{
	uint64_t fields = trailer_fields(remapper);

	sink_bytes(sink, text, strlen(text));
	sink_zeros(sink, padded_size(text) - strlen(text));
	if (fields & SAMPLE_TID) {
		sink_number(sink, (uint32_t)MAX(remapper->pid, 0), sizeof(uint32_t));
		sink_zeros(sink, sizeof(uint32_t));
	}
	if (fields & SAMPLE_TIME)
		sink_number(sink, time, sizeof(time));
	sink_zeros(sink, size_of_fields(fields, TRAILER_AFTER_TIME));
}

static void write_mapping(const struct remapper *remapper, struct sink *sink,
			  const struct perf_mapping *mapping, uint64_t time)
{
	const struct build_id *id = &mapping->build_id;
	bool has_id = id->size && id->size <= RECORD_BUILD_ID_SIZE;

	if (has_id)
		begin_record(remapper, sink, RECORD_MMAP2, MISC_MMAP_BUILD_ID,
			     MMAP_FIELDS_SIZE + MMAP2_EXTRA_SIZE, mapping->path);
	else
		begin_record(remapper, sink, RECORD_MMAP, 0, MMAP_FIELDS_SIZE, mapping->path);
	sink_number(sink, (uint32_t)remapper->pid, sizeof(uint32_t));
	sink_zeros(sink, sizeof(uint32_t)); /* tid */
	sink_number(sink, mapping->start, sizeof(uint64_t));
	sink_number(sink, mapping->length, sizeof(uint64_t));
	sink_number(sink, mapping->reference_address, sizeof(uint64_t));
	if (has_id) {
		sink_number(sink, id->size, sizeof(uint8_t));
		sink_zeros(sink, 3); /* reserved */
		sink_bytes(sink, id->bytes, RECORD_BUILD_ID_SIZE);
		/* Other viewers pass over a mapping that is not executable. */
		sink_number(sink, is_parked(mapping->start) ? PROT_NONE : PROT_READ | PROT_EXEC,
			    sizeof(uint32_t));
		sink_zeros(sink, sizeof(uint32_t)); /* flags */
	}
	end_record(remapper, sink, mapping->path, time);
}

static void write_removal(const struct remapper *remapper, struct sink *sink, uint64_t address,
			  uint64_t time)
{
	static const char name[] = "unloaded_module";

	begin_record(remapper, sink, RECORD_KSYMBOL, 0, KSYMBOL_FIELDS_SIZE, name);
	sink_number(sink, address, sizeof(address));
	sink_number(sink, 1, sizeof(uint32_t)); /* length */
	sink_number(sink, KSYMBOL_OUT_OF_LINE, sizeof(uint16_t));
	sink_number(sink, KSYMBOL_UNREGISTER, sizeof(uint16_t));
	end_record(remapper, sink, name, time);
}

/* An empty mapping holds no address, and so needs no removal. */
static void park_files(struct remapper *remapper, struct sink *sink)
{
	array_for_each(remap, remapper->request->remaps)
		if (remap->path && !remapper->has_parked)
			write_mapping(remapper, sink,
				      &(struct perf_mapping){ .path = remap->path,
							      .start = remap->parked_at,
							      .build_id = remap->build_id },
				      0);
	remapper->has_parked = true;
}

/*
 * perf would read kallsyms only at the first frame in the kernel image, which is too late for the
 * frames before it. It also does so when it hears that the image's code was patched.
 */
static void have_kallsyms_read(const struct remapper *remapper, struct sink *sink)
{
	begin_record(remapper, sink, RECORD_TEXT_POKE, 0, TEXT_POKE_FIELDS_SIZE, "");
	sink_number(sink, remapper->image_start, sizeof(uint64_t));
	sink_number(sink, 1, sizeof(uint16_t)); /* the old length */
	sink_number(sink, 1, sizeof(uint16_t)); /* the new length */
	sink_zeros(sink, sizeof(uint32_t)); /* the bytes, and padding */
	end_record(remapper, sink, "", 0);
}

static bool covers(const struct remap *remap, uint64_t address)
{
	return address - remap->start < remap->length;
}

static void unmap(struct remapper *remapper, struct sink *sink, size_t index, uint64_t time)
{
	if (remapper->is_mapped[index])
		write_removal(remapper, sink, remapper->request->remaps->items[index].start, time);
	remapper->is_mapped[index] = false;
}

static void map(struct remapper *remapper, struct sink *sink, size_t index)
{
	const struct remap *remap = &remapper->request->remaps->items[index];
	struct perf_mapping mapping = { .path = remap->path,
					.start = remap->start,
					.length = remap->length };

	array_for_each(start, &remapper->kept_starts) {
		if (*start && covers(remap, *start)) {
			write_removal(remapper, sink, *start, remap->from);
			*start = 0;
		}
	}
	write_mapping(remapper, sink, &mapping, remap->from);
	remapper->is_mapped[index] = true;
}

/* An old mapping may be too long: since Linux 6.4 it has the size of all the module's regions. */
static uint64_t length_up_to_remaps(const struct remapper *remapper, uint64_t start,
				    uint64_t length, uint64_t lowest_code)
{
	array_for_each(remap, remapper->request->remaps)
		if (remap->path && remap->start > lowest_code)
			length = MIN(length, remap->start - start);
	return length;
}

bool remapper_has_more(const struct remapper *remapper)
{
	return !remapper->has_begun || remapper->next_change < remapper->changes.count;
}

static void begin(struct remapper *remapper, struct sink *sink)
{
	park_files(remapper, sink);
	if (!remapper->has_image && remapper->request->image) {
		struct perf_mapping image = *remapper->request->image;

		image.length = length_up_to_remaps(remapper, image.start, image.length,
						   image.start);
		write_mapping(remapper, sink, &image, 0);
		remapper->moved_image = true;
		remapper->image_start = image.start;
	}
	if (remapper->request->has_kallsyms && remapper->changes.count)
		have_kallsyms_read(remapper, sink);
	remapper->has_begun = true;
}

void remapper_advance(struct remapper *remapper, struct sink *sink, uint64_t moment)
{
	if (!remapper->has_begun)
		begin(remapper, sink);

	for (; remapper->next_change < remapper->changes.count; remapper->next_change++) {
		const struct change *change = &remapper->changes.items[remapper->next_change];

		if (change->moment > moment)
			break;
		if (change->is_load)
			map(remapper, sink, change->remap);
		else
			unmap(remapper, sink, change->remap, change->moment);
	}
}

static bool module_of(const char *path, struct module_name *name)
{
	if (path[0] == '[' && ends_with(path, "]"))
		return module_name_set(name, path + 1, strlen(path) - 2);
	return module_name_from_path(name, path);
}

static bool is_our_kernel(const struct remapper *remapper, const struct raw_record *record,
			  int32_t pid)
{
	const struct kernel_choice *kernel = &remapper->metadata->kernel;

	return record_mode(record) == kernel->mode &&
	       (kernel->mode == MODE_KERNEL || kernel_may_be_guest(kernel, pid));
}

/* A module that no frame fell in also loses its record if that would displace a new one. */
static bool is_replaced(const struct remapper *remapper, const char *module, uint64_t start,
			uint64_t time)
{
	const remap_array *remaps = remapper->request->remaps;
	bool replaced = table_get(&remapper->modules, module);

	for (size_t i = 0; i < remaps->count; i++) {
		const struct remap *remap = &remaps->items[i];

		if (!covers(remap, start))
			continue;
		if (!remap->path && streq(remap->module, module))
			return false;
		replaced |= remap->path && (remapper->is_mapped[i] || remap->from <= time);
	}
	return replaced;
}

int remapper_filter(struct remapper *remapper, struct sink *sink, const struct raw_record *record,
		    uint64_t time)
{
	struct cursor body = record->body;
	int32_t pid = (int32_t)cursor_u32(&body);
	struct module_name module;

	cursor_u32(&body); /* tid */

	uint64_t start = cursor_u64(&body);
	uint64_t length = cursor_u64(&body);
	uint64_t file_offset = cursor_u64(&body);

	cursor_take(&body, record->type == RECORD_MMAP2 ? MMAP2_EXTRA_SIZE : 0);

	const char *path = is_our_kernel(remapper, record, pid) ? text_at(&body) : NULL;

	if (path && is_parked(start))
		return 0;
	if (path && pid > 0 && remapper->pid != HOST_PID)
		remapper->pid = pid;
	if (path && kernel_image_reference(path)) {
		if (remapper->moved_image)
			return 0;
		remapper->has_image = true;
		remapper->image_start = start;
		park_files(remapper, sink); /* any record from here on may have kallsyms read */
		length = length_up_to_remaps(remapper, start, length, MAX(start, file_offset));
	} else if (path && module_of(path, &module)) {
		if (is_replaced(remapper, module.text, start, remapper->has_begun ? time : 0))
			return 0;
		for (size_t i = 0; i < remapper->request->remaps->count; i++)
			if (covers(&remapper->request->remaps->items[i], start))
				unmap(remapper, sink, i, time);
		length = length_up_to_remaps(remapper, start, length, start);
		if (array_push(&remapper->kept_starts, start))
			return -ENOMEM;
	}

	size_t after_length = MMAP_LENGTH_AT + sizeof(length);

	sink_record_header(sink, record->type, record->misc, record->body.left);
	if (!path) {
		sink_bytes(sink, record->body.at, record->body.left);
		return 0;
	}
	sink_bytes(sink, record->body.at, MMAP_LENGTH_AT);
	sink_number(sink, length, sizeof(length));
	sink_bytes(sink, record->body.at + after_length, record->body.left - after_length);
	return 0;
}

bool remapper_keeps_build_id(const struct remapper *remapper, const struct raw_record *entry)
{
	struct cursor body = entry->body;
	int32_t pid = (int32_t)cursor_u32(&body);
	struct module_name module;

	cursor_take(&body, RECORD_BUILD_ID_SIZE + sizeof(uint32_t));

	const char *path = text_at(&body);

	return !path || !is_our_kernel(remapper, entry, pid) || !module_of(path, &module) ||
	       !table_get(&remapper->files, module.text);
}
