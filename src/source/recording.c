// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/recording.h"

#include "base/limits.h"
#include "files/file-release.h"
#include "formats/elf/machines.h"
#include "formats/text/module-name.h"
#include "source/records.h"

_Static_assert(PERF_LAST_MOMENT + 1 < ANY_TIME, "a span can end after the last sample");

static struct build_id build_id_of(const struct recording *recording,
				   const struct perf_mapping *mapping)
{
	const struct build_id *listed = perf_build_id(recording->reader, mapping->path);

	return mapping->build_id.size || !listed ? mapping->build_id : *listed;
}

/* A guest may be of the host's other word size, but s390 has only one. */
static uint16_t machine_of(const struct recording *recording)
{
	const char *arch = perf_header(recording->reader)->arch;
	bool is_guest = recording->source->inputs->settings->perf.guest;

	return !arch || (is_guest && !starts_with(arch, "s390")) ? 0 : elf_machine_from_uname(arch);
}

static int take_image(struct recording *recording, const struct perf_record *record)
{
	const struct perf_mapping *mapping = &record->mapping;
	struct source *source = recording->source;

	source->info.image = (struct image_info){
		.text_may_be_stext = mapping->reference_guessed,
		.start = mapping->start,
		.length = mapping->length,
		.build_id = build_id_of(recording, mapping),
	};
	image_info_set(&source->info.image, mapping->reference, mapping->reference_address);
	source->info.hidden &= !image_is_located(&source->info.image);

	/* In a pipe from perf inject it comes late, and the other inputs were not held against it.
	 */
	if (source->described && !recording->reference)
		source->inputs->generation++;
	if (!recording->reference)
		recording->reference_moment = record->moment;
	recording->reference = pool_add(&source->inputs->names, mapping->reference);
	return recording->reference ? 0 : -ENOMEM;
}

static bool name_of(const char *path, struct module_name *name)
{
	if (path[0] == '[' && ends_with(path, "]"))
		return module_name_set(name, path + 1, strlen(path) - 2);
	return module_name_from_path(name, path);
}

static int take_module(struct recording *recording, const struct perf_record *record)
{
	const struct perf_mapping *mapping = &record->mapping;
	struct source *source = recording->source;
	struct module_name name;

	if (!mapping->start || !name_of(mapping->path, &name) ||
	    recording->module_count >= LIMIT_MODULES)
		return 0;

	struct record *copy = arena_alloc(&source->arena, sizeof(*copy));
	const char *path = pool_add(&source->inputs->names, mapping->path);
	const struct load load = {
		.name = pool_add(&source->inputs->names, name.text),
		.origin = ORIGIN_RECORDING,
		.start = mapping->start,
		.size = mapping->length,
		.start_may_be_text = machine_of(recording) == EM_S390,
		.build_id = build_id_of(recording, mapping),
		.when.from = record->moment,
		.why_doubted = strstr(mapping->path, MARK_IN_PATH) ?
				       WRITTEN_IN_DOUBT("this mapping") :
				       NULL,
		.record = copy,
	};

	if (!copy || !path || !load.name)
		return -ENOMEM;
	*copy = (struct record){ path, load.start, load.size, load.build_id };
	recording->module_count++;
	return array_push(&source->info.loads, load);
}

static const char *owner_of(const struct perf_code *code)
{
	if (code->bpf)
		return "bpf";
	return starts_with(code->name, "kprobe") ? "__builtin__kprobes" : "__builtin__ftrace";
}

static int take_code(struct source *source, const struct perf_record *record)
{
	const struct perf_code *code = &record->code;
	const struct load load = {
		.name = pool_add(&source->inputs->names, code->name),
		.owner = owner_of(code),
		.kind = LOAD_GENERATED,
		.origin = ORIGIN_RECORDING,
		.start = code->start,
		.size = code->removed || !code->start ? 0 : code->length,
		.when.from = record->moment,
	};

	return load.name ? array_push(&source->info.loads, load) : -ENOMEM;
}

/* Takes in all records up to the next sample. Returns 1 and that sample, or 0 at the end. */
static int read_loads(struct recording *recording, const struct perf_record **ret,
		      struct error *error)
{
	int result;

	while ((result = perf_next(recording->reader, ret, error)) > 0) {
		const struct perf_record *record = *ret;

		if (record->kind == PERF_GOT_SAMPLE)
			return 1;
		if (record->kind == PERF_GOT_CODE)
			result = take_code(recording->source, record);
		else if (record->mapping.reference)
			result = take_image(recording, record);
		else
			result = take_module(recording, record);
		if (result)
			break;
	}
	*ret = NULL;
	return result;
}

static int open_for_samples(struct recording *recording, struct error *error)
{
	struct inputs *inputs = recording->source->inputs;
	struct perf_source file = inputs->settings->perf;

	file.names = &inputs->sample_names;

	int err = perf_reopen(recording->reader, &file, &inputs->log, &recording->samples, error);

	if (!err && inputs->settings->read_ahead)
		recording->ahead = read_ahead_start(recording->samples);
	return err;
}

static void close_samples(struct recording *recording)
{
	read_ahead_stop(TAKE(recording->ahead));
	perf_close(TAKE(recording->samples));
}

static int next_in_file(struct recording *recording, const struct perf_record **ret,
			struct error *error)
{
	if (recording->file_has_ended)
		return 0;

	int result = recording->samples ? 0 : open_for_samples(recording, error);

	if (result)
		return result;
	do
		result = recording->ahead ? read_ahead_next(recording->ahead, ret, error) :
					    perf_next(recording->samples, ret, error);
	while (result > 0 && (*ret)->kind != PERF_GOT_SAMPLE);

	recording->file_has_ended = !result;
	if (!result)
		close_samples(recording);
	return result;
}

int recording_next_sample(struct recording *recording, const struct perf_record **ret,
			  struct error *error)
{
	if (recording_is_file(recording))
		return next_in_file(recording, ret, error);
	if (recording->pipe_is_past_start)
		return read_loads(recording, ret, error);
	recording->pipe_is_past_start = true;
	*ret = recording->first_sample;
	return *ret != NULL;
}

int recording_rewind(struct recording *recording, struct error *error)
{
	close_samples(recording);
	recording->file_has_ended = false;
	if (!recording->pipe_is_past_start)
		return 0;
	return fail(error, ESPIPE, "%s: a pipe's samples must be read before anything is resolved",
		    recording->source->inputs->settings->perf.path);
}

double recording_progress(const struct recording *recording)
{
	if (!recording_is_file(recording))
		return -1;
	if (recording->ahead)
		return read_ahead_progress(recording->ahead);
	return recording->samples ? perf_progress(recording->samples) : recording->file_has_ended;
}

static const char *named(const struct inputs *inputs)
{
	return inputs->settings->perf.name ?: inputs->settings->perf.path;
}

static void release(struct source *source)
{
	struct recording *recording = TAKE(source->inputs->recording);

	if (!recording)
		return;
	close_samples(recording);
	perf_close(recording->reader);
	free(recording);
}

/* Where addresses are hidden, perf lists no BPF programs either, and the image at 0 if at all. */
static bool shows_an_address(const struct recording *recording)
{
	const struct source_info *info = &recording->source->info;

	if (recording->module_count)
		return true;
	if (recording->reference)
		return image_is_located(&info->image);
	return info_has_bases(info);
}

static int complete_info(struct recording *recording)
{
	struct source *source = recording->source;
	struct source_info *info = &source->info;

	/* What perf lists along with the image was there all along, even with --tail-synthesize. */
	array_for_each(load, &info->loads)
		if (load->kind == LOAD_MODULE && load->when.from == recording->reference_moment)
			load->when.from = 0;
	info->elf_machine = machine_of(recording);
	info->list_origin = recording->module_count ? ORIGIN_RECORDING : ORIGIN_NONE;
	if (records_review(&info->loads, &info->image))
		return -ENOMEM;

	/* The header and the paths are the host's. */
	if (source->inputs->settings->perf.guest)
		return 0;
	info->hidden = !shows_an_address(recording);
	info->release = perf_header(recording->reader)->release;
	return info->release ? 0 :
			       records_find_release(&info->loads, &source->arena, &info->release);
}

static int describe(struct source *source, struct error *error)
{
	static const struct span no_callers;
	struct inputs *inputs = source->inputs;
	struct perf_source file = inputs->settings->perf;

	release(source);

	struct recording *recording = calloc(1, sizeof(*recording));

	if (!recording)
		return -ENOMEM;
	inputs->recording = recording;
	recording->source = source;
	file.wanted_callers = &no_callers;
	file.names = &inputs->sample_names;

	int result = perf_open(&file, &inputs->log, &recording->reader, error);

	if (result)
		return result;
	do
		result = read_loads(recording, &recording->first_sample, error);
	while (result > 0 && recording_is_file(recording));
	return result < 0 ? result : complete_info(recording);
}

const struct source_ops recording_source = {
	.named = named,
	.describe = describe,
	.release = release,
	.defines_boot = true,
};
