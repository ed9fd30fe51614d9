/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The modules of one boot, as evidence about its loader. */
#pragma once

#include "layout/search.h"

struct module_set {
	struct loader *loader; /* which learns from them */
	const struct layout_request *requests;
	size_t count;
};

static inline bool takes_part(const struct module_set *modules,
			      const struct layout_request *request)
{
	return !request->object->debug_only &&
	       arch_of(request->object) == modules->loader->constrained_arch;
}

/* Chooses among the choices that all other evidence leaves. Returns 0 or -ENOMEM. */
int constrain_by_sizes(const struct module_set *modules);
