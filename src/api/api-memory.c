// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public calls that ask a kernel's memory what the machine was doing. */
#include <sys/mman.h>

#include "api/context.h"
#include "source/source-memory.h"

/* Memory that another input contradicts is of no use, as that input would name its addresses. */
static int find_memory(struct kmodmap *map, const struct kernel_memory **kernel)
{
	const char *named = map->settings.vmcore ?: map->settings.qemu;

	if (!named)
		return fail(
			&map->error, EINVAL,
			"no memory was named; give a dump with --vmcore, or a guest with --qemu");

	int err = context_open(map);

	if (err)
		return err;
	array_for_each(source, &map->session.boot->sources) {
		*kernel = source_kernel_memory(*source);
		if (*kernel)
			return 0;
	}
	return fail(&map->error, EINVAL, "%s: it is of another boot than the other inputs", named);
}

/* Unlike a pipe, a file lets annotate look ahead. */
static int open_copy(const struct buffer *text, struct error *error)
{
	int fd = memfd_create("kernel log", MFD_CLOEXEC);

	errno = fd < 0 ? errno : ENOSPC; /* the cause of a short write */
	if (fd >= 0 && pwrite(fd, text->data, text->length, 0) == (ssize_t)text->length)
		return fd;

	int err = fail_errno(error, "cannot hold the kernel's log");

	close_at_exit(&fd);
	return err;
}

int kmodmap_open_log(struct kmodmap *map)
{
	SCOPED(buffer_release) struct buffer text = {};
	const struct kernel_memory *kernel = NULL;
	int err = find_memory(map, &kernel);

	err = err ?: kernel_memory_log(kernel, &map->session.inputs->log, &text, &map->error);
	return context_result(map, err ?: open_copy(&text, &map->error));
}

static int list_cpus(const cpu_states *states, struct arena *arena,
		     const struct kmodmap_cpu *const **ret)
{
	const struct kmodmap_cpu **list = arena_alloc(arena, (states->count + 1) * sizeof(void *));
	struct kmodmap_cpu *cpus = arena_alloc(arena, states->count * sizeof(*cpus));

	if (!list || !cpus)
		return -ENOMEM;
	for (size_t i = 0; i < states->count; i++) {
		cpus[i] = (struct kmodmap_cpu){ states->items[i].pc, states->items[i].number };
		list[i] = &cpus[i];
	}
	list[states->count] = NULL;
	*ret = list;
	return 0;
}

int kmodmap_cpus(struct kmodmap *map, const struct kmodmap_cpu *const **cpus)
{
	SCOPED(array_release) cpu_states states = {};
	const struct kernel_memory *kernel = NULL;
	int err = find_memory(map, &kernel);

	arena_release(&map->list);
	err = err ?: kernel_memory_cpus(kernel, &states, &map->error);
	return context_result(map, err ?: list_cpus(&states, &map->list, cpus));
}
