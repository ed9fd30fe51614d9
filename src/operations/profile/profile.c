// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/profile/profile.h"

#include "base/string-pool.h"
#include "operations/profile/numbering.h"

/* Each name has one pointer, also across reloads. Two functions of one name have two. */
struct place {
	const char *module;
	const char *section;
	const char *symbol;
	const char *source_file;
	uint32_t source_line;
	uint32_t event;
};

/* With KMODMAP_INLINES a frame is a list of places, from the innermost function out. */
struct level {
	uint32_t place;
	uint32_t outer; /* the number of the next level plus 1, or 0 */
};

struct row {
	struct kmodmap_tally tally; /* first, so that a pointer to it leads to the row */
	uint32_t event;
	uint32_t number; /* of its key */
};

/* What every frame adds to. It is kept apart from the rows, so that more of it stays in cache. */
struct counts {
	uint64_t last_sample;
	uint64_t total_samples;
	double total_period;
	uint64_t self_samples;
	double self_period;
};

/* What a stack's key may have beside its places: see count_stack(). */
#define KEY_EXTRAS 4

struct profiled_event {
	const char *name;
	double period;
};

struct profile {
	enum kmodmap_unit unit;
	unsigned int flags;
	uint64_t samples;
	const number_array *uncounted; /* the last sample's places, until the next walk; or NULL */
	double last_period;
	ARRAY(struct profiled_event) events; /* in the order of their first samples */
	struct numbering places;
	/* These must not move, as the keys of stacks point at them. */
	ARRAY(struct row *) place_rows;
	ARRAY(struct counts) place_counts;
	struct row *spare_row; /* for the next new place */
	struct numbering stacks;
	ARRAY(struct row) stack_rows;
	struct numbering levels;
	struct frame_walk walk; /* the place of each frame, or its innermost level */
	ARRAY(const struct kmodmap_source *) chain; /* of the present frame */
	number_array inlined; /* the places of the present sample, if the walk gives levels */
	ARRAY(const void *) stack; /* the present sample's key */
	struct resolver *resolver;
	struct pool source_names; /* an answer's last only until the next answer */
	ARRAY(const struct kmodmap_tally *) list;
	struct arena arena;
};

int profile_new(enum kmodmap_unit unit, unsigned int flags, struct profile **ret,
		struct error *error)
{
	if ((unsigned int)unit > KMODMAP_BY_STACK)
		return fail(error, EINVAL, "this release of libkmodmap has no unit number %u",
			    unit);

	*ret = calloc(1, sizeof(**ret));
	if (!*ret)
		return -ENOMEM;
	(*ret)->unit = unit;
	if (unit == KMODMAP_BY_SECTION || unit == KMODMAP_BY_MODULE)
		flags = 0;
	(*ret)->flags = (flags & (KMODMAP_DEMANGLE | KMODMAP_INLINES)) |
			(unit == KMODMAP_BY_LINE ? KMODMAP_LINES : 0);
	return 0;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	free(profile->events.items);
	numbering_release(&profile->places);
	free(profile->place_rows.items);
	free(profile->place_counts.items);
	numbering_release(&profile->stacks);
	free(profile->stack_rows.items);
	numbering_release(&profile->levels);
	frame_walk_release(&profile->walk);
	free(profile->chain.items);
	free(profile->inlined.items);
	free(profile->stack.items);
	resolver_free(profile->resolver);
	pool_release(&profile->source_names);
	free(profile->list.items);
	arena_release(&profile->arena);
	free(profile);
}

static int find_event(struct profile *profile, const char *name, uint32_t *ret)
{
	for (*ret = 0; *ret < profile->events.count; ++*ret)
		if (profile->events.items[*ret].name == name)
			return 0;
	return array_push(&profile->events, (struct profiled_event){ .name = name });
}

static int number_place(struct profile *profile, const struct place *place, uint32_t *number)
{
	/* Room comes first, so that a failure leaves no key without a row. */
	if (!profile->spare_row)
		profile->spare_row = arena_alloc(&profile->arena, sizeof(struct row));
	if (!profile->spare_row ||
	    !array_reserve(&profile->place_rows, profile->place_rows.count + 1) ||
	    !array_reserve(&profile->place_counts, profile->place_counts.count + 1))
		return -ENOMEM;

	int added = numbering_find(&profile->places, place, sizeof(*place), number);

	if (added <= 0)
		return added;
	*profile->spare_row = (struct row){
		.tally.module = place->module,
		.tally.section = place->section,
		.tally.symbol = place->symbol,
		.tally.source_file = place->source_file,
		.tally.source_line = place->source_line,
		.event = place->event,
		.number = *number,
	};
	profile->place_counts.items[profile->place_counts.count++] = (struct counts){};
	return array_push(&profile->place_rows, TAKE(profile->spare_row));
}

/* @source is one level of the answer's, or NULL. */
static int place_source(struct profile *profile, const struct kmodmap_answer *answer,
			const struct kmodmap_source *source, uint32_t event, uint32_t *number)
{
	struct place place = { .module = answer->module, .event = event };

	if (profile->unit != KMODMAP_BY_SECTION && profile->unit != KMODMAP_BY_MODULE)
		place.symbol = answer->symbol;
	/* Frames with no symbol share one row for each module. */
	if (profile->unit == KMODMAP_BY_SECTION || place.symbol)
		place.section = answer->section;
	if (source && profile->unit == KMODMAP_BY_LINE) {
		place.source_file = source->file;
		place.source_line = source->line;
	}
	if (source && source->caller)
		place.symbol = source->function;
	if (pool_keep(&profile->source_names, &place.source_file) ||
	    (source && source->caller && pool_keep(&profile->source_names, &place.symbol)))
		return -ENOMEM;
	return number_place(profile, &place, number);
}

/* The number of the answer's place, or with KMODMAP_INLINES that of its innermost level. */
static int find_place(struct profile *profile, const struct kmodmap_answer *answer, uint32_t event,
		      uint32_t *number)
{
	const struct kmodmap_source *source = answer->source;

	if (!(profile->flags & KMODMAP_INLINES))
		return place_source(profile, answer, source, event, number);

	profile->chain.count = 0;
	do {
		if (array_push(&profile->chain, source))
			return -ENOMEM;
	} while (source && (source = source->caller));

	for (struct level level = {}; profile->chain.count; level.outer = *number + 1) {
		source = profile->chain.items[--profile->chain.count];
		if (place_source(profile, answer, source, event, &level.place) ||
		    numbering_find(&profile->levels, &level, sizeof(level), number) < 0)
			return -ENOMEM;
	}
	return 0;
}

struct sample_context {
	struct profile *profile;
	uint32_t event;
	struct error *error;
};

static int place_frame(void *data, uint64_t address, bool returning, struct frame_result *result)
{
	const struct sample_context *context = data;
	struct profile *profile = context->profile;
	const struct lookup *lookup;
	int err = resolve_frame(profile->resolver, address, returning, profile->flags, &lookup,
				result, context->error);

	return err ?: find_place(profile, &lookup->answer, context->event, &result->number);
}

/* With inlined functions the walk gives levels, each of which stands for a list of places. */
static const number_array *list_places(struct profile *profile)
{
	if (!(profile->flags & KMODMAP_INLINES))
		return &profile->walk.results;

	profile->inlined.count = 0;
	array_for_each(number, &profile->walk.results) {
		for (struct level level = { .outer = *number + 1 }; level.outer;) {
			memcpy(&level, numbering_key(&profile->levels, level.outer - 1),
			       sizeof(level));
			if (array_push(&profile->inlined, level.place))
				return NULL;
		}
	}
	return &profile->inlined;
}

/* A sample is counted when the next comes, which gives the processor time to fetch its counts. */
static void count_last_sample(struct profile *profile)
{
	const number_array *places = TAKE(profile->uncounted);
	struct counts *all = profile->place_counts.items;
	const uint64_t sample = profile->samples;
	const double period = profile->last_period;

	if (!places || !places->count)
		return;
	all[places->items[0]].self_samples++;
	all[places->items[0]].self_period += period;
	array_for_each(place, places) {
		struct counts *counts = &all[*place];

		if (counts->last_sample == sample)
			continue;
		counts->last_sample = sample;
		counts->total_samples++;
		counts->total_period += period;
	}
}

static int count_stack(struct profile *profile, const struct kmodmap_sample *sample, uint32_t event,
		       const number_array *places)
{
	struct row row = { .tally.comm = sample->comm,
			   .tally.in_guest = sample->in_guest,
			   .event = event };

	if (!array_reserve(&profile->stack_rows, profile->stack_rows.count + 1) ||
	    !array_reserve(&profile->stack, places->count + KEY_EXTRAS))
		return -ENOMEM;

	/* The key is the thread's name, and then the list that the tally has as @frames. */
	const void **key = profile->stack.items;
	size_t length = 0;

	key[length++] = sample->comm;
	array_for_each(place, places)
		key[length++] = &profile->place_rows.items[*place]->tally;
	key[length++] = NULL;

	/* A place is of one event. With none, the key must say more. */
	if (!places->count) {
		key[length++] = sample->event;
		if (sample->in_guest)
			key[length++] = NULL;
	}

	int added = numbering_find(&profile->stacks, key, length * sizeof(*key), &row.number);

	if (added < 0 || (added && array_push(&profile->stack_rows, row)))
		return -ENOMEM;

	struct kmodmap_tally *tally = &profile->stack_rows.items[row.number].tally;

	tally->total_samples = ++tally->self_samples;
	tally->self_period += (double)sample->period;
	tally->total_period = tally->self_period;
	return 0;
}

int profile_add(struct profile *profile, const struct kmodmap_sample *sample,
		const struct session *session, struct error *error)
{
	uint32_t event;

	if ((!profile->resolver && resolver_new(session, &profile->resolver)) ||
	    find_event(profile, sample->event, &event))
		return -ENOMEM;
	prefetch_frames(&profile->walk, sample->frames, sample->frame_count, event);
	count_last_sample(profile);

	int err = walk_frames(&profile->walk, sample->frames, sample->frame_count, session->epoch,
			      event, place_frame,
			      &(struct sample_context){ profile, event, error });

	if (err)
		return err;

	const number_array *places = list_places(profile);

	if (!places)
		return -ENOMEM;
	array_for_each(place, places) {
		__builtin_prefetch(&profile->place_counts.items[*place].last_sample);
		__builtin_prefetch(&profile->place_counts.items[*place].self_period);
	}
	profile->samples++;
	profile->uncounted = places;
	profile->last_period = (double)sample->period;
	profile->events.items[event].period += profile->last_period;
	return profile->unit == KMODMAP_BY_STACK ? count_stack(profile, sample, event, places) : 0;
}

static int compare_names(const char *a, const char *b)
{
	return a == b ? 0 : strcmp(a ?: "", b ?: "");
}

static int compare_tallies(const void *left, const void *right)
{
	const struct kmodmap_tally *a = *(const struct kmodmap_tally *const *)left;
	const struct kmodmap_tally *b = *(const struct kmodmap_tally *const *)right;
	int order = COMPARE(((const struct row *)a)->event, ((const struct row *)b)->event);

	order = order ?: COMPARE(b->self_period, a->self_period);
	order = order ?: COMPARE(b->total_period, a->total_period);
	order = order ?: compare_names(a->module, b->module);
	order = order ?: compare_names(a->section, b->section);
	order = order ?: compare_names(a->symbol, b->symbol);
	order = order ?: compare_names(a->source_file, b->source_file);
	order = order ?: COMPARE(a->source_line, b->source_line);
	return order ?: COMPARE(((const struct row *)a)->number, ((const struct row *)b)->number);
}

static void set_event(const struct profile *profile, struct row *row)
{
	row->tally.event = profile->events.items[row->event].name;
	row->tally.event_period = profile->events.items[row->event].period;
}

static void set_counts(const struct profile *profile, struct row *row)
{
	const struct counts *counts = &profile->place_counts.items[row->number];

	row->tally.self_samples = counts->self_samples;
	row->tally.self_period = counts->self_period;
	row->tally.total_samples = counts->total_samples;
	row->tally.total_period = counts->total_period;
}

int profile_tallies(struct profile *profile, const struct kmodmap_tally *const **ret)
{
	bool by_stack = profile->unit == KMODMAP_BY_STACK;
	size_t count = by_stack ? profile->stack_rows.count : profile->place_rows.count;

	numbering_shrink(&profile->stacks);
	if (!array_reserve(&profile->list, count + 1))
		return -ENOMEM;

	const struct kmodmap_tally **list = profile->list.items;

	count_last_sample(profile);
	array_for_each(row, &profile->place_rows) {
		set_event(profile, *row);
		set_counts(profile, *row);
		if (!by_stack)
			list[(*row)->number] = &(*row)->tally;
	}
	array_for_each(row, &profile->stack_rows) {
		const struct kmodmap_tally *const *key = numbering_key(&profile->stacks,
								       row->number);

		set_event(profile, row);
		row->tally.frames = key + 1;
		list[row->number] = &row->tally;
	}
	list[count] = NULL;
	qsort(list, count, sizeof(void *), compare_tallies);
	*ret = list;
	return 0;
}
