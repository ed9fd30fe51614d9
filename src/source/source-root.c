// SPDX-License-Identifier: LGPL-2.1-or-later
/* The proc and sys of the root, and its manifest if it is a snapshot. */
#include <linux/magic.h>
#include <stdio.h>
#include <sys/vfs.h>

#include "source/proc-files.h"
#include "source/snapshot-format.h"

#define LIST_PATH "proc/modules"
#define SYMBOLS_PATH "proc/kallsyms"
#define RELEASE_PATH "proc/sys/kernel/osrelease"

struct root_state {
	struct snapshot_manifest manifest;
	uint32_t existing; /* a bit for each of top_files */
};

static const char *const top_files[] = { RELEASE_PATH, SYMBOLS_PATH, "sys/module" };

static const char *named(const struct inputs *inputs)
{
	return inputs->settings->root;
}

static uint32_t find_existing(const struct source *source)
{
	struct host_path path;
	uint32_t existing = 0;

	for (size_t i = 0; i < ARRAY_SIZE(top_files); i++)
		if (root_resolve(source->name, &path, "%s", top_files[i]) == 0)
			existing |= UINT32_C(1) << i;
	return existing;
}

static int watch(struct source *source, const char *inside)
{
	struct host_path path;

	return root_resolve(source->name, &path, "%s", inside) ? 0 :
								 source_watch(source, path.text);
}

/* A module that is reloaded at its old base leaves the list as it was, but gets new files here. */
static int watch_module(struct source *source, const char *module, const char *part)
{
	char inside[PATH_MAX];

	snprintf(inside, sizeof(inside), "sys/module/%s/%s", module, part);
	return watch(source, inside);
}

static bool is_live(const char *root)
{
	struct host_path path;
	struct statfs status;

	return !root_resolve(root, &path, "proc") && !statfs(path.text, &status) &&
	       status.f_type == PROC_SUPER_MAGIC;
}

static int read_release(struct source *source)
{
	SCOPED(buffer_release) struct buffer text = {};
	int err = source->is_live ? 0 : watch(source, RELEASE_PATH);

	err = err ?: root_read(source->name, &text, RELEASE_PATH);
	if (!err && !text.length)
		err = root_read(source->name, &text, "proc/version");
	if (err || !text.length)
		return err;

	const char *at = text.data;

	scan_literal(&at, "\xef\xbb\xbf");
	scan_literal(&at, "Linux version");
	at += strspn(at, " \t\r\n");
	if (!is_digit(*at))
		return 0;
	source->info.release = arena_strndup(&source->arena, at, strcspn(at, " \t\r\n"));
	return source->info.release ? 0 : -ENOMEM;
}

/* A bad list is an error only if there is no other input to go by. */
static int read_list(struct source *source, struct error *error)
{
	struct host_path path;

	if (root_resolve(source->name, &path, LIST_PATH))
		return 0;

	AUTO(close) int fd = file_open_regular(path.text, error);
	int err = fd < 0 ? fd : source_read_list(source, fd, path.text, error);

	if (!err || err == -ENOMEM || source->inputs->sources.count == 1)
		return err;
	log_warning(&source->inputs->log, "%s", error->message);
	return 0;
}

static int list_sysfs_modules(struct source *source)
{
	SCOPED(array_release) string_array names = {};
	int err = watch(source, "sys/module");

	err = err ?: sysfs_list_modules(source->name, &source->arena, &names);
	array_for_each(name, &names)
		if (!err)
			err = array_push(&source->info.loads,
					 (struct load){ .name = *name, .origin = ORIGIN_SEEN });
	return err;
}

static int describe(struct source *source, struct error *error)
{
	struct root_state *state = source->state ?: calloc(1, sizeof(*state));
	struct source_info *info = &source->info;

	if (!state)
		return -ENOMEM;
	source->state = state;
	source->is_host = streq(source->name, "/");
	source->is_live = is_live(source->name);
	state->existing = find_existing(source);
	snapshot_manifest_release(&state->manifest);

	int err = snapshot_read_manifest(source->name, &source->arena, &state->manifest, error);

	info->manifest = &state->manifest;
	if (state->manifest.kernel_symbol)
		image_info_set(&info->image, state->manifest.kernel_symbol,
			       state->manifest.kernel_address);
	err = err ?: read_release(source);
	err = err ?: read_list(source, error);
	return err || info->list_origin ? err : list_sysfs_modules(source);
}

static bool changed(struct source *source)
{
	const struct root_state *state = source->state;
	struct host_path path;

	if (find_existing(source) != state->existing)
		return true;
	if (root_resolve(source->name, &path, LIST_PATH))
		return source->info.list_origin;
	return source_list_differs(source, path.text);
}

static int read_symbols(struct source *source, struct kallsyms *table)
{
	int err = source->is_live ? 0 : watch(source, SYMBOLS_PATH);

	return err ?: kallsyms_read_inside(source->name, SYMBOLS_PATH, &source->inputs->log, table);
}

static int read_sections(struct source *source, const char *module, struct arena *arena,
			 sysfs_sections *sections)
{
	int err = watch_module(source, module, "sections");

	return err ?: sysfs_read_sections(source->name, module, arena, sections);
}

static int read_build_id(struct source *source, const char *module, struct build_id *id)
{
	int err = module ? watch_module(source, module, "notes/.note.gnu.build-id") : 0;

	return err ?: sysfs_read_build_id(source->name, module, id);
}

static int read_file(struct source *source, const char *path, struct buffer *contents)
{
	return root_read(source->name, contents, "%s", path);
}

static void release(struct source *source)
{
	struct root_state *state = source->state;

	if (state)
		snapshot_manifest_release(&state->manifest);
	free(state);
}

const struct source_ops root_source = {
	.named = named,
	.describe = describe,
	.changed = changed,
	.symbols = read_symbols,
	.sections = read_sections,
	.build_id = read_build_id,
	.read = read_file,
	.release = release,
};
