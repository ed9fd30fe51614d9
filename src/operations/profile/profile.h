/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Counts the samples of a recording by symbol, section, module, source line or stack. */
#pragma once

#include "lookup/resolver.h"

struct profile;

int profile_new(enum kmodmap_unit unit, unsigned int flags, struct profile **ret,
		struct error *error);
void profile_free(struct profile *profile);

/* @boot is as of the sample's time, and always the same one. */
int profile_add(struct profile *profile, const struct kmodmap_sample *sample,
		const struct session *session, struct error *error);

/* Valid until the next call. Returns 0 or -ENOMEM. */
int profile_tallies(struct profile *profile, const struct kmodmap_tally *const **ret);
