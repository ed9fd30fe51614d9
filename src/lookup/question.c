// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/question.h"

#include <inttypes.h>

int answer_with(const struct question *question, enum kmodmap_status status,
		const struct module *module)
{
	*question->lookup = lookup_in_module(module, status, question->error->message);
	return 0;
}

int answer_overshoot(const struct question *question, uint64_t size, const struct module *module)
{
	error_set(question->error,
		  "%s ends after %#" PRIx64 " bytes; check the offset, and that the file is the "
		  "build that was loaded",
		  question->query->symbol, size);
	return answer_with(question, KMODMAP_STATUS_INVALID, module);
}

int answer_other_build(const struct question *question, const struct module *module)
{
	struct facts facts = {};

	facts_add(&facts, FACT_TEXT_DIFFERS, question->error->message);
	return answer_with(question, trust_in_file(&facts).status, module);
}
