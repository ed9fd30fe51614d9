/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A kernel's virtual memory. libaddrxlat walks the page tables. */
#pragma once

#include "base/cursor.h"
#include "formats/memory/ram.h"

/* What VMCOREINFO says about the page tables. */
struct paging_form {
	uint16_t machine; /* EM_X86_64 or EM_AARCH64 */
	bool wide_entries; /* arm64: they hold 52 bits of address */
	unsigned int page_bits;
	unsigned int address_bits;
	uint64_t root; /* the physical address of the top table */
	uint64_t virtual_root;
	uint64_t encryption_mask; /* x86: the bit of an entry that is AMD's SME flag */
};

/* Returns -EINVAL if the text lacks something, and -ENOTSUP for an unknown architecture. */
int paging_form_read(const char *vmcoreinfo, struct paging_form *form, struct error *error);

/* It keeps the pages that it has read, so take a new one to see a live guest's changes. */
struct paging;

int paging_new(struct ram *ram, const struct paging_form *form, struct paging **ret);
void paging_free(struct paging *paging);
DEFINE_AUTO(struct paging *, paging_free)

/* These return -EFAULT for memory that is not there, and another code if the input failed. */
int paging_translate(struct paging *paging, uint64_t address, uint64_t *physical,
		     struct error *error);
int paging_read(struct paging *paging, uint64_t address, void *to, size_t size,
		struct error *error);

/* Like paging_read(), but pages that are not there read as zeros. */
int paging_read_sparse(struct paging *paging, uint64_t address, void *to, size_t size,
		       struct error *error);

/* A string that does not end within @size bytes is -EFAULT too. */
int paging_read_string(struct paging *paging, uint64_t address, char *to, size_t size,
		       struct error *error);

/* A number of up to 8 bytes. */
int paging_read_number(struct paging *paging, uint64_t address, size_t size, uint64_t *value,
		       struct error *error);
