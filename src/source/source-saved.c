// SPDX-License-Identifier: LGPL-2.1-or-later
/* Saved copies of /proc/modules and /proc/kallsyms. */
#include <fcntl.h>
#include <sys/stat.h>

#include "source/proc-files.h"
#include "source/recording.h"

/* A file that the user named may be a pipe, as with <(ssh host cat /proc/modules). */
static int open_named(const char *path, struct error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	return fd < 0 ? fail_errno(error, path) : fd;
}

static bool is_regular(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *list_named(const struct inputs *inputs)
{
	return inputs->settings->proc_modules;
}

static int describe_list(struct source *source, struct error *error)
{
	AUTO(close) int fd = open_named(source->name, error);
	int err = fd < 0 ? fd : source_read_list(source, fd, source->name, error);

	if (!err && !source->info.loads.count)
		log_warning(&source->inputs->log, "%s lists no modules; check how it was saved",
			    source->name);
	return err;
}

static bool list_changed(struct source *source)
{
	return is_regular(source->name) && source_list_differs(source, source->name);
}

const struct source_ops list_source = {
	.named = list_named,
	.describe = describe_list,
	.changed = list_changed,
};

static const char *kallsyms_named_by_user(const struct inputs *inputs)
{
	return inputs->settings->kallsyms;
}

static int describe_kallsyms(struct source *source, struct error *error)
{
	const struct log *log = &source->inputs->log;
	struct kallsyms *table = &source->symbols;

	if (is_regular(source->name) && source_watch(source, source->name))
		return -ENOMEM;

	AUTO(close) int fd = open_named(source->name, error);
	int err = fd < 0 ? fd : kallsyms_read(fd, source->name, log, table, error);

	if (err)
		return err;
	if (!table->symbols.count && !table->hidden)
		log_warning(log, "%s lists no symbols; check how it was saved", source->name);
	source->symbols_read = true;
	return info_add_symbols(&source->info, table);
}

const struct source_ops kallsyms_source = {
	.named = kallsyms_named_by_user,
	.describe = describe_kallsyms,
};

static const char *kcore_named(const struct inputs *inputs)
{
	return inputs->settings->perf.path;
}

/* It is of the recording's own boot, so there is nothing to compare. */
static int describe_kcore(struct source *source, struct error *error)
{
	(void)source;
	(void)error;
	return 0;
}

static int read_kcore_symbols(struct source *source, struct kallsyms *table)
{
	struct inputs *inputs = source->inputs;
	const char *directory = perf_header(inputs->recording->reader)->kcore_dir;

	return directory ? kallsyms_read_inside(directory, "kallsyms", &inputs->log, table) : 0;
}

const struct source_ops kcore_source = {
	.named = kcore_named,
	.describe = describe_kcore,
	.symbols = read_kcore_symbols,
	.defines_boot = true,
};
