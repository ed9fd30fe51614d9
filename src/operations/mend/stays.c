// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/mend/stays.h"

#include "base/text.h"
#include "files/file-release.h"
#include "lookup/resolver.h"
#include "operations/writing/listing.h"

/* perf cuts the path of a kernel mapping to KMAP_NAME_LEN, and then names none of its frames. */
#define LONGEST_PERF_PATH 255

void stays_release(struct stays *stays)
{
	linker_release(&stays->linker);
	free(stays->all.items);
	buffer_release(&stays->names.lines);
	table_release(&stays->file_names);
}

/* perf shares one file between all mappings of a name, so each stay needs a name of its own. */
static const char *new_file_name(struct stays *stays, const struct mapped_stay *stay)
{
	const char *plain = arena_printf(stays->arena, "%s%s", file_name_for(stay->row.module).text,
					 stay->is_init ? "~init" : "");
	const char *name = plain;

	for (size_t number = 2; name && table_get(&stays->file_names, name); number++)
		name = arena_printf(stays->arena, "%s~%zu", plain, number);
	return name && !table_put(&stays->file_names, name, stays) ? name : NULL;
}

static bool has_earlier_file(const struct stays *stays, const char *module)
{
	array_for_each(stay, &stays->all)
		if (stay->remap.path && streq(stay->remap.module, module))
			return true;
	return false;
}

/* Whether the recording began with this very load. Any other is mapped only at its first frame. */
static bool was_there_at_start(const struct stays *stays, const struct load *load)
{
	if (stays->samples == 1)
		return true;
	array_for_each(stay, &stays->all)
		if (stay->remap.length && streq(stay->remap.module, load->name))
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
static int write_file(struct stays *stays, const struct module *module, struct mapped_stay *stay,
		      const char *name, struct error *error)
{
	SCOPED(bytes_release) struct bytes file = {};
	int err = stay_file_make(&stays->linker, module, name, &stay->remap, &stays->names, &file,
				 error);

	if (err)
		return err;

	const char *path = arena_printf(stays->arena, "modules%s%.16s/%s.ko",
					is_firm_throughout(&stays->linker, module) ? "/" :
										     MARK_IN_PATH,
					build_id_text(&stay->remap.build_id).hex, name);

	if (path)
		stay->remap.path = arena_printf(stays->arena, "%s/%s", stays->absolute_path, path);
	if (!stay->remap.path)
		return -ENOMEM;
	if (strlen(stay->remap.path) > LONGEST_PERF_PATH)
		return fail(error, ENAMETOOLONG,
			    "the full path of %s would pass perf's limit of %d bytes; mend into a "
			    "folder with a shorter one, and then move that",
			    path, LONGEST_PERF_PATH);
	return folder_put(stays->folder, path, file.data, file.size, error);
}

static int begin_module(struct stays *stays, const struct module *module, struct mapped_stay *stay,
			struct error *error)
{
	const struct boot *boot = stays->linker.boot;
	const struct record *record = module->load->record;
	const char *name = new_file_name(stays, stay);
	struct code_range range;

	if (module->layout.code_doubts)
		module = boot_module(boot, module->load, NEED_ALL);
	if (!name || !module || stay_file_range(boot, module, stay->is_init, &range))
		return -ENOMEM;

	bool has_names = range.end > range.start;

	stay->remap.module = stay->row.module;
	stay->remap.from = was_there_at_start(stays, module->load) ? 0 : stays->moment;
	if (has_names) {
		/* One byte more, for a return address after the last call. */
		stay->remap.start = range.start;
		stay->remap.length = range.end - range.start + (range.end % SMALLEST_PAGE != 0);
	} else {
		stay->remap.start = record ? record->start : module->load->start;
		stay->remap.length = (record ? record->length : module->file->size) ?: 1;
	}

	/* Under its old record, perf would name this load from the earlier one's file. */
	if (!has_names && !(record && has_earlier_file(stays, module->name)))
		return 0;

	int err = write_file(stays, module, stay, name, error);

	stay->row.file = has_names ? stay->remap.path : NULL;
	return err;
}

static bool is_same_stay(const struct mapped_stay *a, const struct mapped_stay *b)
{
	return a->remap.until == REMAP_FOREVER && a->load == b->load && a->is_init == b->is_init &&
	       streq(a->row.module ?: "", b->row.module ?: "");
}

static int find_stay(struct stays *stays, const struct spot *spot, uint32_t *index,
		     struct error *error)
{
	const struct module *module = spot->module && !spot->module->is_image ? spot->module : NULL;
	struct mapped_stay stay = { .row.module = spot->answer.module,
				    .remap.until = REMAP_FOREVER };

	if (module) {
		const struct placement *place = spot->section ?
							&module->layout.sections[spot->section] :
							NULL;

		stay.load = module->load;
		stay.is_init = place && place->code && region_is_init(place->region);
	}
	for (*index = 0; *index < stays->all.count; ++*index)
		if (is_same_stay(&stays->all.items[*index], &stay))
			return 0;

	if (stay.row.module) {
		stay.row.module = arena_strdup(stays->arena, stay.row.module);
		if (!stay.row.module)
			return -ENOMEM;
	}

	int err = module ? begin_module(stays, module, &stay, error) : 0;

	return err ?: array_push(&stays->all, stay);
}

/* The row gets the weakest basis, and the first reason for that or for having no names. */
static int note_answer(struct stays *stays, uint32_t index, const struct kmodmap_answer *answer)
{
	struct kmodmap_mended *row = &stays->all.items[index].row;
	bool is_named = answer->status == KMODMAP_STATUS_OK;

	if (answer->basis == KMODMAP_BASIS_ASSUMED)
		row->basis = KMODMAP_BASIS_ASSUMED;
	else if (row->basis != KMODMAP_BASIS_ASSUMED)
		row->basis = MAX(row->basis, answer->basis);
	if (row->reason || !answer->reason || (!is_named && row->file))
		return 0;
	row->reason = arena_strdup(stays->arena, answer->reason);
	return row->reason ? 0 : -ENOMEM;
}

struct sample_reading {
	struct stays *stays;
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
	const struct spot *spot;
	int err = resolve_frame(reading->resolver, address, returning, 0, &spot, result,
				reading->error);

	err = err ?: find_stay(reading->stays, spot, &result->number, reading->error);
	return err ?: note_answer(reading->stays, result->number, &spot->answer);
}

static void end_unloaded(struct stays *stays)
{
	array_for_each(stay, &stays->all)
		if (stay->load && stay->remap.until == REMAP_FOREVER &&
		    !span_has(stay->load->when, stays->linker.at))
			stay->remap.until = stays->moment;
}

static int count_sample(struct sample_reading *reading, const struct session *session,
			const struct kmodmap_sample *sample)
{
	struct stays *stays = reading->stays;

	stays->samples++;
	stays->moment = MAX(stays->moment,
			    sample->time == KMODMAP_UNKNOWN ? stays->samples : sample->time);
	stays->linker.at = session->at;
	if (reading->walk.memo.epoch != session->epoch)
		end_unloaded(stays);

	int err = walk_frames(&reading->walk, sample->frames, sample->frame_count, session->epoch,
			      0, place_frame, reading);

	if (err)
		return err;
	array_for_each(index, &reading->walk.results) {
		struct mapped_stay *stay = &stays->all.items[*index];

		stay->row.samples += stay->last_sample != stays->samples;
		stay->last_sample = stays->samples;
	}
	return 0;
}

int stays_read_samples(struct stays *stays, struct session *session, struct error *error)
{
	SCOPED(reading_release) struct sample_reading reading = { stays, .error = error };
	const struct kmodmap_sample *sample;
	int result = resolver_new(session, &reading.resolver) ?: session_rewind(session, error);

	stays->linker.boot = session->boot;
	while (!result && (result = session_next_sample(session, &sample, error)) > 0)
		result = count_sample(&reading, session, sample);
	return result;
}
