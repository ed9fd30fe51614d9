// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/text.h"
#include "lookup/find.h"
#include "lookup/resolver.h"
#include "operations/diagnose/code-maps.h"
#include "operations/diagnose/count.h"

/* Kernels keep their modules close together, so that calls between them stay short. */
#define MODULE_NEIGHBOURHOOD ((uint64_t)128 << 20)

/* One pass over the samples. */
struct sample_walk {
	struct study *study;
	struct resolver *resolver;
	struct code_maps code_maps;
	struct frame_walk frames; /* indexes into @verdicts */
	ARRAY(struct tally *) verdicts; /* NULL where perf gets a frame right */
	bool met_unknown_code;
	struct error *error;
};

static void walk_release(struct sample_walk *walk)
{
	loads_release(&walk->code_maps.mappings);
	frame_walk_release(&walk->frames);
	free(walk->verdicts.items);
	resolver_free(walk->resolver);
}

static int judge_in_module(struct sample_walk *walk, const struct lookup *lookup,
			   struct fault *fault)
{
	const struct kmodmap_answer *answer = &lookup->answer;
	struct subject *subject;
	int err = study_subject(walk->study, lookup->module, &subject, walk->error);

	if (err)
		return err;
	if (!lookup->section) {
		if (answer->status != KMODMAP_STATUS_NO_SYMBOL)
			*fault = subject->fault;
		fault->mendable = answer->status == KMODMAP_STATUS_OK;
		return 0;
	}

	*fault = subject_judge(subject, lookup->module, lookup->section, answer->section_offset,
			       answer->address - subject->mapped_at);

	/* Padding has no name to lose, and a stub can only be given a wrong one. */
	bool is_stub = lookup->module->layout.sections[lookup->section].stub;

	if (!lookup->symbol && !(is_stub && fault->naming == MISNAMED))
		fault->naming = NAMED_RIGHTLY;
	return 0;
}

/* Close together, and with no kernel image between them. */
static bool are_neighbours(const struct boot *boot, uint64_t low, uint64_t high)
{
	uint64_t image = boot->kernel.image.start;

	return high - low < MODULE_NEIGHBOURHOOD && !(image && low <= image && image <= high);
}

/* No input knows the address. Far from all modules, that is a slip of the unwinder. */
static int judge_unknown_code(struct sample_walk *walk, uint64_t address, struct fault *fault)
{
	const struct session *session = walk->study->session;
	const struct boot *boot = session->boot;
	const struct load *below = loads_below(&boot->loads, address, session->at);
	uint64_t above = loads_start_above(&boot->loads, address, session->at);

	if (study_lacks_addresses(walk->study)) {
		*fault = (struct fault){ LEFT_UNKNOWN, .cause = KMODMAP_CAUSE_HIDDEN_ADDRESSES };
		return 0;
	}
	if ((below && are_neighbours(boot, below->start, address)) ||
	    (above != UINT64_MAX && are_neighbours(boot, address, above))) {
		*fault = (struct fault){ LEFT_UNKNOWN, .cause = KMODMAP_CAUSE_LOADED_LATE };
		walk->met_unknown_code = true;
	}
	return 0;
}

/* perf looks a return address up as it is, so the same is done here. */
static int judge(struct sample_walk *walk, uint64_t address, struct fault *fault)
{
	const struct lookup *lookup;
	const struct session *session = walk->study->session;
	struct location found;
	int err = boot_find(session->boot, address, session->at, &found);

	if (err || (found.owner && streq(found.owner, KERNEL_IMAGE_NAME)))
		return err;
	err = resolve_address(walk->resolver, address, 0, &lookup, walk->error);
	if (err)
		return err;

	const struct kmodmap_answer *answer = &lookup->answer;

	if (lookup->module)
		return judge_in_module(walk, lookup, fault);
	if (!answer->module)
		return judge_unknown_code(walk, address, fault);
	*fault = (struct fault){
		.naming = code_maps_judge(&walk->code_maps, address - answer->offset, address,
					  session->at),
		.cause = KMODMAP_CAUSE_GENERATED_CODE,
		.module = answer->module,
		.mendable = true,
	};
	return 0;
}

static int judge_frame(void *data, uint64_t address, bool returning, struct frame_result *result)
{
	struct sample_walk *walk = data;
	struct fault fault = {};
	struct tally *tally;
	int err = judge(walk, address, &fault);

	(void)returning;
	if (!walk->frames.memo.count)
		walk->verdicts.count = 0;
	result->number = (uint32_t)walk->verdicts.count;
	err = err ?: findings_tally(&walk->study->findings, &fault, &tally);
	return err ?: array_push(&walk->verdicts, tally);
}

static int count_all(struct sample_walk *walk)
{
	struct session *session = walk->study->session;
	struct findings *findings = &walk->study->findings;
	const struct kmodmap_sample *sample;
	int result;

	while ((result = session_next_sample(session, &sample, walk->error)) > 0) {
		prefetch_frames(&walk->frames, sample->frames, sample->frame_count, 0);

		int err = code_maps_update(&walk->code_maps,
					   &session->boot->recording->source->info.loads);

		err = err   ?:
			      walk_frames(&walk->frames, sample->frames, sample->frame_count,
					  session->epoch, 0, judge_frame, walk);
		if (err)
			return err;
		findings_next_item(findings);
		for (uint32_t depth = 0; depth < sample->frame_count; depth++) {
			struct tally *tally =
				walk->verdicts.items[walk->frames.results.items[depth]];

			if (tally)
				findings_count(findings, tally, depth == 0);
		}
	}
	return result;
}

static void warn_of_shared_ids(const struct boot *boot)
{
	const char *example = NULL;
	size_t count = 0;

	array_for_each(load, &boot->recording->source->info.loads) {
		if (!load->build_id_was_shared)
			continue;
		if (!example || strcmp(load->name, example) < 0)
			example = load->name;
		count++;
	}
	if (count)
		log_warning(boot->log,
			    "%s gives one build ID to several files, as some versions of perf do; "
			    "it counts as unknown for %s and %zu more, and perf may refuse "
			    "their files",
			    boot->settings->perf.path, example, count - 1);
}

int count_samples(struct study *study, struct error *error)
{
	SCOPED(walk_release) struct sample_walk walk = { study, .error = error };

	if (resolver_new(study->session, &walk.resolver))
		return -ENOMEM;
	warn_of_shared_ids(study->session->boot);

	int err = session_rewind(study->session, error) ?: count_all(&walk);

	if (walk.met_unknown_code)
		log_warning(study->session->boot->log,
			    "some frames lie among the modules, in code that no input knows; "
			    "they count as loaded late, but may be generated code that was not "
			    "announced");
	return err;
}
