// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Makes the public calls in seeded random orders, and after each one reads all that the header
 * still promises to be valid. AddressSanitizer sees what is freed, and the copies what is changed.
 */
#include "support/scratch.h"

#include <kmodmap.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/cleanup.h"

#define SEEDS 24
#define STEPS 60
#define FILES "lib/modules/6.1.0-50-amd64/extra/"

struct watched {
	const void *original;
	const void *copy;
	size_t size;
};

/* What ends a promise. */
enum lifetime {
	UNTIL_FREE,
	UNTIL_ANSWER,
	UNTIL_SAMPLE,
	UNTIL_LIST,
	UNTIL_LINE,
	LIFETIME_COUNT
};

struct session {
	struct kmodmap *map;
	struct kmodmap_text *text;
	int text_fd;
	bool has_recording;
	uint32_t random;
	unsigned int snapshots;
	ARRAY(struct watched) watched[LIFETIME_COUNT];
	struct arena copies;
};

static uint32_t draw(struct session *session, uint32_t limit)
{
	session->random = session->random * 1664525 + 1013904223;
	return (session->random >> 8) % limit;
}

static void watch(struct session *session, enum lifetime lifetime, const void *data, size_t size)
{
	if (!data || !size)
		return;

	void *copy = memcpy(arena_alloc(&session->copies, size), data, size);

	assert_int_equal(
		array_push(&session->watched[lifetime], (struct watched){ data, copy, size }), 0);
}

static void watch_string(struct session *session, enum lifetime lifetime, const char *text)
{
	watch(session, lifetime, text, text ? strlen(text) + 1 : 0);
}

static void check_promises(const struct session *session)
{
	for (size_t i = 0; i < LIFETIME_COUNT; i++)
		array_for_each(item, &session->watched[i])
			assert_int_equal(memcmp(item->original, item->copy, item->size), 0);
}

static void resolve(struct session *session)
{
	static const char *const queries[] = {
		"ffffffffc04602d4", "ffffffffc0459044",	     "ffffffffc046e004",
		"ffffffff81963f14", "demo_cold+0x4 [demo]",  "demo_step+0x0",
		"[demo]+0x44",	    "absent+0x0 [demo_lib]", "1000",
	};
	const char *query = queries[draw(session, ARRAY_SIZE(queries))];
	unsigned int flags = draw(session, 2) ? KMODMAP_INLINES | KMODMAP_DEMANGLE : 0;
	const struct kmodmap_answer *answer;

	session->watched[UNTIL_ANSWER].count = 0;
	assert_int_equal(kmodmap_resolve(session->map, query, flags, &answer), 0);
	watch(session, UNTIL_ANSWER, answer, sizeof(*answer));
	watch_string(session, UNTIL_ANSWER, answer->reason);
	for (const struct kmodmap_source *source = answer->source; source;
	     source = source->caller) {
		watch(session, UNTIL_ANSWER, source, sizeof(*source));
		watch_string(session, UNTIL_ANSWER, source->file);
		watch_string(session, UNTIL_ANSWER, source->function);
	}
	watch_string(session, UNTIL_FREE, answer->module);
	watch_string(session, UNTIL_FREE, answer->section);
	watch_string(session, UNTIL_FREE, answer->symbol);
}

static void next_sample(struct session *session)
{
	const struct kmodmap_sample *sample;

	if (!session->has_recording)
		return;
	session->watched[UNTIL_SAMPLE].count = 0;

	int result = kmodmap_next_sample(session->map, &sample);

	assert_in_range(result, 0, 1);
	if (!result)
		return;
	watch(session, UNTIL_SAMPLE, sample, sizeof(*sample));
	watch(session, UNTIL_SAMPLE, sample->frames, sample->frame_count * sizeof(uint64_t));
	watch_string(session, UNTIL_FREE, sample->comm);
	watch_string(session, UNTIL_FREE, sample->event);
}

static void list_sections(struct session *session)
{
	static const char *const named[] = { "demo_lib", FILES "demo.ko", NULL };
	const struct kmodmap_section *const *sections;

	session->watched[UNTIL_LIST].count = 0;
	assert_true(kmodmap_sections(session->map, draw(session, 2) ? named : NULL, &sections) >=
		    0);
	for (; *sections; sections++) {
		watch(session, UNTIL_LIST, *sections, sizeof(**sections));
		watch_string(session, UNTIL_LIST, (*sections)->module);
		watch_string(session, UNTIL_LIST, (*sections)->name);
		watch_string(session, UNTIL_LIST, (*sections)->module_file);
	}
}

static void diagnose(struct session *session)
{
	const struct kmodmap_diagnosis *diagnosis;

	session->watched[UNTIL_LIST].count = 0;
	assert_int_equal(kmodmap_diagnose(session->map, "6.1", &diagnosis), 0);
	for (const struct kmodmap_finding *const *entry = diagnosis->findings; *entry; entry++) {
		watch_string(session, UNTIL_LIST, (*entry)->module);
		watch_string(session, UNTIL_LIST, (*entry)->section);
		watch_string(session, UNTIL_LIST, (*entry)->remedy);
	}
}

static void verify(struct session *session)
{
	const struct kmodmap_verdict *verdict;

	session->watched[UNTIL_LIST].count = 0;
	assert_int_equal(kmodmap_verify(session->map, &verdict), 0);
	watch_string(session, UNTIL_LIST, verdict->release);
	watch_string(session, UNTIL_LIST, verdict->traits);
}

static void close_text(struct session *session)
{
	if (!session->text)
		return;
	kmodmap_text_free(TAKE(session->text));
	close(session->text_fd);
}

/* The text adds a module, and then turns out to be of another boot. */
static void annotate(struct session *session)
{
	static const char text[] = "pc : 0xffffffffc04602d4\n"
				   "more 16384 0 - Live 0xffffffffc0900000\n"
				   "RIP: 0010:demo_spin+0x14/0xd30 [demo]\n"
				   "pc : 0xffffffff81963f14\n"
				   "demo 20480 0 - Live 0xffffffffc0a12000\n"
				   "pc : 0xffffffffc0a120e4\n";
	const char *line;
	size_t length;

	if (!session->text) {
		session->text_fd = open_bytes(text, strlen(text));
		assert_int_equal(
			kmodmap_text_new(session->map, session->text_fd, NULL, &session->text), 0);
	}
	session->watched[UNTIL_LINE].count = 0;

	int result = kmodmap_text_annotate(session->text, KMODMAP_INLINES, &line, &length);

	assert_in_range(result, 0, 1);
	if (result)
		watch(session, UNTIL_LINE, line, length);
	else
		close_text(session);
}

static void write_out(struct session *session)
{
	char name[32];
	FILE *out = fopen("exported", "we");

	snprintf(name, sizeof(name), "saved-%u-%u", session->random, session->snapshots++);
	if (draw(session, 4))
		assert_int_equal(
			kmodmap_export(session->map, KMODMAP_EXPORT_KALLSYMS, NULL, NULL, out), 0);
	else
		assert_int_equal(kmodmap_snapshot(session->map, name), 0);
	fclose(out);
}

static void refresh(struct session *session)
{
	static const char *const lists[] = {
		"demo 20480 0 - Live 0xffffffffc0460000\n"
		"demo_lib 16384 1 demo, Live 0xffffffffc0459000\n",
		"demo_late 16384 0 - Live 0xffffffffc046e000\n"
		"demo 20480 0 - Live 0xffffffffc0460000\n",
	};

	put_text("proc/modules", lists[draw(session, ARRAY_SIZE(lists))]);
	assert_in_range(kmodmap_refresh(session->map), 0, 1);
}

static void run_session(uint32_t seed)
{
	static void (*const calls[])(struct session *) = {
		resolve,  resolve,  next_sample, next_sample, list_sections, diagnose,
		annotate, annotate, verify,	 write_out,   refresh,	     refresh,
	};
	struct session session = { .map = kmodmap_new(),
				   .has_recording = seed % 2,
				   .random = seed };

	assert_int_equal(kmodmap_set(session.map, KMODMAP_INPUT_ROOT, "."), 0);
	if (session.has_recording)
		assert_int_equal(kmodmap_set(session.map, KMODMAP_INPUT_PERF,
					     seed % 4 == 1 ? "perf/bpf.data" : "perf/late.data"),
				 0);
	if (seed % 3 == 0)
		kmodmap_read_ahead(session.map);
	for (int step = 0; step < STEPS; step++) {
		calls[draw(&session, ARRAY_SIZE(calls))](&session);
		check_promises(&session);
	}
	close_text(&session);
	kmodmap_free(session.map);
	for (size_t i = 0; i < LIFETIME_COUNT; i++)
		free(session.watched[i].items);
	arena_release(&session.copies);
}

TEST(every_promise_holds_in_any_order_of_calls)
{
	static const char *const parts[] = {
		"proc/modules",
		"proc/kallsyms",
		"proc/sys/kernel/osrelease",
		"perf/bpf.data",
		"perf/late.data",
		FILES "demo.ko",
		FILES "demo-lib.ko",
		"usr/lib/debug/" FILES "demo.ko",
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		copy_from_root("x86_64-6.1", parts[i]);
	for (uint32_t seed = 0; seed < SEEDS; seed++)
		run_session(seed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(every_promise_holds_in_any_order_of_calls),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
