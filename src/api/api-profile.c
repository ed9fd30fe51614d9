// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public calls that count samples. */
#include "api/context.h"
#include "operations/profile/profile.h"

struct kmodmap_profile {
	struct kmodmap *map;
	struct profile *counts;
};

int kmodmap_profile_new(struct kmodmap *map, enum kmodmap_unit unit, unsigned int flags,
			struct kmodmap_profile **profile)
{
	struct kmodmap_profile *made = calloc(1, sizeof(*made));
	int err = made ? profile_new(unit, flags, &made->counts, &map->error) : -ENOMEM;

	if (err)
		kmodmap_profile_free(TAKE(made));
	else
		made->map = map;
	*profile = made;
	return context_result(map, err);
}

void kmodmap_profile_free(struct kmodmap_profile *profile)
{
	if (profile)
		profile_free(profile->counts);
	free(profile);
}

int kmodmap_profile_add(struct kmodmap_profile *profile, const struct kmodmap_sample *sample)
{
	struct kmodmap *map = profile->map;
	int err = context_open_for_samples(map);

	if (!err)
		err = profile_add(profile->counts, sample, &map->session, &map->error);
	return context_result(map, err);
}

int kmodmap_profile_tallies(struct kmodmap_profile *profile,
			    const struct kmodmap_tally *const **tallies)
{
	return context_result(profile->map, profile_tallies(profile->counts, tallies));
}
