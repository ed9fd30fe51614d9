// SPDX-License-Identifier: LGPL-2.1-or-later
#include <bpf/btf.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "formats/memory/module-fields.h"

/* Of one search. Structs with no name can nest, and in damaged BTF without end. */
#define MEMBER_LIMIT 4096

DEFINE_AUTO(struct btf *, btf__free)

struct btf_types {
	struct btf *btf;
	const char *last_name; /* each search by name reads all the types before it */
	int last_id;
};

static struct field field_of(const struct btf *btf, uint32_t id, uint32_t offset)
{
	int64_t size = btf__resolve_size(btf, id);

	return (struct field){ offset, size > 0 ? (uint32_t)size : 0 };
}

static struct field find_member(const struct btf *btf, uint32_t id, const char *wanted, int *budget)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	for (uint32_t i = 0; type && btf_is_composite(type) && i < btf_vlen(type) && --*budget > 0;
	     i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const char *name = btf__name_by_offset(btf, member->name_off);
		uint32_t offset = btf_member_bit_offset(type, i) / 8;

		if (!name || btf_member_bitfield_size(type, i))
			continue;
		if (streq(name, wanted))
			return field_of(btf, member->type, offset);
		if (*name)
			continue;

		struct field inner = find_member(btf, member->type, wanted, budget);

		if (inner.size)
			return (struct field){ offset + inner.offset, inner.size };
	}
	return (struct field){};
}

static struct field find_field(void *data, const char *type, const char *member)
{
	struct btf_types *types = data;
	int budget = MEMBER_LIMIT;

	if (!streq(type, types->last_name))
		types->last_id = btf__find_by_name_kind(types->btf, type, BTF_KIND_STRUCT);
	types->last_name = type;
	if (types->last_id <= 0)
		return (struct field){};
	return member ? find_member(types->btf, (uint32_t)types->last_id, member, &budget) :
			field_of(types->btf, (uint32_t)types->last_id, 0);
}

int module_fields_from_btf(const void *data, size_t size, struct module_fields *fields,
			   struct error *error)
{
	AUTO(btf__free) struct btf *btf = btf__new(data, (uint32_t)size);
	struct btf_types types = { .btf = btf, .last_name = "" };

	if (!btf)
		return errno == ENOMEM ? -ENOMEM : fail(error, ENODATA, "libbpf cannot parse it");
	btf__set_pointer_size(btf, sizeof(uint64_t));
	return module_fields_find(find_field, &types, fields, error);
}
