// SPDX-License-Identifier: LGPL-2.1-or-later
#include "machine/recording.h"

#include "base/limits.h"
#include "input/module-name.h"
#include "machine/system.h"

#define STILL_ALIVE UINT64_MAX

struct generated_code {
	struct claim claim; /* first, so that a claim is its code */
	uint64_t born; /* counted in announcements */
	uint64_t died;
};

struct recording {
	struct perf_reader *reader;
	const struct kmodmap_sample *first_sample; /* read, but not yet handed out */
	enum {
		JUST_OPENED,
		STREAMING,
		READ_FOR_CODE
	} use;
	struct perf_mapping image;
	module_array modules;
	ARRAY(struct generated_code *) code; /* what is in the address space */
	ARRAY(struct generated_code *) spare; /* removed, so that churn needs no more memory */
	struct table names;
	uint64_t announcements;
	bool knows_bpf;
	const struct code_watcher *watcher;
};

static int intern(struct machine *machine, const char *name, const char **ret)
{
	struct table *names = &machine->recording->names;
	char *copy = table_get(names, name);

	if (!copy) {
		copy = arena_strdup(&machine->arena, name);
		if (!copy || table_put(names, copy, copy))
			return -ENOMEM;
	}
	*ret = copy;
	return 0;
}

/* As kallsyms puts it in brackets. */
static const char *owner_of(const struct perf_code *code)
{
	if (code->bpf)
		return "bpf";
	return starts_with(code->name, "kprobe") ? "__builtin__kprobes" : "__builtin__ftrace";
}

static int remove_code(struct machine *machine, size_t index)
{
	struct recording *recording = machine->recording;
	struct generated_code *code = recording->code.items[index];

	recording->code.items[index] = recording->code.items[--recording->code.count];
	return space_remove(&machine->space, &code->claim.range) ?:
		       array_push(&recording->spare, code);
}

/* Code ends when it is withdrawn, or when other code is announced at the same address. */
static int end_code_at(struct machine *machine, uint64_t start)
{
	struct recording *recording = machine->recording;

	for (size_t i = recording->code.count; i--;) {
		struct generated_code *code = recording->code.items[i];

		if (code->claim.range.start != start || code->died != STILL_ALIVE)
			continue;
		code->died = recording->announcements;
		return recording->use == READ_FOR_CODE ? 0 : remove_code(machine, i);
	}
	return 0;
}

static int take_code(struct machine *machine, const struct perf_code *announced)
{
	struct recording *recording = machine->recording;

	machine->epoch++;
	recording->announcements++;
	recording->knows_bpf |= announced->bpf;

	const struct code_watcher *watcher = recording->watcher;
	int err = watcher ? watcher->hear(watcher->data, announced) : 0;

	err = err ?: end_code_at(machine, announced->start);
	if (err || announced->removed || !announced->start)
		return err;

	struct generated_code *code = recording->spare.count ?
					      recording->spare.items[--recording->spare.count] :
					      arena_alloc(&machine->arena, sizeof(*code));
	if (!code)
		return -ENOMEM;

	*code = (struct generated_code){ .born = recording->announcements, .died = STILL_ALIVE };
	code->claim.kind = CLAIM_GENERATED;
	code->claim.owner = owner_of(announced);
	code->claim.basis = KMODMAP_BASIS_OBSERVED;
	code->claim.range.start = announced->start;
	code->claim.range.end = add_saturating(announced->start, announced->length);
	err = intern(machine, announced->name, &code->claim.name);
	err = err ?: array_push(&recording->code, code);
	return err ?: space_insert(&machine->space, &code->claim.range);
}

static struct build_id build_id_of(const struct recording *recording,
				   const struct perf_mapping *mapping)
{
	const struct build_id *listed = perf_build_id(recording->reader, mapping->path);

	return mapping->build_id.size || !listed ? mapping->build_id : *listed;
}

static int take_image(struct machine *machine, const struct perf_mapping *mapping)
{
	struct perf_mapping *image = &machine->recording->image;

	*image = *mapping;
	image->build_id = build_id_of(machine->recording, mapping);
	return intern(machine, mapping->path, &image->path) ?:
		       intern(machine, mapping->reference, &image->reference);
}

static bool name_of(const char *path, struct module_name *name)
{
	if (path[0] == '[' && ends_with(path, "]"))
		return module_name_set(name, path + 1, strlen(path) - 2);
	return module_name_from_path(name, path);
}

/* No record says that a module was unloaded, but another one at its base does. */
static int unload_module_at(struct machine *machine, uint64_t start)
{
	struct module *gone;
	int err = machine_module_below(machine, start, &gone);

	if (err || !gone || gone->origin != ORIGIN_RECORDING || gone->recorded_start != start)
		return err;
	return machine_add_module(machine, &(struct listed_module){ .name = gone->name },
				  ORIGIN_UNLOADED, &gone);
}

static int take_module(struct machine *machine, const struct perf_mapping *mapping)
{
	struct recording *recording = machine->recording;
	struct module_name name;

	if (!mapping->start || !name_of(mapping->path, &name) ||
	    recording->modules.count >= LIMIT_MODULES)
		return 0;

	struct listed_module listed = { name.text, mapping->start, mapping->length, MODULE_LIVE };
	struct module *module = machine_find_module(machine, name.text);

	/* What is known stays, unless the module was reloaded elsewhere. */
	if (module && (module->origin == ORIGIN_LOAD ||
		       (module->base && mapping->start - module->base < MAX(module->size, 1) &&
			(mapping->start == module->base || machine->elf_machine == EM_S390))))
		return 0;
	if (recording->use != JUST_OPENED && unload_module_at(machine, mapping->start))
		return -ENOMEM;
	if (machine_add_module(machine, &listed, ORIGIN_RECORDING, &module) ||
	    array_push(&recording->modules, module))
		return -ENOMEM;

	module->build_id = module->recorded_build_id = build_id_of(recording, mapping);
	module->recorded_start = mapping->start;
	module->recorded_length = mapping->length;
	module->base_may_be_text = machine->elf_machine == EM_S390;
	machine->has_list = true;
	return intern(machine, mapping->path, &module->recorded_path);
}

static void note_architecture(struct machine *machine)
{
	const char *arch = perf_header(machine->recording->reader)->arch;

	/* A guest may be of the host's other word size, but s390 has only one. */
	if (arch && (!machine->settings->perf.guest || starts_with(arch, "s390")))
		machine->elf_machine = system_machine_named(arch);
}

/* Takes in all records up to the next sample. */
static int advance(struct machine *machine, const struct kmodmap_sample **sample,
		   struct error *error)
{
	const struct perf_record *record;
	int result;

	while ((result = perf_next(machine->recording->reader, &record, error)) > 0) {
		if (record->kind == PERF_GOT_SAMPLE) {
			*sample = &record->sample;
			break;
		}
		note_architecture(machine);
		if (record->kind == PERF_GOT_CODE)
			result = take_code(machine, &record->code);
		else if (record->mapping.reference)
			result = take_image(machine, &record->mapping);
		else
			result = take_module(machine, &record->mapping);
		if (result)
			break;
	}
	return result;
}

static int compare_build_ids(const void *a, const void *b)
{
	return memcmp(&(*(struct module *const *)a)->build_id,
		      &(*(struct module *const *)b)->build_id, sizeof(struct build_id));
}

/* Some versions of perf give one module's ID, or the kernel's, to the modules after it. */
static void drop_shared_build_ids(struct recording *recording)
{
	struct module **modules = recording->modules.items;

	array_sort(&recording->modules, compare_build_ids);
	for (size_t i = 0; i < recording->modules.count; i++) {
		if (build_id_matches(&modules[i]->build_id, &recording->image.build_id))
			modules[i]->build_id_was_shared = true;
		if (i && build_id_matches(&modules[i]->build_id, &modules[i - 1]->build_id) &&
		    !streq(modules[i]->name, modules[i - 1]->name))
			modules[i]->build_id_was_shared = modules[i - 1]->build_id_was_shared =
				true;
	}
	array_for_each(module, &recording->modules)
		if ((*module)->build_id_was_shared)
			(*module)->build_id = (struct build_id){};
}

static int start_reading(struct machine *machine, struct error *error)
{
	struct recording *recording = machine->recording;
	int result = perf_open(&machine->settings->perf, machine->log, &recording->reader, error);

	result = result ?: advance(machine, &recording->first_sample, error);
	return MIN(result, 0);
}

int recording_open(struct machine *machine, struct error *error)
{
	struct recording *recording = calloc(1, sizeof(*recording));

	machine->recording = recording;

	int err = recording ? start_reading(machine, error) : -ENOMEM;

	if (err)
		return err;
	note_architecture(machine);
	drop_shared_build_ids(recording);
	machine->hidden = !recording->modules.count && !recording->image.reference_address &&
			  !machine->settings->perf.guest;

	const char *release = perf_header(recording->reader)->release;

	return release && !machine->settings->perf.guest ?
		       intern(machine, release, &machine->release) :
		       0;
}

void recording_free(struct recording *recording)
{
	if (!recording)
		return;
	perf_close(recording->reader);
	free(recording->modules.items);
	free(recording->code.items);
	free(recording->spare.items);
	table_release(&recording->names);
	free(recording);
}

static int start_over(struct machine *machine, struct error *error)
{
	struct recording *recording = machine->recording;

	if (!perf_header(recording->reader)->rereadable)
		return fail(error, ESPIPE,
			    "%s: a pipe's samples must be read before anything is resolved",
			    machine->settings->perf.path);
	while (recording->code.count)
		if (remove_code(machine, recording->code.count - 1))
			return -ENOMEM;

	AUTO(perf_close) struct perf_reader *old = TAKE(recording->reader);

	machine->epoch++;
	recording->use = JUST_OPENED;

	int err = start_reading(machine, error);

	if (!recording->reader) {
		recording->reader = TAKE(old);
		recording->use = READ_FOR_CODE;
	}
	return err;
}

int recording_next_sample(struct machine *machine, const struct kmodmap_sample **ret,
			  struct error *error)
{
	struct recording *recording = machine->recording;

	if (recording->use == STREAMING)
		return advance(machine, ret, error);

	int err = recording->use == READ_FOR_CODE ? start_over(machine, error) : 0;

	if (err)
		return err;
	recording->use = STREAMING;
	*ret = recording->first_sample;
	return *ret != NULL;
}

int recording_rewind(struct machine *machine, struct error *error)
{
	return machine->recording->use == JUST_OPENED ? 0 : start_over(machine, error);
}

int recording_watch_code(struct recording *recording, const struct code_watcher *watcher)
{
	int err = 0;

	recording->watcher = watcher;
	for (size_t i = 0; watcher && !err && i < recording->code.count; i++) {
		const struct claim *claim = &recording->code.items[i]->claim;
		const struct perf_code code = {
			.name = claim->name,
			.start = claim->range.start,
			.length = claim->range.end - claim->range.start,
			.bpf = streq(claim->owner, "bpf"),
		};

		err = watcher->hear(watcher->data, &code);
	}
	return err;
}

int recording_enter_all_code(struct machine *machine, struct error *error)
{
	struct recording *recording = machine->recording;
	const struct kmodmap_sample *ignored;

	if (!recording || recording->use != JUST_OPENED)
		return 0;

	int result = TAKE(recording->first_sample) != NULL;

	recording->use = READ_FOR_CODE;
	while (result > 0)
		result = advance(machine, &ignored, error);
	return result;
}

const struct claim *recording_rival(const struct recording *recording, const struct claim *claim,
				    uint64_t address)
{
	const struct generated_code *code = (const struct generated_code *)claim;

	for (size_t i = 0; recording->use == READ_FOR_CODE && i < recording->code.count; i++) {
		const struct generated_code *other = recording->code.items[i];
		const struct range *range = &other->claim.range;

		if (range->start <= address && address < range->end &&
		    (other->died <= code->born || code->died <= other->born) &&
		    (other->claim.name != claim->name || range->start != claim->range.start))
			return &other->claim;
	}
	return NULL;
}

const struct claim *recording_code_at(const struct recording *recording, uint64_t address)
{
	const struct claim *found = NULL;

	for (size_t i = 0; recording->use == STREAMING && i < recording->code.count; i++) {
		const struct claim *claim = &recording->code.items[i]->claim;

		if (claim->range.start <= address && address < claim->range.end &&
		    (!found || claim->range.start > found->range.start))
			found = claim;
	}
	return found;
}

bool recording_knows_bpf(const struct recording *recording)
{
	return recording->knows_bpf;
}

const struct perf_mapping *recording_image(const struct recording *recording)
{
	return recording->image.reference ? &recording->image : NULL;
}

const module_array *recording_modules(const struct recording *recording)
{
	return &recording->modules;
}

const char *recording_kcore_dir(const struct recording *recording)
{
	return perf_header(recording->reader)->kcore_dir;
}

const struct perf_reader *recording_reader(const struct recording *recording)
{
	return recording->reader;
}
