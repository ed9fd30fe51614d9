// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/diagnose/caveats.h"

#include "base/text.h"

static bool has_local_labels(const struct perf_view *view)
{
	for (uint32_t i = 1; view->object && i < view->object->symbol_count; i++) {
		struct object_symbol symbol = object_symbol(view->object, i);

		if (starts_with(symbol.name, ".L") && symbol.section != OBJECT_NO_SECTION &&
		    perf_view_maps(view, symbol.section))
			return true;
	}
	return false;
}

static void tell_local_labels(const struct study *study)
{
	array_for_each(subject, &study->subjects) {
		if (!has_local_labels(&(*subject)->view))
			continue;
		log_warning(study->session->boot->log,
			    "not counted: files like that of %s keep the assembler's .L labels, "
			    "which this perf may print in place of functions; "
			    "`kmodmap report` does not",
			    (*subject)->name);
		return;
	}
}

static void tell_overlap(const struct study *study)
{
	array_for_each(subject, &study->subjects) {
		uint64_t base = (*subject)->base;
		const struct load *below = loads_below(&study->session->boot->loads, base - 1,
						       ANY_TIME);

		if (!base || !(*subject)->view.object || !below ||
		    base - below->start >= below->size)
			continue;
		log_warning(study->session->boot->log,
			    "not counted: the listed size of %s reaches into %s, and this perf "
			    "may lose code where mappings overlap; `kmodmap report` does not",
			    below->name, (*subject)->name);
		break;
	}
}

void caveats_tell(const struct study *study)
{
	if (perf_version_before(study->version, 7, 2))
		tell_local_labels(study);
	if (perf_version_before(study->version, 6, 9))
		tell_overlap(study);
}
