// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/mend/stays.h"

#include "base/memo.h"
#include "base/text.h"
#include "lookup/resolver.h"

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

static bool is_inferred(const struct module *module)
{
	return module->doubt.caveats & CAVEAT_INFERRED;
}

static bool has_earlier_file(const struct stays *stays, const char *module)
{
	array_for_each(stay, &stays->all)
		if (stay->remap.path && streq(stay->remap.module, module))
			return true;
	return false;
}

/* Whether the recording began with this very load. Any other is mapped only at its first frame. */
static bool was_there_at_start(const struct stays *stays, const struct module *module)
{
	const struct timeline *timeline = &stays->linker.boot->recording->now;
	bool is_opening = false;

	if (stays->samples == 1)
		return true;
	if (is_inferred(module))
		return false;
	array_for_each(stay, &stays->all)
		if (stay->remap.length && streq(stay->remap.module, module->name))
			return false;

	/* The last record of its name counts, as a module may come back to its old address. */
	for (size_t i = 0; i < timeline->loads.count; i++) {
		const struct load *load = &timeline->loads.items[i];

		if (streq(load->name, module->name))
			is_opening = i < timeline->opening_count &&
				     load->start == module->load->start;
	}
	return is_opening;
}

/* The path follows from the contents, so that perf never takes another folder's file for it. */
static int write_file(struct stays *stays, struct module *module, struct mapped_stay *stay,
		      const char *name, struct error *error)
{
	SCOPED(bytes_release) struct bytes file = {};
	int err = stay_file_make(&stays->linker, module, name, &stay->remap, &stays->names, &file,
				 error);

	if (err)
		return err;

	const char *path = arena_printf(stays->arena, "modules/%.16s/%s.ko",
					build_id_text(&stay->remap.build_id).hex, name);

	if (path)
		stay->remap.path = arena_printf(stays->arena, "%s/%s", stays->absolute_path, path);
	if (!stay->remap.path)
		return -ENOMEM;
	return folder_put(stays->folder, path, file.data, file.size, error);
}

static int begin_module(struct stays *stays, struct module *module, struct mapped_stay *stay,
			struct error *error)
{
	struct boot *boot = stays->linker.boot;
	const struct record *record = module->load->record;
	const char *name = new_file_name(stays, stay);
	struct code_range range;

	if (!name || stay_file_range(boot, module, stay->is_init, &range))
		return -ENOMEM;

	bool has_names = range.end > range.start;

	stay->is_listed = boot_listed_module(boot, module->name) == module;
	stay->is_inferred = is_inferred(module);
	stay->remap.module = stay->row.module;
	stay->remap.from = was_there_at_start(stays, module) ? 0 : stays->moment;
	if (has_names) {
		/* One byte more, for a return address after the last call. */
		stay->remap.start = range.start;
		stay->remap.length = range.end - range.start + (range.end % SMALLEST_PAGE != 0);
	} else {
		stay->remap.start = record ? record->start : module->load->start;
		stay->remap.length = (record ? record->length : module->size) ?: 1;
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
	return a->remap.until == REMAP_FOREVER && a->load_start == b->load_start &&
	       a->is_init == b->is_init && streq(a->row.module ?: "", b->row.module ?: "");
}

/* An inferred module has just one region, and so perhaps no base. */
static uint64_t start_of(const struct module *module)
{
	if (is_inferred(module) && module->resident.count)
		return module->resident.items[0].address;
	return module->load->start;
}

static int find_stay(struct stays *stays, const struct spot *spot, uint32_t *index,
		     struct error *error)
{
	struct module *module = spot->module && !spot->module->is_image ? spot->module : NULL;
	struct mapped_stay stay = { .row.module = spot->answer.module,
				    .remap.until = REMAP_FOREVER };

	if (module) {
		const struct placement *place = spot->section ?
							&module->layout.sections[spot->section] :
							NULL;

		stay.load_start = start_of(module);
		stay.build_id = module->load->build_id;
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

static void end_unloaded(struct stays *stays)
{
	struct boot *boot = stays->linker.boot;

	array_for_each(stay, &stays->all) {
		if ((!stay->is_listed && !stay->is_inferred) || stay->remap.until != REMAP_FOREVER)
			continue;

		const struct module *module = stay->is_inferred ?
						      boot_inferred_at(boot, stay->load_start) :
						      boot_listed_module(boot, stay->row.module);

		if (!module || start_of(module) != stay->load_start ||
		    !streq(module->name, stay->row.module) ||
		    build_id_conflicts(&module->load->build_id, &stay->build_id))
			stay->remap.until = stays->moment;
	}
}

static int count_sample(struct stays *stays, const struct kmodmap_sample *sample,
			struct resolver *resolver, struct memo *memo, struct error *error)
{
	uint64_t epoch = stays->linker.boot->epoch;
	unsigned int flags = KMODMAP_EXECUTED;

	stays->samples++;
	stays->moment = MAX(stays->moment,
			    sample->time == KMODMAP_UNKNOWN ? stays->samples : sample->time);
	if (memo->epoch != epoch)
		end_unloaded(stays);
	if (memo_prepare(memo, epoch, sample->frames, sample->frame_count) < 0)
		return -ENOMEM;

	for (uint32_t depth = 0; depth < sample->frame_count; depth++) {
		uint64_t address = sample->frames[depth];
		struct memo_slot *slot = memo_find(memo, address, flags);

		if (!slot->kind) {
			const struct spot *spot;
			uint32_t index;
			int err = resolve_address(resolver, address, flags, &spot, error);

			err = err ?: find_stay(stays, spot, &index, error);
			err = err ?: note_answer(stays, index, &spot->answer);
			if (err)
				return err;
			memo_fill(memo, slot, address, flags, index);
			slot->enters_interrupt = spot->answer.enters_interrupt;
		}
		flags = KMODMAP_EXECUTED | (slot->enters_interrupt ? 0 : KMODMAP_RETURN_ADDRESS);

		struct mapped_stay *stay = &stays->all.items[slot->result];

		stay->row.samples += stay->last_sample != stays->samples;
		stay->last_sample = stays->samples;
	}
	return 0;
}

int stays_survey(struct stays *stays, struct error *error)
{
	struct boot *boot = stays->linker.boot;
	AUTO(resolver_free) struct resolver *resolver = NULL;
	SCOPED(memo_release) struct memo memo = {};
	const struct kmodmap_sample *sample;
	int result = resolver_new(boot, &resolver);

	result = result ?: boot_rewind(boot, error);
	while (!result && (result = boot_next_sample(boot, &sample, error)) > 0) {
		result = stays->samples ? 0 : boot_read_image(boot, error);
		result = result ?: count_sample(stays, sample, resolver, &memo, error);
	}
	return result;
}
