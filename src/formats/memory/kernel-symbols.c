// SPDX-License-Identifier: LGPL-2.1-or-later
/* Copies the kernel's kallsyms tables out of its memory. */
#include "base/large.h"
#include "formats/memory/kernel-tables.h"
#include "formats/memory/memory-limits.h"
#include "formats/memory/vmcoreinfo.h"

#define FIRST_WINDOW ((size_t)8 << 20)

static int new_copy(struct kernel_tables *tables, uint64_t address, size_t size)
{
	free(tables->copy);
	tables->copy = malloc_large(size);
	tables->symbols = (struct packed_symbols){
		.data = tables->copy,
		.size = size,
		.address = address,
		.is_64bit = true,
	};
	return tables->copy ? 0 : -ENOMEM;
}

/* Since 6.0 VMCOREINFO gives the address of each table. Returns -EFAULT if that fails. */
static int read_named(struct paging *paging, struct kernel_tables *tables, struct error *error)
{
	const char *text = tables->running.vmcoreinfo;
	uint64_t names = vmcoreinfo_symbol(text, "kallsyms_names");
	uint64_t token_table = vmcoreinfo_symbol(text, "kallsyms_token_table");
	uint64_t token_index = vmcoreinfo_symbol(text, "kallsyms_token_index");
	uint64_t offsets = vmcoreinfo_symbol(text, "kallsyms_offsets");
	uint64_t base = vmcoreinfo_symbol(text, "kallsyms_relative_base");
	uint64_t count;
	int err = paging_read_number(paging, vmcoreinfo_symbol(text, "kallsyms_num_syms"),
				     sizeof(uint32_t), &count, error);

	if (!err && base)
		err = paging_read_number(paging, base, sizeof(base), &base, error);
	if (err)
		return err;

	uint64_t start = MIN(names, offsets);
	uint64_t end = MAX(token_index + KALLSYMS_TOKENS * sizeof(uint16_t),
			   offsets + count * sizeof(uint32_t));

	if (names > token_table || token_table > token_index || end < token_index ||
	    end < offsets || end - start > LIMIT_KERNEL_TABLE)
		return fail(error, EFAULT, "their sizes are damaged");
	err = new_copy(tables, start, (size_t)(end - start));
	err = err ?: paging_read(paging, start, tables->copy, tables->symbols.size, error);
	if (err)
		return err;

	struct packed_symbols *packed = &tables->symbols;

	packed->names = (size_t)(names - start);
	packed->token_table = (size_t)(token_table - start);
	packed->token_index = (size_t)(token_index - start);
	packed->offsets = (size_t)(offsets - start);
	packed->count = (uint32_t)count;
	packed->base = base;
	if (!packed_symbols_check(packed, vmcoreinfo_symbol(text, "_stext")))
		return fail(error, EFAULT, "they are damaged");
	return 0;
}

/* The tables are read-only data, which lies between the code and the variable init_uts_ns. */
static int read_by_content(struct paging *paging, struct kernel_tables *tables, struct error *error)
{
	uint64_t stext = vmcoreinfo_symbol(tables->running.vmcoreinfo, "_stext");
	uint64_t end = vmcoreinfo_symbol(tables->running.vmcoreinfo, "init_uts_ns") / 8 * 8;
	size_t size = (size_t)MIN(end - MIN(stext, end), LIMIT_KERNEL_TABLE) / 8 * 8;
	struct packed_symbols *packed = &tables->symbols;
	int err = size ? new_copy(tables, end - size, size) : 0;

	for (size_t done = 0; !err && done < size; done = packed->size) {
		packed->size = MIN(done + MAX(done / 2, FIRST_WINDOW), size);
		packed->address = end - packed->size;
		packed->data = tables->copy + size - packed->size;
		err = paging_read_sparse(paging, packed->address,
					 tables->copy + size - packed->size, packed->size - done,
					 error);
		if (!err && packed_symbols_find(packed, stext))
			return 0;
	}
	packed->count = 0;
	return err;
}

int kernel_tables_read_symbols(struct paging *paging, struct kernel_tables *tables,
			       struct error *error)
{
	if (!vmcoreinfo_symbol(tables->running.vmcoreinfo, "kallsyms_names"))
		return read_by_content(paging, tables, error);

	int err = read_named(paging, tables, error);

	if (err)
		tables->symbols.count = 0;
	return err;
}
