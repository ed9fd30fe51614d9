// SPDX-License-Identifier: LGPL-2.1-or-later
#include "harness.h"

#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_SURVEYED 32

static char root[PATH_MAX];
static int memory_fd;
static FILE *discard;

int LLVMFuzzerInitialize(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter) */
{
	cpu_set_t cpus;

	(void)argc;
	snprintf(root, sizeof(root), "%s.work/root", (*argv)[0]);

	/* On one CPU the library starts no threads, which would make coverage a matter of luck. */
	CPU_ZERO(&cpus);
	CPU_SET((size_t)sched_getcpu(), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);

	unsetenv("HOME");
	unsetenv("PERF_BUILDID_DIR");
	memory_fd = memfd_create("input", 0);
	discard = fopen("/dev/null", "w");
	assert(memory_fd >= 0 && discard);
	return 0;
}

struct fuzz_file fuzz_file(const uint8_t *data, size_t size)
{
	struct fuzz_file file = { .fd = memory_fd };

	if (ftruncate(file.fd, (off_t)size) || pwrite(file.fd, data, size, 0) != (ssize_t)size ||
	    lseek(file.fd, 0, SEEK_SET))
		abort();
	snprintf(file.path, sizeof(file.path), "/proc/self/fd/%d", file.fd);
	return file;
}

struct object *fuzz_object(const uint8_t *data, size_t size)
{
	struct bytes contents = { .data = malloc(size ?: 1), .size = size };
	struct object *object = NULL;
	struct error error;

	assert(contents.data);
	memcpy(contents.data, data, size);
	if (object_parse("input.ko", &contents, &object, &error))
		fuzz_touch(error.message);
	return object;
}

static void take_warning(void *data, const char *message)
{
	(void)data;
	fuzz_touch(message);
}

const struct log fuzz_log = { .write = take_warning };

struct kmodmap *fuzz_context(void)
{
	struct kmodmap *map = kmodmap_new();

	assert(map);
	kmodmap_set_log(map, take_warning, NULL);
	fuzz_set(map, KMODMAP_INPUT_ROOT, root);
	return map;
}

void fuzz_set(struct kmodmap *map, enum kmodmap_input input, const char *value)
{
	if (kmodmap_set(map, input, value))
		abort();
}

void fuzz_touch(const char *text)
{
	volatile size_t length = text ? strlen(text) : 0;

	(void)length;
}

void fuzz_check_source(const struct kmodmap_source *source)
{
	for (; source; source = source->caller) {
		assert(source->file);
		fuzz_touch(source->file);
		fuzz_touch(source->function);
	}
}

void fuzz_check_answer(const struct kmodmap_answer *answer)
{
	fuzz_touch(answer->module);
	fuzz_touch(answer->section);
	fuzz_touch(answer->symbol);
	fuzz_touch(answer->reason);
	fuzz_check_source(answer->source);
	if (answer->status == KMODMAP_STATUS_OK)
		assert(answer->module && answer->symbol && answer->offset <= answer->size);
	else
		assert(answer->reason && answer->reason[0]);
}

void fuzz_resolve(struct kmodmap *map, uint64_t address)
{
	unsigned int flags = KMODMAP_DEMANGLE | (address & 1 ? KMODMAP_RETURN_ADDRESS : 0);
	const struct kmodmap_answer *answer;
	char query[256];

	if (kmodmap_resolve_address(map, address, flags, &answer))
		return;
	fuzz_check_answer(answer);
	if (answer->status != KMODMAP_STATUS_OK)
		return;

	snprintf(query, sizeof(query), "%s+0x%" PRIx64 "/0x%" PRIx64 " [%s]", answer->symbol,
		 answer->offset, answer->size, answer->module);
	if (!kmodmap_resolve(map, query, flags, &answer))
		fuzz_check_answer(answer);
}

static void survey_sections(struct kmodmap *map)
{
	const struct kmodmap_section *const *sections;
	size_t surveyed = 0;

	if (kmodmap_sections(map, NULL, &sections) < 0)
		return;

	for (; *sections; sections++) {
		const struct kmodmap_section *section = *sections;

		fuzz_touch(section->name);
		if (section->state != KMODMAP_STATE_RESIDENT || surveyed++ >= MAX_SURVEYED)
			continue;
		fuzz_resolve(map, section->start);
		fuzz_resolve(map, section->start + section->size - 1);
	}
}

void fuzz_survey(struct kmodmap *map)
{
	const struct kmodmap_diagnosis *diagnosis;
	const struct kmodmap_verdict *verdict;

	survey_sections(map);
	kmodmap_verify(map, &verdict);
	kmodmap_diagnose(map, NULL, &diagnosis);
	kmodmap_export(map, KMODMAP_EXPORT_KALLSYMS, NULL, NULL, discard);
	fuzz_touch(kmodmap_error(map));
}
