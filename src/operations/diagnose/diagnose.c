// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/diagnose/diagnose.h"

#include "operations/diagnose/caveats.h"
#include "operations/diagnose/count.h"

static int choose_version(const struct boot *boot, const char *stated, struct perf_version *version,
			  struct error *error)
{
	const struct recording *recording = boot->recording;
	const char *recorder = recording ? perf_header(recording->reader)->version : NULL;

	if (stated && !perf_version_parse(stated, version))
		return fail(error, EINVAL, "\"%s\" is not a version of perf; write one like 6.12",
			    stated);
	if (stated || perf_version_parse(recorder, version) ||
	    perf_version_parse(boot->places.release, version))
		return 0;
	return fail(error, EINVAL,
		    "the inputs do not say which perf to model; "
		    "name it, as in --perf-version 6.12");
}

int diagnose(struct session *session, const char *perf_version, struct arena *arena,
	     const struct kmodmap_diagnosis **ret, struct error *error)
{
	SCOPED(study_release) struct study study = { .session = session };
	const struct recording *recording = session->boot->recording;
	int err = choose_version(session->boot, perf_version, &study.version, error);

	if (err)
		return err;
	if (recording)
		err = count_samples(&study, error);
	else
		err = count_functions(&study, error);
	if (err)
		return err;
	caveats_tell(&study);

	struct kmodmap_diagnosis *diagnosis = arena_alloc(arena, sizeof(*diagnosis));
	const char *version = arena_printf(arena, "%u.%u", study.version.major,
					   study.version.minor);

	if (!diagnosis || !version)
		return -ENOMEM;
	diagnosis->perf_version = version;
	*ret = diagnosis;
	err = findings_report(&study.findings, session->boot->settings, arena, diagnosis);
	if (err || !recording || !recording_is_file(recording))
		return err;
	return session_rewind(session, error);
}
