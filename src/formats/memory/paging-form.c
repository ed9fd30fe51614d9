// SPDX-License-Identifier: LGPL-2.1-or-later
/* Where each architecture keeps its top page table, and how many levels there are. */
#include <elf.h>

#include "formats/memory/paging.h"
#include "formats/memory/vmcoreinfo.h"

#define X86_START_KERNEL_MAP 0xffffffff80000000

static bool read_x86_64(const char *text, struct paging_form *form)
{
	uint64_t five_levels = 0;
	uint64_t phys_base;

	if (!vmcoreinfo_number(text, "phys_base", &phys_base) || form->page_bits != 12)
		return false;
	vmcoreinfo_number(text, "pgtable_l5_enabled", &five_levels);
	vmcoreinfo_number(text, "sme_mask", &form->encryption_mask);
	form->machine = EM_X86_64;
	form->address_bits = five_levels ? 57 : 48;
	form->virtual_root = vmcoreinfo_symbol(text, "init_top_pgt");
	form->root = form->virtual_root - X86_START_KERNEL_MAP + phys_base;
	return true;
}

static bool read_arm64(const char *text, uint64_t image_offset, struct paging_form *form)
{
	bool has_64k_pages = form->page_bits == 16;
	uint64_t physical_bits = 0;
	uint64_t bits = 0;
	uint64_t t1sz;

	/*
	 * A kernel that was built for 52 bits uses fewer on a CPU that lacks them. With small pages
	 * it then drops a level. With 64 KiB pages the top table keeps its size for 52 bits.
	 */
	vmcoreinfo_number(text, "VA_BITS", &bits);
	if (!(has_64k_pages && bits) && vmcoreinfo_number(text, "TCR_EL1_T1SZ", &t1sz))
		bits = 64 - t1sz;
	if (bits < 36 || bits > 52 || form->page_bits > 16 || form->page_bits % 2)
		return false;
	vmcoreinfo_number(text, "MAX_PHYSMEM_BITS", &physical_bits);
	form->machine = EM_AARCH64;
	form->address_bits = (unsigned int)bits;
	form->wide_entries = (has_64k_pages ? physical_bits : bits) == 52;
	form->virtual_root = vmcoreinfo_symbol(text, "swapper_pg_dir");
	form->root = form->virtual_root - image_offset;
	return true;
}

/* The keys tell the architecture. QEMU's dumps may have none, or that of a CPU in real mode. */
int paging_form_read(const char *vmcoreinfo, struct paging_form *form, struct error *error)
{
	uint64_t page_size = vmcoreinfo_page_size(vmcoreinfo);
	bool is_complete = page_size && vmcoreinfo_symbol(vmcoreinfo, "_stext");
	uint64_t image_offset;

	*form = (struct paging_form){};
	if (is_complete)
		form->page_bits = (unsigned int)__builtin_ctzll(page_size);

	if (vmcoreinfo_symbol(vmcoreinfo, "init_top_pgt"))
		is_complete = is_complete && read_x86_64(vmcoreinfo, form);
	else if (vmcoreinfo_number(vmcoreinfo, "kimage_voffset", &image_offset))
		is_complete = is_complete && read_arm64(vmcoreinfo, image_offset, form);
	else if (is_complete)
		return ram_refuse_architecture("a kernel for another architecture", error);
	return is_complete ? 0 : fail(error, EINVAL, "its VMCOREINFO is damaged");
}
