// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/paging.h"

#include <elf.h>
#include <libkdumpfile/addrxlat.h>

#define CACHE_BITS 7

struct cached_page {
	bool is_valid;
	uint64_t address;
	uint8_t bytes[SMALLEST_PAGE];
};

/* The next read is most often of the same page as one of the last few. */
struct translation {
	uint64_t page; /* 0, which no kernel address is, if the entry is unused */
	uint64_t physical;
};

struct paging {
	struct ram *ram;
	struct paging_form form;
	addrxlat_ctx_t *context;
	addrxlat_meth_t method;

	/* What went wrong inside a callback of libaddrxlat. */
	int read_result;
	struct error *error;

	struct translation translations[1 << CACHE_BITS];
	struct cached_page cache[1 << CACHE_BITS];
};

/* The page is good until the next call. */
static int read_page(struct paging *paging, uint64_t address, const uint8_t **ret,
		     struct error *error)
{
	struct cached_page *page = &paging->cache[hash_number(address, CACHE_BITS)];
	int err = 0;

	if (!page->is_valid || page->address != address) {
		err = ram_read(paging->ram, address, page->bytes, SMALLEST_PAGE, error);
		page->is_valid = !err;
		page->address = address;
	}
	*ret = page->bytes;
	return err;
}

static void put_table(const addrxlat_buffer_t *buffer)
{
	free(buffer->priv);
}

/* libaddrxlat holds on to a few tables, so each is a copy. */
static addrxlat_status get_table(const addrxlat_cb_t *callbacks, addrxlat_buffer_t *buffer)
{
	struct paging *paging = callbacks->priv;
	uint64_t address = buffer->addr.addr - buffer->addr.addr % SMALLEST_PAGE;
	const uint8_t *page;

	paging->read_result = read_page(paging, address, &page, paging->error);
	if (paging->read_result)
		return ADDRXLAT_ERR_NODATA;

	void *copy = malloc(SMALLEST_PAGE);

	if (!copy)
		return ADDRXLAT_ERR_NOMEM;
	buffer->addr.addr = address;
	buffer->ptr = buffer->priv = memcpy(copy, page, SMALLEST_PAGE);
	buffer->size = SMALLEST_PAGE;
	buffer->byte_order = ADDRXLAT_LITTLE_ENDIAN;
	buffer->put_page = put_table;
	return ADDRXLAT_OK;
}

static unsigned long readable_spaces(const addrxlat_cb_t *callbacks)
{
	(void)callbacks;
	return ADDRXLAT_CAPS(ADDRXLAT_MACHPHYSADDR);
}

static addrxlat_pte_format_t entry_format(const struct paging_form *form)
{
	if (form->machine == EM_X86_64)
		return ADDRXLAT_PTE_X86_64;
	if (!form->wide_entries)
		return ADDRXLAT_PTE_AARCH64;
	return form->page_bits == 16 ? ADDRXLAT_PTE_AARCH64_LPA : ADDRXLAT_PTE_AARCH64_LPA2;
}

static addrxlat_meth_t method_for(const struct paging_form *form)
{
	addrxlat_meth_t method = {
		.kind = ADDRXLAT_PGT,
		.target_as = ADDRXLAT_MACHPHYSADDR,
		.param.pgt.root = { form->root, ADDRXLAT_MACHPHYSADDR },
		.param.pgt.pte_mask = form->encryption_mask,
		.param.pgt.pf.pte_format = entry_format(form),
	};
	addrxlat_paging_form_t *levels = &method.param.pgt.pf;
	unsigned int field = form->page_bits;

	/* A table is one page of 8-byte entries. The top one takes the bits that are left. */
	for (unsigned int left = form->address_bits; left; field = MIN(left, form->page_bits - 3)) {
		levels->fieldsz[levels->nfields++] = (unsigned short)field;
		left -= field;
	}
	return method;
}

int paging_new(struct ram *ram, const struct paging_form *form, struct paging **ret)
{
	AUTO(paging_free) struct paging *paging = calloc(1, sizeof(*paging));

	if (!paging)
		return -ENOMEM;
	paging->ram = ram;
	paging->form = *form;
	paging->method = method_for(form);
	paging->context = addrxlat_ctx_new();

	addrxlat_cb_t *callbacks = paging->context ? addrxlat_ctx_add_cb(paging->context) : NULL;

	if (!callbacks)
		return -ENOMEM;
	callbacks->priv = paging;
	callbacks->get_page = get_table;
	callbacks->read_caps = readable_spaces;
	*ret = TAKE(paging);
	return 0;
}

void paging_free(struct paging *paging)
{
	if (paging && paging->context)
		addrxlat_ctx_decref(paging->context);
	free(paging);
}

static int walk_tables(struct paging *paging, uint64_t address, uint64_t *physical,
		       struct error *error)
{
	addrxlat_step_t step = { .ctx = paging->context, .meth = &paging->method };
	addrxlat_status status = ADDRXLAT_ERR_NOTPRESENT;

	paging->read_result = 0;
	paging->error = error;
	step.base.addr = address;
	if (!(~address >> paging->form.address_bits))
		status = addrxlat_walk(&step);
	*physical = step.base.addr;
	if (status == ADDRXLAT_OK)
		return 0;
	if (status == ADDRXLAT_ERR_NOMEM)
		return -ENOMEM;
	return paging->read_result ?: fail(error, EFAULT, "%#" PRIx64 " is not mapped", address);
}

int paging_translate(struct paging *paging, uint64_t address, uint64_t *physical,
		     struct error *error)
{
	uint64_t offset = address % SMALLEST_PAGE;
	uint64_t page = address - offset;
	struct translation *known = &paging->translations[hash_number(page, CACHE_BITS)];

	if (!page || known->page != page) {
		int err = walk_tables(paging, address, physical, error);

		if (err)
			return err;
		*known = (struct translation){ page, *physical - offset };
	}
	*physical = known->physical + offset;
	return 0;
}

/* Reads as much as is contiguous in physical memory, as each read of a live guest is slow. */
static int read_run(struct paging *paging, uint64_t address, uint8_t *to, size_t *size,
		    struct error *error)
{
	size_t offset = (size_t)(address % SMALLEST_PAGE);
	size_t length = SMALLEST_PAGE - offset;
	const uint8_t *page;
	uint64_t start;
	uint64_t next;
	int err = paging_translate(paging, address, &start, error);

	if (err)
		return err;
	while (length < *size && !paging_translate(paging, address + length, &next, error) &&
	       next == start + length)
		length += SMALLEST_PAGE;
	*size = MIN(*size, length);
	if (offset + *size > SMALLEST_PAGE)
		return ram_read(paging->ram, start, to, *size, error);

	err = read_page(paging, start - offset, &page, error);
	if (!err)
		memcpy(to, page + offset, *size);
	return err;
}

int paging_read(struct paging *paging, uint64_t address, void *to, size_t size, struct error *error)
{
	for (size_t done = 0, length; done < size; done += length) {
		length = size - done;

		int err = read_run(paging, address + done, (uint8_t *)to + done, &length, error);

		if (err)
			return err;
	}
	return 0;
}

int paging_read_sparse(struct paging *paging, uint64_t address, void *to, size_t size,
		       struct error *error)
{
	int err = paging_read(paging, address, to, size, error);

	if (err != -EFAULT)
		return err;
	if (address % SMALLEST_PAGE + size <= SMALLEST_PAGE) {
		memset(to, 0, size);
		return 0;
	}

	uint64_t pages = howmany(address % SMALLEST_PAGE + size, SMALLEST_PAGE);
	size_t half = (size_t)(pages / 2 * SMALLEST_PAGE - address % SMALLEST_PAGE);

	err = paging_read_sparse(paging, address, to, half, error);
	if (err)
		return err;
	return paging_read_sparse(paging, address + half, (uint8_t *)to + half, size - half, error);
}

int paging_read_string(struct paging *paging, uint64_t address, char *to, size_t size,
		       struct error *error)
{
	/* The page after the end of the string may be unmapped. */
	for (size_t done = 0, length; done < size; done += length) {
		length = MIN(size - done,
			     SMALLEST_PAGE - (size_t)((address + done) % SMALLEST_PAGE));

		int err = paging_read(paging, address + done, to + done, length, error);

		if (err || memchr(to + done, 0, length))
			return err;
	}
	return fail(error, EFAULT, "the name at %#" PRIx64 " has no end", address);
}

int paging_read_number(struct paging *paging, uint64_t address, size_t size, uint64_t *value,
		       struct error *error)
{
	uint64_t bytes = 0;
	int err = paging_read(paging, address, &bytes, MIN(size, sizeof(bytes)), error);

	*value = le64toh(bytes);
	return err;
}
