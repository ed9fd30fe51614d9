// SPDX-License-Identifier: LGPL-2.1-or-later
/* Which modules a snapshot needs. */
#include "boot/listed-files.h"
#include "boot/select.h"
#include "lookup/resolver.h"
#include "operations/snapshot/snapshot-parts.h"

struct frame_reading {
	struct resolver *resolver;
	struct frame_walk walk;
	struct table needed; /* the names of modules */
	struct error *error;
};

static void reading_release(struct frame_reading *reading)
{
	resolver_free(reading->resolver);
	frame_walk_release(&reading->walk);
	table_release(&reading->needed);
}

static int note_frame(void *data, uint64_t address, bool returning, struct frame_result *result)
{
	struct frame_reading *reading = data;
	const struct lookup *lookup;
	int err = resolve_frame(reading->resolver, address, returning, 0, &lookup, result,
				reading->error);

	return err || !lookup->module ? err :
					table_put(&reading->needed, lookup->module->name, reading);
}

static int note_frames(struct frame_reading *reading, struct session *session)
{
	const struct kmodmap_sample *sample;
	int result = resolver_new(session, &reading->resolver) ?:
			     session_rewind(session, reading->error);

	while (!result && (result = session_next_sample(session, &sample, reading->error)) > 0)
		result = walk_frames(&reading->walk, sample->frames, sample->frame_count,
				     session->epoch, 0, note_frame, reading);
	if (result || !recording_is_file(session->boot->recording))
		return result;
	return session_rewind(session, reading->error);
}

/* Keeps the recorded modules that a later one overlaps. If left out, they would seem unloaded. */
static int note_neighbours(const struct boot *boot, const struct load *late, struct table *needed)
{
	array_for_each(entry, &boot->loads.modules) {
		const struct load *load = *entry;

		if (load->origin == ORIGIN_RECORDING &&
		    (late->start - load->start < load->size ||
		     load->start - late->start < late->size) &&
		    table_put(needed, load->name, needed))
			return -ENOMEM;
	}
	return 0;
}

/* Sets *ret if the addresses or sizes of other modules have a part in this one's answers. */
static int learnt_from_others(const struct boot *boot, const struct load *load, bool *ret)
{
	SCOPED(module_release) struct module alone = {};
	const struct module *module = boot_module(boot, load, NEED_CODE);

	if (!module || !module_has_layout(module) || !module->file->code_rests_on_traits)
		return module ? 0 : -ENOMEM;
	if (module_lay_out(boot, module->file, file_own_loader(boot, module->file), &alone))
		return -ENOMEM;

	/* The few sizes that are kept must not settle a trait that all of them leave open. */
	*ret |= module->layout.code_doubts && load->size_is_exact;
	for (uint32_t i = 1; i < module->object->section_count; i++) {
		const struct placement *actual = &module->layout.sections[i];

		*ret |= actual->code && actual->size && !region_is_init(actual->region) &&
			(actual->address != alone.layout.sections[i].address ||
			 actual->basis != alone.layout.sections[i].basis);
	}
	return 0;
}

static int choose_recorded(struct snapshot *snapshot, struct session *session)
{
	SCOPED(reading_release) struct frame_reading reading = { .error = snapshot->error };
	SCOPED(array_release) load_list chosen = {};
	int err = note_frames(&reading, session);
	const struct boot *boot = session->boot;
	bool needs_all = false;

	array_for_each(load, &boot->loads.modules) {
		if (err || !table_get(&reading.needed, (*load)->name))
			continue;
		err = learnt_from_others(boot, *load, &needs_all);
		if (!err && (*load)->is_unrecorded)
			err = note_neighbours(boot, *load, &reading.needed);
	}
	array_for_each(load, &boot->loads.modules)
		if (!err && (needs_all || table_get(&reading.needed, (*load)->name)) &&
		    *load == loads_in_kernel(&boot->loads, (*load)->name))
			err = array_push(&chosen, *load);
	return err ?: boot_select_loads(boot, &chosen, ANY_TIME, &snapshot->modules);
}

int snapshot_choose(struct snapshot *snapshot, struct session *session)
{
	int result = session->boot->recording ? choose_recorded(snapshot, session) :
						boot_select(session->boot, NULL, ANY_TIME,
							    &snapshot->modules, snapshot->error);

	snapshot->boot = session->boot;
	return result < 0 ? result : boot_symbols(snapshot->boot, &snapshot->symbols);
}
