// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * kallsyms gives no sizes, so a missing line hands its bytes to the symbol before. People cut the
 * file down with grep and head, and the kernel itself goes on listing init code that it has freed.
 */
#include "boot/symbol-list.h"

#include "base/cleanup.h"

#define GIVE_IT_WHOLE "; a nearer symbol may be missing, so give the whole file"

/* Every kernel has these, though LTO may inline one. No grep for a few words keeps them all. */
static const char basic_functions[][20] = {
	"__put_task_struct",
	"__request_region",
	"__wake_up",
	"do_exit",
	"fput",
	"kfree",
	"panic",
	"schedule",
	"vsnprintf",
	"wake_up_process",
};

struct counts {
	size_t local_code; /* of the image and of modules */
	size_t image_local;
	size_t image_global;
	size_t image_weak;
	uint32_t basic_functions; /* a bit for each */
	uint32_t first_image_line;
	const char *last_owner; /* of the file's last line */
	bool is_sorted; /* modules' lines rise with their addresses, as they never do in /proc */
	bool is_reversed;
};

void symbol_list_release(struct symbol_list *list)
{
	array_for_each(owner, &list->owners) {
		free((*owner)->lines.items);
		free(*owner);
	}
	free(list->owners.items);
	table_release(&list->owners_by_name);
}

static struct symbol_owner *get_owner(struct symbol_list *list, const char *name)
{
	struct symbol_owner *owner = table_get(&list->owners_by_name, name);

	if (owner)
		return owner;
	if (!array_reserve(&list->owners, list->owners.count + 1))
		return NULL;
	owner = calloc(1, sizeof(*owner));
	if (!owner)
		return NULL;
	*owner = (struct symbol_owner){ .name = name, .freed_from = UINT32_MAX };
	list->owners.items[list->owners.count++] = owner;
	return table_put(&list->owners_by_name, name, owner) ? NULL : owner;
}

static void read_mark(const struct kallsym *symbol, const char **why_partial,
		      const char **why_assumed)
{
	if (!kallsym_is_absolute(symbol))
		return;
	if (streq(symbol->name, MARK_PARTIAL))
		*why_partial = "kmodmap wrote these symbols from inputs that may have lacked some";
	else if (streq(symbol->name, MARK_ASSUMED))
		*why_assumed = WRITTEN_IN_DOUBT("these symbols");
}

static void note_bound(struct symbol_list *list, const struct kallsym *symbol)
{
	static const char *const names[] = { "_text", "_stext", "_etext", "_edata", "_end" };
	uint64_t *const addresses[] = { &list->text, &list->stext, &list->ends[0], &list->ends[1],
					&list->ends[2] };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!streq(symbol->name, names[i]))
			continue;
		list->has_two_boots |= *addresses[i] && *addresses[i] != symbol->address;
		*addresses[i] = symbol->address;
	}
}

static void count_image_line(struct symbol_list *list, struct counts *counts,
			     const struct kallsym *symbol)
{
	/* ppc64's first ABI puts a dot before a function's name. */
	const char *name = symbol->name + (symbol->name[0] == '.');

	counts->first_image_line = MIN(counts->first_image_line, symbol->order);
	if (symbol->name[0] == '_' && symbol->name[1] != '_')
		note_bound(list, symbol);
	if (!kallsym_is_code(symbol)) {
		read_mark(symbol, &list->why_partial, &list->why_assumed);
		return;
	}
	list->has_code = true;
	counts->image_local += symbol->type == 't';
	counts->image_global += symbol->type == 'T';
	counts->image_weak += (symbol->type | 0x20) == 'w';
	for (uint32_t i = 0; i < ARRAY_SIZE(basic_functions); i++)
		if (name[0] == basic_functions[i][0] && name[1] == basic_functions[i][1] &&
		    streq(name, basic_functions[i]))
			counts->basic_functions |= UINT32_C(1) << i;
}

static int count_lines(struct symbol_list *list, struct counts *counts)
{
	const struct kallsym *previous = NULL;
	struct symbol_owner *owner = NULL;

	array_for_each(symbol, &list->table->symbols) {
		counts->local_code += symbol->type == 't';
		if (!symbol->owner) {
			count_image_line(list, counts, symbol);
			continue;
		}
		if (!owner || owner->name != symbol->owner)
			owner = get_owner(list, symbol->owner);
		if (!owner || array_push(&owner->lines, symbol))
			return -ENOMEM;
		read_mark(symbol, &owner->why_partial, &owner->why_assumed);
		if (previous && previous->address != symbol->address) {
			counts->is_sorted &= previous->order < symbol->order;
			counts->is_reversed &= previous->order > symbol->order;
		}
		previous = symbol;
		if (symbol->order + 1 == list->table->symbols.count)
			counts->last_owner = symbol->owner;
	}
	return 0;
}

/* These show that any line may be missing, a module's too. */
static const char *why_all_partial(const struct symbol_list *list, const struct counts *counts)
{
	if (list->table->is_damaged)
		return "a damaged line may have held a nearer symbol; save the list again";
	return counts->local_code ? NULL : "kallsyms has no local functions" GIVE_IT_WHOLE;
}

static const char *why_image_partial(const struct symbol_list *list, const struct counts *counts)
{
	if (!list->stext || !list->ends[0])
		return "kallsyms lacks _stext or _etext" GIVE_IT_WHOLE;
	if (!counts->image_local || !counts->image_global || !counts->image_weak)
		return "kallsyms lacks the kernel's local, global or weak functions" GIVE_IT_WHOLE;
	if ((size_t)__builtin_popcount(counts->basic_functions) + 1 < ARRAY_SIZE(basic_functions))
		return "kallsyms lacks functions that every kernel has" GIVE_IT_WHOLE;
	return NULL;
}

static int compare_order(const void *a, const void *b)
{
	return COMPARE((*(const struct kallsym *const *)a)->order,
		       (*(const struct kallsym *const *)b)->order);
}

static bool is_one_run(const kallsym_array *lines)
{
	uint32_t first = UINT32_MAX;
	uint32_t last = 0;

	array_for_each(line, lines) {
		first = MIN(first, (*line)->order);
		last = MAX(last, (*line)->order);
	}
	return last - first + 1 == lines->count;
}

/* After all modules, ftrace lists the init functions of some once more. */
static int find_freed_code(struct symbol_owner *owner, const struct counts *counts)
{
	SCOPED(array_release) kallsym_array lines = {};
	size_t runs = 0;
	size_t runs_with_code = 0;
	size_t last_run = 0;
	size_t code_in_run = 0;

	if (is_one_run(&owner->lines))
		return 0;
	array_for_each(line, &owner->lines)
		if (array_push(&lines, *line))
			return -ENOMEM;
	array_sort(&lines, compare_order);

	for (size_t i = 0; i < lines.count; i++) {
		if (!i || lines.items[i]->order != lines.items[i - 1]->order + 1) {
			runs++;
			last_run = i;
			code_in_run = 0;
		}
		if (kallsym_is_code(lines.items[i]) && !code_in_run++)
			runs_with_code++;
	}

	bool in_kernel_order = lines.count && !counts->is_sorted && !counts->is_reversed &&
			       (counts->first_image_line == UINT32_MAX ||
				counts->first_image_line < lines.items[0]->order);

	if (in_kernel_order && runs == 2 && code_in_run == lines.count - last_run)
		owner->freed_from = lines.items[last_run]->order;
	else
		owner->is_scattered = runs_with_code > 1;
	return 0;
}

static void drop_dead_lines(struct symbol_owner *owner)
{
	size_t kept = 0;

	array_for_each(line, &owner->lines)
		if (!kallsym_is_absolute(*line) && (*line)->order < owner->freed_from)
			owner->lines.items[kept++] = *line;
	owner->lines.count = kept;
}

/* Each module has one struct module, so one at two addresses was saved from two boots. */
static size_t count_own_structs(const struct symbol_owner *owner)
{
	uint64_t last = 0;
	size_t count = 0;

	array_for_each(line, &owner->lines) {
		if (kallsym_is_code(*line) || !streq((*line)->name, "__this_module"))
			continue;
		count += (*line)->address != last;
		last = (*line)->address;
	}
	return count;
}

/* Without KALLSYMS_ALL, two loads show as the first and the last function, each pages apart. */
static bool is_listed_twice(const kallsym_array *lines)
{
	const struct kallsym *first = NULL;
	const struct kallsym *last = NULL;
	uint64_t first_distance = 0;
	uint64_t last_distance = 0;

	array_for_each(line, lines) {
		if (!kallsym_is_code(*line))
			continue;
		first = first ?: *line;
		last = *line;
	}
	array_for_each(line, lines) {
		if (first && streq((*line)->name, first->name))
			first_distance = (*line)->address - first->address;
		if (last && !last_distance && streq((*line)->name, last->name))
			last_distance = last->address - (*line)->address;
	}
	return first_distance && first_distance == last_distance &&
	       first_distance % SMALLEST_PAGE == 0;
}

/*
 * With KALLSYMS_ALL a module lists __this_module, among its last lines. If it does not, a whole
 * image shows that its lines are whole, unless the file may have been cut in the middle of them.
 */
static int check_modules(struct symbol_list *list, const struct counts *counts, const char *why_all)
{
	struct symbol_owner *cut = NULL;
	bool has_all_symbols = false;

	array_for_each(entry, &list->owners) {
		struct symbol_owner *owner = *entry;
		size_t structs = count_own_structs(owner);

		if (is_generated_owner(owner->name))
			continue;
		list->has_two_boots |= structs ? structs > 1 : is_listed_twice(&owner->lines);
		has_all_symbols |= structs > 0;
		if (!structs && owner->name == counts->last_owner)
			cut = owner;
		owner->why_partial = (structs ? why_all : list->why_partial) ?: owner->why_partial;
		if (find_freed_code(owner, counts))
			return -ENOMEM;
		drop_dead_lines(owner);
	}
	if (cut && has_all_symbols)
		cut->why_partial = "kallsyms ends in the middle of a module" GIVE_IT_WHOLE;
	return 0;
}

static int compare_owners(const void *left, const void *right)
{
	const kallsym_array *a = &(*(const struct symbol_owner *const *)left)->lines;
	const kallsym_array *b = &(*(const struct symbol_owner *const *)right)->lines;

	return COMPARE(a->count ? a->items[0]->address : 0, b->count ? b->items[0]->address : 0);
}

int symbol_list_init(struct symbol_list *list, struct kallsyms *table)
{
	struct counts counts = { .first_image_line = UINT32_MAX,
				 .is_sorted = true,
				 .is_reversed = true };

	list->table = table;
	if (count_lines(list, &counts))
		return -ENOMEM;

	const char *why_all = why_all_partial(list, &counts);
	const char *why_filtered = why_all ?: why_image_partial(list, &counts);

	/* Whatever filtered the image's lines went over those of the modules too. */
	list->why_partial = why_filtered ?: list->why_partial;
	if (check_modules(list, &counts, list->has_code ? why_filtered : why_all))
		return -ENOMEM;
	array_sort(&list->owners, compare_owners);
	return 0;
}

/* perf's mapping of the image ends at _etext or at _edata, depending on its version. */
int compare_image_length(const struct image_info *image, const uint64_t ends[3], uint64_t slide)
{
	if (!image->start || !image->length || image->length > LARGEST_IMAGE)
		return 0;
	for (size_t i = 0; i < 3; i++)
		if (ends[i] && ends[i] + slide == image->start + image->length)
			return 1;
	return ends[0] ? -1 : 0;
}
