// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/call-chains.h"

#include "boot/image.h"
#include "boot/results.h"
#include "layout/calls/interrupts.h"

#define FIRST_SAMPLES 2048

/* Leaving the image's frames out only saves time, so a length that may be a guess is not used. */
static bool is_in_image(const struct image_info *image, uint64_t address)
{
	return image->length < LARGEST_IMAGE / 4 && address - image->start < image->length;
}

static int add_sample(const struct boot *boot, struct span addresses,
		      const struct kmodmap_sample *sample, uint64_t moment,
		      struct pair_collector *collector)
{
	int err = 0;

	for (uint32_t depth = 1; !err && depth < sample->frame_count; depth++) {
		uint64_t frame = sample->frames[depth];

		if (!span_has(addresses, frame) || is_in_image(&boot->kernel.image, frame))
			continue;

		const struct frame_pair pair = {
			.frame = frame,
			.above = sample->frames[depth - 1] - (depth > 1),
			.seen = { moment, moment },
			.only_first_caller = depth == 1,
		};

		err = pairs_add(collector, &pair);
	}
	return err;
}

static int read_pairs(const struct boot *boot, struct span addresses, uint64_t samples,
		      struct call_chains *chains, struct error *error)
{
	static const struct log silent; /* the first reader reports any damage */
	SCOPED(pairs_release) struct pair_collector collector = {};
	AUTO(perf_close) struct perf_reader *reader = NULL;
	const struct perf_record *record;
	struct perf_source file = boot->settings->perf;
	uint64_t moment = 0;

	/* With a limit, every sample counts towards it. */
	if (addresses.from && samples == UINT64_MAX)
		file.wanted_callers = &addresses;

	int result = perf_reopen(boot->recording->reader, &file, &silent, &reader, error);

	while (!result && samples && (result = perf_next(reader, &record, error)) > 0) {
		result = 0;
		if (record->kind != PERF_GOT_SAMPLE)
			continue;
		moment = MAX(moment, record->moment);
		result = add_sample(boot, addresses, &record->sample, moment, &collector);
		samples--;
	}
	if (result && result != -ENOSPC)
		return result;
	chains->until = result || !samples ? moment + 1 : FOREVER;
	chains->pairs = collector.pairs;
	collector.pairs = (pair_array){};
	pairs_sort(&chains->pairs);
	return 0;
}

int call_chains_read(const struct boot *boot, struct span addresses, struct call_chains *chains,
		     struct error *error)
{
	int err = read_pairs(boot, addresses, UINT64_MAX, chains, error);

	if (!err && chains->until != FOREVER)
		log_warning(
			boot->log,
			"%s has more than the limit of %zu distinct calls; later frames are not "
			"checked against module files",
			boot->recording->source->name, LIMIT_FRAME_PAIRS);
	return err;
}

void pair_set_callee(struct frame_pair *pair, const char *name, bool is_in_image)
{
	pair->above_key = name ? function_key(name) : 0;
	pair->above_is_interrupt = name && is_in_image && is_interrupt_entry(name);
}

/* Only the image's functions are named, as those depend on no module's file. */
static const struct call_chains *read_first_chains(const struct boot *boot)
{
	struct call_chains *chains = result_pool_alloc(&boot->results->pool, sizeof(*chains),
						       array_release);
	struct error cause;

	if (!chains || !recording_is_file(boot->recording))
		return chains;

	int err = read_pairs(boot, ALL_ADDRESSES, FIRST_SAMPLES, chains, &cause);

	if (err == -ENOMEM)
		return NULL;
	if (err)
		log_warning(boot->log, "return addresses cannot be checked: %s", cause.message);
	array_for_each(pair, &chains->pairs) {
		const char *name = NULL;

		if (is_in_image(&boot->kernel.image, pair->above) &&
		    boot_image_function(boot, pair->above, &name))
			return NULL;
		pair_set_callee(pair, name, true);
	}
	return chains;
}

const struct call_chains *boot_first_chains(const struct boot *boot)
{
	if (!boot->results->first_chains)
		boot->results->first_chains = read_first_chains(boot);
	return boot->results->first_chains;
}
