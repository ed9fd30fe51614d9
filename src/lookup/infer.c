// SPDX-License-Identifier: LGPL-2.1-or-later
/* Picks the frames that no input places. */
#include "lookup/infer.h"

#include "lookup/find.h"
#include "lookup/inference.h"
#include "lookup/unrecorded.h"

/*
 * Returns 1 if the pair's frame may be in code that the boot does not know. A module that has no
 * file is known all the same: a guess there could only be one that resembles it.
 */
static int is_unplaced(const struct boot *boot, const struct frame_pair *pair, uint64_t at)
{
	struct location found;

	if (boot_find(boot, pair->frame - 1, at, &found))
		return -ENOMEM;

	const struct module *module = found.module;

	if (at == ANY_TIME || !module || module->is_image || !module_has_layout(module))
		return found.kind == IN_NOTHING;
	return !location_is_code(&found) ||
	       (module->load->why_unproven && !span_has(module->load->proven, at));
}

int infer_from_recording(const struct boot *boot, const struct call_chains *chains,
			 load_array *found)
{
	SCOPED(array_release) pair_array unplaced = {};

	array_for_each(pair, &chains->pairs) {
		int result = is_unplaced(boot, pair, pair->seen.first);

		if (result < 0 || (result && array_push(&unplaced, *pair)))
			return -ENOMEM;
	}
	if (!chains->pairs.count)
		log_warning(boot->log,
			    "nothing was inferred, as %s has no callers' frames in modules; "
			    "--infer needs call chains, from perf record -g",
			    boot->recording->source->name);
	return unplaced.count ? inference_run(boot, &unplaced, NULL, found) : 0;
}

/* A text has no clock that could tell one load from the next, so all its frames are of one time. */
static int add_trace_pair(const struct boot *boot, const struct trace_frame *frame,
			  const struct trace_frame *above, struct pair_collector *collector)
{
	struct frame_pair pair = {
		.frame = frame->address,
		.above = above->address ? above->address - !above->first : 0,
	};
	int result = is_unplaced(boot, &pair, ANY_TIME);

	if (result <= 0)
		return result;
	result = pair_find_callee(boot, &pair, above->symbol, ANY_TIME);
	if (result)
		return result;

	/* Callees that the text only names must still differ from each other. */
	pair.above = pair.above ?: pair.above_key % SMALLEST_PAGE;
	result = pairs_add(collector, &pair);
	return result == -ENOSPC ? 0 : result;
}

int infer_from_trace(const struct boot *boot, const struct trace_frame *frames, size_t count,
		     const string_array *linked_in, load_array *found)
{
	SCOPED(pairs_release) struct pair_collector collector = {};
	int err = 0;

	for (size_t i = 1; !err && i < count; i++)
		if (frames[i].address && !frames[i].symbol && !frames[i].first)
			err = add_trace_pair(boot, &frames[i], &frames[i - 1], &collector);
	if (err || !collector.pairs.count)
		return err;
	pairs_sort(&collector.pairs);
	return inference_run(boot, &collector.pairs, linked_in, found);
}
