// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/source-index.h"

#include <setjmp.h>

#include "formats/dwarf/dwarf-image.h"
#include "formats/dwarf/line-table.h"
#include "formats/dwarf/placement.h"
#include "formats/dwarf/scopes.h"

/* Its tables are read when an address first falls into it. */
struct unit {
	Dwarf_Die die;
	Dwarf_Off offset; /* of @die */
	bool is_listed; /* in .debug_aranges */
	bool lines_read;
	bool scopes_read;
	struct line_table lines;
	struct scope_tree scopes;
};

struct source_index {
	const struct object *object;
	const struct object *debug;
	struct log log;
	uint64_t *addresses; /* by section of @object */
	struct dwarf_image *image;
	struct object *shared; /* the file into which dwz moved common parts, or NULL */
	struct dwarf_image *shared_image;

	ARRAY(struct unit) units;
	struct range_map unit_ranges;
	struct arena file_names;
	ARRAY(struct kmodmap_source) answer;
	bool damage_reported;
	bool out_of_memory; /* which leaves libdw in no state to go on */
};

/* libdw exits if memory runs out, unless a handler without arguments jumps elsewhere. */
static _Thread_local jmp_buf *escape;

static __attribute__((noreturn)) void escape_from_libdw(void)
{
	longjmp(*escape, 1);
}

typedef int dwarf_reader(struct source_index *index, struct unit *unit);

static int run_guarded(dwarf_reader *reader, struct source_index *index, struct unit *unit)
{
	jmp_buf landing;

	escape = &landing;
	if (setjmp(landing)) {
		escape = NULL;
		return -ENOMEM;
	}

	int err = reader(index, unit);

	escape = NULL;
	return err;
}

/* Damage costs only the table that it is in. Returns 0 or -ENOMEM. */
static int read_dwarf(dwarf_reader *reader, struct source_index *index, struct unit *unit)
{
	errno = 0;

	int err = run_guarded(reader, index, unit);

	/* The error codes of libdw are private, so errno must tell a lack of memory from damage. */
	if (err == -ENOMEM || (err && errno == ENOMEM)) {
		index->out_of_memory = true;
		return -ENOMEM;
	}
	if (err && !index->damage_reported) {
		log_warning(&index->log, "%s: %s; some source locations will be missing",
			    index->debug->path,
			    err == -ESTALE ? "the file changed while it was read" :
					     "damaged DWARF");
		index->damage_reported = true;
	}
	return 0;
}

static int list_units(struct source_index *index)
{
	Dwarf *dwarf = dwarf_image_handle(index->image);
	Dwarf_CU *header = NULL;
	struct unit unit = {};
	int damage = 0;
	int end;

	while (!(end = dwarf_get_units(dwarf, header, &header, NULL, NULL, &unit.die, NULL))) {
		/* libdw clears the DIE of a unit whose version or type it does not know. */
		if (!unit.die.addr) {
			damage = -EBADMSG;
			continue;
		}
		unit.offset = dwarf_dieoffset(&unit.die);
		if (array_push(&index->units, unit))
			return -ENOMEM;
	}
	return end < 0 ? -EBADMSG : damage;
}

static int add_listed_ranges(struct source_index *index)
{
	Dwarf_Aranges *ranges;
	size_t count;
	int err = 0;

	if (dwarf_getaranges(dwarf_image_handle(index->image), &ranges, &count))
		return 0;

	for (size_t i = 0; !err && i < count; i++) {
		Dwarf_Addr start;
		Dwarf_Word size;
		Dwarf_Off offset;

		dwarf_getarangeinfo(dwarf_onearange(ranges, i), &start, &size, &offset);

		size_t after = array_upper_bound(&index->units, offset, offset);

		if (!after || index->units.items[after - 1].offset != offset)
			continue;
		index->units.items[after - 1].is_listed = true;
		err = range_map_add_range(&index->unit_ranges, start, add_saturating(start, size),
					  (uint32_t)after - 1);
	}
	return err;
}

/* .debug_aranges is often absent or lacks units. Their own DIEs say what code those cover. */
static int read_units(struct source_index *index, struct unit *unused __attribute__((unused)))
{
	int damage = list_units(index);
	int err = damage == -ENOMEM ? damage : add_listed_ranges(index);

	for (uint32_t i = 0; err != -ENOMEM && i < index->units.count; i++) {
		struct unit *unit = &index->units.items[i];

		damage = damage ?: err;
		if (unit->is_listed)
			continue;
		err = dwarf_image_prepare_unit_die(index->image, &unit->die);
		err = err ?: range_map_add(&index->unit_ranges, &unit->die, i);
	}
	if (err == -ENOMEM || range_map_build(&index->unit_ranges))
		return -ENOMEM;
	return damage ?: err;
}

static int read_lines(struct source_index *index, struct unit *unit)
{
	int err = dwarf_image_prepare_lines(index->image, &unit->die);

	err = err   ?:
		      line_table_read(&unit->lines, &unit->die, &index->unit_ranges,
				      (uint32_t)(unit - index->units.items), &index->file_names);
	if (err)
		line_table_release(&unit->lines);
	unit->lines_read = true;
	return err;
}

static int read_scopes(struct source_index *index, struct unit *unit)
{
	int err = scope_tree_read(&unit->scopes, index->image, &unit->die);

	if (err)
		scope_tree_release(&unit->scopes);
	unit->scopes_read = true;
	return err;
}

/* Without the shared file the lines are still right; only names go missing. */
static int attach_shared_file(struct source_index *index, struct debug_search *search)
{
	AUTO(free) uint64_t *addresses = NULL;
	struct error error;
	int err = shared_file_find(search, index->debug, &index->shared);

	if (err || !index->shared)
		return err;

	err = place_sections(index->shared, &addresses, &error);
	err = err ?: dwarf_image_new(index->shared, addresses, &index->shared_image, &error);
	err = err ?: object_shrink(index->shared);
	if (err == -ENOMEM)
		return err;
	if (err) {
		log_warning(&index->log, "%s", error.message);
		return 0;
	}
	dwarf_new_oom_handler(dwarf_image_handle(index->shared_image), escape_from_libdw);
	dwarf_setalt(dwarf_image_handle(index->image), dwarf_image_handle(index->shared_image));
	return 0;
}

int source_index_new(struct debug_search *search, const struct object *object, struct object *debug,
		     struct source_index **ret, struct error *error)
{
	AUTO(source_index_free) struct source_index *index = calloc(1, sizeof(*index));
	AUTO(free) uint64_t *addresses = NULL;

	if (!index)
		return -ENOMEM;
	if (!object_has_dwarf(debug))
		return fail(error, ENODATA, "%s: has no debug data", debug->path);
	if (build_id_conflicts(&object->build_id, &debug->build_id))
		return fail(error, EINVAL, "%s: is of another build than %s", debug->path,
			    object->path);
	*index = (struct source_index){ .object = object, .debug = debug, .log = *search->log };

	int err = place_sections(debug, &addresses, error);

	err = err ?: match_sections(object, debug, addresses, &index->addresses);
	err = err ?: dwarf_image_new(debug, addresses, &index->image, error);
	if (err)
		return err;

	dwarf_new_oom_handler(dwarf_image_handle(index->image), escape_from_libdw);
	err = attach_shared_file(index, search);
	err = err ?: object_shrink(debug);
	err = err ?: read_dwarf(read_units, index, NULL);
	if (err)
		return err;

	*ret = TAKE(index);
	return 0;
}

void source_index_free(struct source_index *index)
{
	if (!index)
		return;
	array_for_each(unit, &index->units) {
		line_table_release(&unit->lines);
		scope_tree_release(&unit->scopes);
	}
	free(index->units.items);
	free(index->answer.items);
	range_map_release(&index->unit_ranges);
	arena_release(&index->file_names);
	dwarf_image_free(index->image);
	dwarf_image_free(index->shared_image);
	object_free(index->shared);
	free(index->addresses);
	free(index);
}

/* Names the function of the location in index->answer, and appends each call that led there. */
static int add_callers(struct source_index *index, struct unit *unit, uint64_t address)
{
	if (!unit->scopes_read && read_dwarf(read_scopes, index, unit))
		return -ENOMEM;

	const struct scope *scope = scope_tree_find(&unit->scopes, address);

	if (!scope)
		return 0;
	index->answer.items[0].function = scope->function;

	for (const struct scope *caller; (caller = scope_tree_caller(&unit->scopes, scope));
	     scope = caller) {
		const char *file = line_table_file(&unit->lines, scope->call_file);
		struct kmodmap_source call = {
			.file = file ?: SOURCE_UNKNOWN_FILE,
			.line = file ? scope->call_line : 0,
			.function = caller->function,
		};

		if (array_push(&index->answer, call))
			return -ENOMEM;
	}
	for (size_t i = 1; i < index->answer.count; i++)
		index->answer.items[i - 1].caller = &index->answer.items[i];
	return 0;
}

int source_lookup(struct source_index *index, uint32_t section, uint64_t offset, bool inlines,
		  const struct kmodmap_source **ret)
{
	*ret = NULL;
	if (index->out_of_memory)
		return -ENOMEM;
	if (section >= index->object->section_count || index->addresses[section] == NO_ADDRESS ||
	    offset >= index->object->sections[section].size)
		return 0;

	uint64_t address = index->addresses[section] + offset;
	const struct range_piece *piece = range_map_find(&index->unit_ranges, address);

	if (!piece)
		return 0;

	struct unit *unit = &index->units.items[piece->owner];

	if (!unit->lines_read && read_dwarf(read_lines, index, unit))
		return -ENOMEM;

	const struct line_row *row = line_table_find(&unit->lines, address);

	if (!row)
		return 0;

	struct kmodmap_source innermost = {
		.file = line_table_file(&unit->lines, row->file),
		.line = row->line,
	};

	index->answer.count = 0;
	if (array_push(&index->answer, innermost) || (inlines && add_callers(index, unit, address)))
		return -ENOMEM;
	*ret = index->answer.items;
	return 0;
}
