// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/mend/mappings.h"

#include "base/text.h"
#include "files/file-release.h"
#include "lookup/resolver.h"
#include "operations/writing/listing.h"

/* perf cuts the path of a kernel mapping to KMAP_NAME_LEN, and then names none of its frames. */
#define LONGEST_PERF_PATH 255

void mappings_release(struct mappings *mappings)
{
	linker_release(&mappings->linker);
	free(mappings->all.items);
	buffer_release(&mappings->names.lines);
	table_release(&mappings->file_names);
}

/* perf shares one file between all mappings of a name, so each load needs a name of its own. */
static const char *new_file_name(struct mappings *mappings, const struct mapping *mapping)
{
	const char *plain = arena_printf(mappings->arena, "%s%s",
					 file_name_for(mapping->row.module).text,
					 mapping->is_init ? "~init" : "");
	const char *name = plain;

	for (size_t number = 2; name && table_get(&mappings->file_names, name); number++)
		name = arena_printf(mappings->arena, "%s~%zu", plain, number);
	return name && !table_put(&mappings->file_names, name, mappings) ? name : NULL;
}

static bool has_earlier_file(const struct mappings *mappings, const char *module)
{
	array_for_each(mapping, &mappings->all)
		if (mapping->remap.path && streq(mapping->remap.module, module))
			return true;
	return false;
}

/* Whether the recording began with this very load. Any other is mapped only at its first frame. */
static bool was_there_at_start(const struct mappings *mappings, const struct load *load)
{
	if (mappings->samples == 1)
		return true;
	array_for_each(mapping, &mappings->all)
		if (mapping->remap.length && streq(mapping->remap.module, load->name))
			return false;
	return load->record && !load->when.from;
}

/* A module that the recording lacks may be in doubt for some of its frames alone. */
static bool is_firm_throughout(const struct linker *linker, const struct module *module)
{
	return module->load->kind == LOAD_MODULE && !module->load->why_unproven &&
	       !module->layout.code_doubts && !why_module_assumed(linker->boot, module, linker->at);
}

/* The path follows from the contents, so that perf never takes another folder's file for it. */
static int write_file(struct mappings *mappings, const struct module *module,
		      struct mapping *mapping, const char *name, struct error *error)
{
	SCOPED(bytes_release) struct bytes file = {};
	int err = mapping_file_make(&mappings->linker, module, name, &mapping->remap,
				    &mappings->names, &file, error);

	if (err)
		return err;

	const char *path =
		arena_printf(mappings->arena, "modules%s%.16s/%s.ko",
			     is_firm_throughout(&mappings->linker, module) ? "/" : MARK_IN_PATH,
			     build_id_text(&mapping->remap.build_id).hex, name);

	if (path)
		mapping->remap.path = arena_printf(mappings->arena, "%s/%s",
						   mappings->absolute_path, path);
	if (!mapping->remap.path)
		return -ENOMEM;
	if (strlen(mapping->remap.path) > LONGEST_PERF_PATH)
		return fail(error, ENAMETOOLONG,
			    "the full path of %s would pass perf's limit of %d bytes; mend into a "
			    "folder with a shorter one, and then move that",
			    path, LONGEST_PERF_PATH);
	return folder_put(mappings->folder, path, file.data, file.size, error);
}

static int begin_module(struct mappings *mappings, const struct module *module,
			struct mapping *mapping, struct error *error)
{
	const struct boot *boot = mappings->linker.boot;
	const struct record *record = module->load->record;
	const char *name = new_file_name(mappings, mapping);
	struct code_range range;

	if (module->layout.code_doubts)
		module = boot_module(boot, module->load, NEED_ALL);
	if (!name || !module || mapping_file_range(boot, module, mapping->is_init, &range))
		return -ENOMEM;

	bool has_names = range.end > range.start;

	mapping->remap.module = mapping->row.module;
	mapping->remap.from = was_there_at_start(mappings, module->load) ? 0 : mappings->moment;
	if (has_names) {
		/* One byte more, for a return address after the last call. */
		mapping->remap.start = range.start;
		mapping->remap.length = range.end - range.start + (range.end % SMALLEST_PAGE != 0);
	} else {
		mapping->remap.start = record ? record->start : module->load->start;
		mapping->remap.length = (record ? record->length : module->file->size) ?: 1;
	}

	/* Under its old record, perf would name this load from the earlier one's file. */
	if (!has_names && !(record && has_earlier_file(mappings, module->name)))
		return 0;

	int err = write_file(mappings, module, mapping, name, error);

	mapping->row.file = has_names ? mapping->remap.path : NULL;
	return err;
}

static bool is_same_mapping(const struct mapping *a, const struct mapping *b)
{
	return a->remap.until == REMAP_FOREVER && a->load == b->load && a->is_init == b->is_init &&
	       streq(a->row.module ?: "", b->row.module ?: "");
}

static int find_mapping(struct mappings *mappings, const struct lookup *lookup, uint32_t *index,
			struct error *error)
{
	const struct module *module = lookup->module && !lookup->module->is_image ? lookup->module :
										    NULL;
	struct mapping mapping = { .row.module = lookup->answer.module,
				   .remap.until = REMAP_FOREVER };

	if (module) {
		const struct placement *place = lookup->section ?
							&module->layout.sections[lookup->section] :
							NULL;

		mapping.load = module->load;
		mapping.is_init = place && place->code && region_is_init(place->region);
	}
	for (*index = 0; *index < mappings->all.count; ++*index)
		if (is_same_mapping(&mappings->all.items[*index], &mapping))
			return 0;

	if (mapping.row.module) {
		mapping.row.module = arena_strdup(mappings->arena, mapping.row.module);
		if (!mapping.row.module)
			return -ENOMEM;
	}

	int err = module ? begin_module(mappings, module, &mapping, error) : 0;

	return err ?: array_push(&mappings->all, mapping);
}

/* The row gets the weakest basis, and the first reason for that or for having no names. */
static int note_answer(struct mappings *mappings, uint32_t index,
		       const struct kmodmap_answer *answer)
{
	struct kmodmap_mended *row = &mappings->all.items[index].row;
	bool is_named = answer->status == KMODMAP_STATUS_OK;

	if (answer->basis == KMODMAP_BASIS_ASSUMED)
		row->basis = KMODMAP_BASIS_ASSUMED;
	else if (row->basis != KMODMAP_BASIS_ASSUMED)
		row->basis = MAX(row->basis, answer->basis);
	if (row->reason || !answer->reason || (!is_named && row->file))
		return 0;
	row->reason = arena_strdup(mappings->arena, answer->reason);
	return row->reason ? 0 : -ENOMEM;
}

struct sample_reading {
	struct mappings *mappings;
	struct resolver *resolver;
	struct frame_walk walk; /* indexes into stays->all */
	struct error *error;
};

static void reading_release(struct sample_reading *reading)
{
	resolver_free(reading->resolver);
	frame_walk_release(&reading->walk);
}

static int place_frame(void *data, uint64_t address, bool returning, struct frame_result *result)
{
	const struct sample_reading *reading = data;
	const struct lookup *lookup;
	int err = resolve_frame(reading->resolver, address, returning, 0, &lookup, result,
				reading->error);

	err = err ?: find_mapping(reading->mappings, lookup, &result->number, reading->error);
	return err ?: note_answer(reading->mappings, result->number, &lookup->answer);
}

static void end_unloaded(struct mappings *mappings)
{
	array_for_each(mapping, &mappings->all)
		if (mapping->load && mapping->remap.until == REMAP_FOREVER &&
		    !span_has(mapping->load->when, mappings->linker.at))
			mapping->remap.until = mappings->moment;
}

static int count_sample(struct sample_reading *reading, const struct session *session,
			const struct kmodmap_sample *sample)
{
	struct mappings *mappings = reading->mappings;

	prefetch_frames(&reading->walk, sample->frames, sample->frame_count, 0);
	mappings->samples++;
	mappings->moment = MAX(mappings->moment,
			       sample->time == KMODMAP_UNKNOWN ? mappings->samples : sample->time);
	mappings->linker.at = session->at;
	if (reading->walk.epoch != session->epoch)
		end_unloaded(mappings);

	int err = walk_frames(&reading->walk, sample->frames, sample->frame_count, session->epoch,
			      0, place_frame, reading);

	if (err)
		return err;
	array_for_each(index, &reading->walk.results) {
		struct mapping *mapping = &mappings->all.items[*index];

		mapping->row.samples += mapping->last_sample != mappings->samples;
		mapping->last_sample = mappings->samples;
	}
	return 0;
}

int mappings_read_samples(struct mappings *mappings, struct session *session, struct error *error)
{
	SCOPED(reading_release) struct sample_reading reading = { mappings, .error = error };
	const struct kmodmap_sample *sample;
	int result = resolver_new(session, &reading.resolver) ?: session_rewind(session, error);

	mappings->linker.boot = session->boot;
	while (!result && (result = session_next_sample(session, &sample, error)) > 0)
		result = count_sample(&reading, session, sample);
	return result;
}
