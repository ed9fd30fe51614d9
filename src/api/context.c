// SPDX-License-Identifier: LGPL-2.1-or-later
#include "api/context.h"

struct kmodmap *kmodmap_new(void)
{
	struct kmodmap *map = calloc(1, sizeof(*map));

	if (map)
		map->settings.root = "/";
	return map;
}

void kmodmap_free(struct kmodmap *map)
{
	if (!map)
		return;
	context_flush(map);
	resolver_free(map->resolver);
	session_release(&map->session);
	inputs_free(map->session.inputs);
	free(map->sample.frames.items);
	free(map->settings.loads.items);
	free(map->settings.module_files.items);
	free(map->settings.module_dirs.items);
	free(map->settings.debug_dirs.items);
	free(map->settings.traits.items);
	arena_release(&map->strings);
	arena_release(&map->list);
	free(map);
}

void kmodmap_set_log(struct kmodmap *map, void (*log)(void *data, const char *message), void *data)
{
	map->settings.log = (struct log){ .write = log, .data = data };
}

const char *kmodmap_error(const struct kmodmap *map)
{
	return map->error.message;
}

static int set_load(struct kmodmap *map, char *value)
{
	char *at = strrchr(value, '@');
	struct given_load load = { .file = value };

	if (!at || at == value || !parse_hex(at + 1, &load.base))
		return fail(&map->error, EINVAL,
			    "%s: a load is FILE@ADDRESS, as in demo.ko@0xffffffffc0a12000", value);
	*at = '\0';
	return array_push(&map->settings.loads, load);
}

static int set_guest(struct kmodmap *map, const char *value)
{
	uint64_t pid = 0;

	if (*value && (!parse_decimal(value, &pid) || pid > INT32_MAX))
		return fail(&map->error, EINVAL, "%s: a guest is named by the process ID of its VM",
			    value);
	map->settings.perf.guest = true;
	map->settings.perf.guest_pid = *value ? (int32_t)pid : PERF_ANY_GUEST;
	return 0;
}

static int set_input(struct kmodmap *map, enum kmodmap_input input, char *value)
{
	struct settings *settings = &map->settings;

	switch (input) {
	case KMODMAP_INPUT_ROOT:
		settings->root = value;
		return 0;
	case KMODMAP_INPUT_RELEASE:
		if (strchr(value, '/') || value[0] == '.')
			return fail(&map->error, EINVAL, "%s: a release is what uname -r prints",
				    value);
		settings->release = value;
		return 0;
	case KMODMAP_INPUT_PROC_MODULES:
		settings->proc_modules = value;
		return 0;
	case KMODMAP_INPUT_KALLSYMS:
		settings->kallsyms = value;
		return 0;
	case KMODMAP_INPUT_VMLINUX:
		settings->vmlinux = value;
		return 0;
	case KMODMAP_INPUT_PERF:
		settings->perf.path = value;
		return 0;
	case KMODMAP_INPUT_GUEST:
		return set_guest(map, value);
	case KMODMAP_INPUT_DEBUGINFOD:
		settings->debuginfod = true;
		return 0;
	case KMODMAP_INPUT_LOAD:
		return set_load(map, value);
	case KMODMAP_INPUT_MODULE_FILE:
		return array_push(&settings->module_files, value);
	case KMODMAP_INPUT_MODULE_DIR:
		return array_push(&settings->module_dirs, value);
	case KMODMAP_INPUT_DEBUG_DIR:
		return array_push(&settings->debug_dirs, value);
	case KMODMAP_INPUT_TRAIT:
		return array_push(&settings->traits, value);
	case KMODMAP_INPUT_VMCORE:
		settings->vmcore = value;
		return 0;
	case KMODMAP_INPUT_QEMU:
		settings->qemu = value;
		return 0;
	case KMODMAP_INPUT_INFER:
		settings->infer = true;
		return 0;
	}
	return fail(&map->error, EINVAL, "this release of libkmodmap has no input number %u",
		    input);
}

int kmodmap_set(struct kmodmap *map, enum kmodmap_input input, const char *value)
{
	bool may_be_empty = input == KMODMAP_INPUT_GUEST || input == KMODMAP_INPUT_DEBUGINFOD ||
			    input == KMODMAP_INPUT_INFER;

	if (map->session.inputs)
		return fail(&map->error, EBUSY, "inputs must be set before the first question");
	if (!value || (!*value && !may_be_empty))
		return fail(&map->error, EINVAL, "an input was given an empty name");

	char *copy = arena_strdup(&map->strings, value);

	return context_result(map, copy ? set_input(map, input, copy) : -ENOMEM);
}

int context_open_inputs(struct kmodmap *map)
{
	struct session *session = &map->session;
	int err = inputs_new(&map->settings, &session->inputs, &map->error);

	err = err ?: session_reopen(session, &map->error);
	err = err ?: resolver_new(session, &map->resolver);
	if (err) {
		session_release(session);
		inputs_free(TAKE(session->inputs));
	}
	return err;
}

int kmodmap_refresh(struct kmodmap *map)
{
	struct session *session = &map->session;
	bool changed = session->inputs && inputs_refresh(session->inputs);

	return changed ? context_result(map, session_update(session, &map->error) ?: 1) : 0;
}
