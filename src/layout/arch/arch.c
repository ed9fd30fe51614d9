// SPDX-License-Identifier: LGPL-2.1-or-later
#include "layout/arch/arch.h"

/* These loaders change no section. */
const struct arch arch_x86 = {
	.page_sizes = 4096,
	.usual_page_size = 4096,
	.strict_rwx_since = RELEASE(4, 11),
};

const struct arch arch_mips = {
	.page_sizes = 4096 | 8192 | 16384 | 32768 | 65536,
	.usual_page_size = 4096,
	.strict_rwx_since = RELEASE_NEVER,
};

const struct arch arch_sparc = {
	.page_sizes = 4096 | 8192,
	.usual_page_size = 8192,
	.strict_rwx_since = RELEASE_NEVER,
	.trusted_since = RELEASE_NEVER,
};

static bool is_elfv2(const struct object *object)
{
	uint32_t abi = object->flags & EF_PPC64_ABI;

	if (abi)
		return abi == 2;
	return !object->big_endian && !object_find_section(object, ".opd");
}

const struct arch *arch_of(const struct object *object)
{
	switch (object->machine) {
	case EM_386:
	case EM_X86_64:
		return &arch_x86;
	case EM_AARCH64:
		return &arch_arm64;
	case EM_ALPHA:
		return &arch_alpha;
	case EM_ARM:
		return &arch_arm;
	case EM_LOONGARCH:
		return object->is_64bit ? &arch_loongarch : NULL;
	case EM_MIPS:
		return &arch_mips;
	case EM_PARISC:
		return &arch_parisc;
	case EM_PPC:
		return &arch_ppc32;
	case EM_PPC64:
		if (object_find_section(object, ".mygot"))
			return &arch_ppc64_pcrel;
		return is_elfv2(object) ? &arch_ppc64_v2 : &arch_ppc64_v1;
	case EM_RISCV:
		return &arch_riscv;
	case EM_S390:
		return object->is_64bit ? &arch_s390x : NULL;
	case EM_SPARC:
	case EM_SPARC32PLUS:
	case EM_SPARCV9:
		return &arch_sparc;
	default:
		return NULL;
	}
}
