/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whole answers: a result with its source lines, its readable name and its warnings. */
#pragma once

#include "base/frame-walk.h"
#include "lookup/lookup.h"
#include "lookup/session.h"

struct resolver;

/* @session must outlive the resolver. */
int resolver_new(const struct session *session, struct resolver **ret);
void resolver_free(struct resolver *resolver);
DEFINE_AUTO(struct resolver *, resolver_free)

/* @flags are those of kmodmap.h. The result is valid until the next call. */
int resolve_address(struct resolver *resolver, uint64_t address, unsigned int flags,
		    const struct lookup **ret, struct error *error);
int resolve_query(struct resolver *resolver, const struct query *query, unsigned int flags,
		  const struct lookup **ret, struct error *error);
int resolve_text(struct resolver *resolver, const char *text, unsigned int flags,
		 const struct lookup **ret, struct error *error);

/* For walk_frames(): like resolve_address() for a sample's frame, and fills in the interrupt. */
int resolve_frame(struct resolver *resolver, uint64_t address, bool is_return_address,
		  unsigned int flags, const struct lookup **ret, struct frame_result *result,
		  struct error *error);
