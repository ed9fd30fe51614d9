// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/session.h"

#include "boot/image.h"
#include "lookup/infer.h"
#include "lookup/unrecorded.h"

void session_release(struct session *session)
{
	boot_free(TAKE(session->boot));
}

static int add_loads(struct boot *boot, load_array *loads)
{
	int err = boot_add(boot, &(struct source_info){ .loads = *loads });

	loads->count = 0;
	return err;
}

/* What only the frames can show is found before any question is asked. */
static int add_evidence_of_frames(struct boot *boot, struct error *error)
{
	SCOPED(array_release) struct call_chains chains = {};
	SCOPED(array_release) load_array found = {};
	bool infers = boot->settings->infer;
	struct span addresses = infers ? ALL_ADDRESSES : unrecorded_addresses(boot);

	if (!boot->recording || !addresses.until)
		return 0;

	bool is_file = recording_is_file(boot->recording);
	int err = is_file ? call_chains_read(boot, addresses, &chains, error) : 0;

	err = err ?: check_unrecorded_modules(boot, is_file ? &chains : NULL, &found);
	err = err ?: add_loads(boot, &found);
	if (err || !infers)
		return err;
	if (is_file)
		return infer_from_recording(boot, &chains, &found) ?: add_loads(boot, &found);
	log_warning(boot->log, "nothing was inferred, as --infer reads a recording twice; save the "
			       "pipe's output to a file first");
	return 0;
}

/* Ends the life of the answers so far. */
static void note_change(struct session *session)
{
	session->epoch++;
	session->steady = loads_steady_around(&session->boot->loads, session->at);
}

int session_reopen(struct session *session, struct error *error)
{
	AUTO(boot_free) struct boot *boot = NULL;
	int err = boot_new(session->inputs, &session->options, session->boot, &boot, error);

	/* A bad --vmlinux is bad usage, whichever addresses are asked about. */
	if (!err && boot->settings->vmlinux)
		err = boot_open_named_image(boot, error);
	err = err ?: add_evidence_of_frames(boot, error);
	if (err)
		return err;

	if (!session->boot)
		session->at = ANY_TIME;
	boot_free(session->boot);
	session->records_added = boot->recording ? boot->recording->source->info.loads.count : 0;
	session->generation = session->inputs->generation;
	session->boot = TAKE(boot);
	note_change(session);
	return 0;
}

int session_add(struct session *session, const struct source_info *info)
{
	int err = boot_add(session->boot, info);

	note_change(session);
	return err;
}

static int add_records_of_pipe(struct session *session)
{
	const load_array *loads = &session->boot->recording->source->info.loads;
	size_t first = session->records_added;

	if (first == loads->count)
		return 0;
	session->records_added = loads->count;
	return session_add(session, &(struct source_info){ .loads = { loads->items + first,
								      loads->count - first, 0 } });
}

int session_next_sample(struct session *session, const struct kmodmap_sample **ret,
			struct error *error)
{
	struct recording *recording = session->inputs->recording;
	const struct perf_record *record = NULL;
	int result = session->at == ANY_TIME ? recording_rewind(recording, error) : 0;

	result = result ?: recording_next_sample(recording, &record, error);
	if (result < 0)
		return result;
	if (!result)
		record = NULL;

	int err = session_update(session, error) ?: add_records_of_pipe(session);

	if (err)
		return err;

	uint64_t at = record ? record->moment : MIN(session->at, PERF_LAST_MOMENT);
	bool has_changed = session->at == ANY_TIME || !span_has(session->steady, at);

	session->at = at;
	if (has_changed)
		note_change(session);
	*ret = record ? &record->sample : NULL;
	return result;
}

int session_rewind(struct session *session, struct error *error)
{
	int err = recording_rewind(session->inputs->recording, error);

	if (err || session->at == ANY_TIME)
		return err;
	session->at = ANY_TIME;
	note_change(session);
	return 0;
}

int session_drain_pipe(struct session *session, struct error *error)
{
	struct recording *recording = session->inputs->recording;
	const struct perf_record *ignored;
	int result;

	if (!recording || session->at != ANY_TIME || recording->pipe_is_past_start ||
	    recording_is_file(recording))
		return 0;
	while ((result = recording_next_sample(recording, &ignored, error)) > 0)
		continue;
	return result ?: session_update(session, error) ?: add_records_of_pipe(session);
}
