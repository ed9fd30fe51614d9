// SPDX-License-Identifier: LGPL-2.1-or-later
/* The recording is read twice: for the modules that its frames fall in, and then to copy it. */
#include "operations/mend/mend.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/text.h"
#include "boot/image.h"
#include "formats/perf/perf-file.h"
#include "formats/perf/sink.h"
#include "operations/export/export-job.h"
#include "operations/mend/mappings.h"
#include "operations/writing/staging.h"

#define KALLSYMS_PATH "kcore_dir/kallsyms"
#define SAVED_PIPE "pipe"

struct mending {
	const struct mend_request *request;
	struct staging staging;
	struct folder folder;
	struct mappings mappings;
	const char *kallsyms; /* its path, if it was written */
};

static void mending_release(struct mending *mending)
{
	mappings_release(&mending->mappings);
	folder_release(&mending->folder);
	staging_release(&mending->staging);
}

static int begin(struct mending *mending, const struct mend_request *request, struct error *error)
{
	const struct staging *staging = &mending->staging;

	mending->request = request;
	mending->folder.unfinished = request->unfinished;
	mending->mappings.folder = &mending->folder;
	mending->mappings.arena = request->arena;

	int err = staging_begin(&mending->staging, request->directory, &mending->folder, error);

	if (err)
		return err;

	/* The scratch folder lies in the target, or else beside it. */
	AUTO(free) char *scratch = realpath(staging->scratch.data, NULL);

	if (!scratch)
		return fail_errno(error, request->directory);
	*strrchr(scratch, '/') = '\0';
	if (staging->target_exists)
		mending->mappings.absolute_path = arena_strdup(request->arena, scratch);
	else
		mending->mappings.absolute_path = arena_printf(request->arena, "%s/%s", scratch,
							       path_basename(staging->target.data));
	return mending->mappings.absolute_path ? 0 : -ENOMEM;
}

static bool has_frames_in_image(const struct mappings *mappings)
{
	array_for_each(mapping, &mappings->all)
		if (!mapping->row.module || streq(mapping->row.module, KERNEL_IMAGE_NAME))
			return true;
	return false;
}

static void warn_not_to_move(const struct mending *mending, const struct boot *boot)
{
	if (mending->mappings.names.lines.length)
		log_warning(
			boot->log,
			"perf names the modules only while %s stays where it is; after a move, "
			"add each of its modules/*/*.ko with 'perf buildid-cache -a'%s",
			mending->folder.path,
			boot->settings->perf.guest ?
				"" :
				", or mend with the kernel's symbols from --kallsyms or --vmlinux");
}

/*
 * perf looks in kcore_dir for the host's symbols only, and then nowhere else. So a file that lacks
 * the image's symbols would keep perf from finding those by itself.
 */
static int write_kallsyms(struct mending *mending, const struct boot *boot, struct error *error)
{
	SCOPED(buffer_release) struct buffer text = {};
	const struct buffer *modules = &mending->mappings.names.lines;
	bool is_guest = boot->settings->perf.guest;
	int known = is_guest ? 0 : export_image_symbols(boot, &text);

	if (known < 0 || modules->failed)
		return known < 0 ? known : -ENOMEM;
	if (!known && (is_guest || !modules->length || has_frames_in_image(&mending->mappings))) {
		warn_not_to_move(mending, boot);
		return 0;
	}

	if (modules->length)
		buffer_add(&text, modules->data, modules->length);
	mending->kallsyms = arena_printf(mending->request->arena, "%s/" KALLSYMS_PATH,
					 mending->mappings.absolute_path);
	if (!mending->kallsyms)
		return -ENOMEM;
	return folder_put_text(&mending->folder, KALLSYMS_PATH, &text, error);
}

/* False if it is not known. With no reference symbol, perf takes the symbols where they are. */
static bool find_image(const struct mending *mending, const struct boot *boot,
		       const struct symbol_list *list, struct perf_mapping *image)
{
	const struct image_info *kernel = &boot->kernel.image;

	*image = (struct perf_mapping){
		.path = "[kernel.kallsyms]",
		.start = kernel->start,
		.length = kernel->length,
		.build_id = kernel->build_id,
	};
	if (kernel->start && !kernel->text_may_be_stext) {
		image->path = kernel->text ? "[kernel.kallsyms]_text" : "[kernel.kallsyms]_stext";
		image->reference_address = kernel->text ?: kernel->stext;
	} else if (!kernel->start && mending->kallsyms && list) {
		image->start = symbol_list_start(list);
		image->length = symbol_list_end(list) - image->start;
	}
	return image->start && !boot->settings->perf.guest;
}

/* perf cannot hold two mappings that overlap. As in a look-up, the higher one wins. */
static void end_at_higher_ones(struct remap *remap, const remap_array *all)
{
	array_for_each(other, all)
		if (other->path && other->start > remap->start && other->from < remap->until &&
		    remap->from < other->until)
			remap->length = MIN(remap->length, other->start - remap->start);
}

static int create_file(void *folder, const char *name, struct error *error)
{
	return folder_create(folder, name, error);
}

static int copy_recording(struct mending *mending, const struct boot *boot, struct error *error)
{
	SCOPED(array_release) remap_array remaps = {};
	struct kernel_symbols symbols;
	struct perf_mapping image;

	if (boot_symbols(boot, &symbols))
		return -ENOMEM;

	const struct perf_rewrite rewrite = {
		.source = &boot->settings->perf,
		.remaps = &remaps,
		.image = find_image(mending, boot, symbols.of_image, &image) ? &image : NULL,
		.has_kallsyms = mending->kallsyms,
		.create = create_file,
		.data = &mending->folder,
		.destination = mending->folder.path,
	};

	array_for_each(mapping, &mending->mappings.all)
		if (mapping->remap.length && array_push(&remaps, mapping->remap))
			return -ENOMEM;
	array_for_each(remap, &remaps)
		end_at_higher_ones(remap, &remaps);
	return perf_rewrite(&rewrite, error);
}

/* Completes the row of code that is no module. */
static void explain(const struct mending *mending, const struct settings *settings,
		    struct kmodmap_mended *row)
{
	if (!row->module && !settings->infer)
		row->reason =
			"no input has code there; --infer may find a module that was loaded late";
	else if (row->module && !streq(row->module, KERNEL_IMAGE_NAME))
		row->reason = "generated code, which perf may misname; kmodmap report names it";
	else if (row->module && settings->perf.guest)
		row->reason = "perf kvm takes a guest's symbols only from --guestkallsyms";
	else if (row->module)
		row->file = mending->kallsyms;
}

static int compare_rows(const void *left, const void *right)
{
	const struct kmodmap_mended *a = left;
	const struct kmodmap_mended *b = right;
	int order = COMPARE(b->samples, a->samples);

	order = order ?: strcmp(a->module ?: "", b->module ?: "");
	return order ?: strcmp(a->file ?: "", b->file ?: "");
}

static int list_rows(const struct mending *mending, const struct settings *settings)
{
	struct arena *arena = mending->request->arena;
	size_t count = mending->mappings.all.count;
	struct kmodmap_mended *rows = arena_alloc(arena, count * sizeof(*rows));
	const struct kmodmap_mended **list = arena_alloc(arena, (count + 1) * sizeof(void *));

	if (!rows || !list)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		list[i] = &rows[i];
		rows[i] = mending->mappings.all.items[i].row;
		if (!mending->mappings.all.items[i].remap.length)
			explain(mending, settings, &rows[i]);
	}
	qsort(rows, count, sizeof(*rows), compare_rows);
	*mending->request->result = list;
	return 0;
}

/* With a kcore, perf would put its own mappings in place of all the modules'. */
static void warn_of_kcore(const struct boot *boot, struct arena *arena)
{
	const char *folder = perf_header(boot->recording->reader)->kcore_dir;
	const char *kcore = folder ? arena_printf(arena, "%s/kcore", folder) : NULL;

	if (kcore && access(kcore, F_OK) == 0)
		log_warning(boot->log,
			    "%s is not copied; use the original recording to disassemble the "
			    "kernel image or to decode a hardware trace",
			    kcore);
}

static int fill(struct mending *mending, struct session *session, struct error *error)
{
	const struct boot *boot = session->boot;
	int err = mappings_read_samples(&mending->mappings, session, error);

	err = err ?: write_kallsyms(mending, boot, error);
	err = err ?: copy_recording(mending, boot, error);
	err = err ?: list_rows(mending, boot->settings);
	if (!err)
		warn_of_kcore(boot, mending->request->arena);
	return err;
}

int mend_file(struct session *session, const struct mend_request *request, struct error *error)
{
	SCOPED(mending_release) struct mending mending = { .folder.fd = -1 };
	int err = begin(&mending, request, error);

	err = err ?: fill(&mending, session, error);
	err = err ?: session_rewind(session, error);
	return err ?: staging_commit(&mending.staging, &mending.folder, error);
}

bool is_pipe(const char *path)
{
	struct stat status;

	return streq(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

static bool starts_as_recording(const struct window *window)
{
	return window_length(window) >= MAGIC_SIZE &&
	       (!memcmp(window->data, MAGIC_LITTLE_ENDIAN, MAGIC_SIZE) ||
		!memcmp(window->data, MAGIC_BIG_ENDIAN, MAGIC_SIZE));
}

/* Of anything but a recording, it saves only enough for the reader to say what it is. */
static int save_pipe(struct perf_file *pipe, const struct folder *folder, struct error *error)
{
	int fd = folder_create(folder, SAVED_PIPE, error);

	if (fd < 0)
		return fd;

	SCOPED(sink_release) struct sink sink = sink_over(fd, false);
	struct window *window = &pipe->window;
	int err = perf_file_fill(pipe, PIPE_HEADER_SIZE, error);
	bool wants_all = starts_as_recording(window);

	while (!err && window_length(window) && !sink.failure) {
		sink_bytes(&sink, window->data + window->start, window_length(window));
		window->start = window->end;
		err = wants_all ? perf_file_fill(pipe, 1, error) : 0;
	}
	if (!err && sink_close(&sink))
		return fail(error, sink.failure, "%s: %s", folder->path, strerror(sink.failure));
	return err;
}

int mend_pipe(const struct settings *settings, const struct mend_request *request,
	      struct error *error)
{
	const char *path = settings->perf.path;
	struct settings of_copy = *settings;
	SCOPED(perf_file_close) struct perf_file pipe = { .fd = -1 };
	AUTO(inputs_free) struct inputs *inputs = NULL;
	SCOPED(session_release) struct session session = {};
	SCOPED(mending_release) struct mending mending = { .folder.fd = -1 };
	int err = begin(&mending, request, error);

	err = err ?: perf_file_open(&pipe, path, streq(path, "-") ? "standard input" : path, error);
	err = err ?: save_pipe(&pipe, &mending.folder, error);
	if (err)
		return err;

	of_copy.perf.name = pipe.name;
	of_copy.perf.path = arena_printf(request->arena, "%s/" SAVED_PIPE, mending.folder.location);
	err = of_copy.perf.path ? inputs_new(&of_copy, &inputs, error) : -ENOMEM;
	session.inputs = inputs;
	err = err ?: session_update(&session, error);
	err = err ?: fill(&mending, &session, error);
	if (!err && unlinkat(mending.folder.fd, SAVED_PIPE, 0) < 0)
		err = fail_errno(error, request->directory);
	return err ?: staging_commit(&mending.staging, &mending.folder, error);
}
