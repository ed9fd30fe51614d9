# SPDX-License-Identifier: LGPL-2.1-or-later
# Writes the dumps and kernels that the tests need, and stands in for QEMU.
if HAVE_MEMORY
make_guest = tests/memory/make-guest$(EXEEXT)
check_PROGRAMS += tests/memory/make-guest
tests_memory_make_guest_SOURCES = \
	tests/memory/fake-btf.c \
	tests/memory/fake-files.c \
	tests/memory/fake-kallsyms.c \
	tests/memory/fake-kernel.c \
	tests/memory/fake-kernel.h \
	tests/memory/fake-log.c \
	tests/memory/fake-modules.c \
	tests/memory/fake-qemu.c \
	tests/memory/fake-ram.c \
	tests/memory/fake-types.h \
	tests/memory/make-guest.c

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/formats/memory/dump-compressed
TESTS += tests/unit/formats/memory/dump-compressed
tests_unit_formats_memory_dump_compressed_SOURCES = \
	tests/memory/fake-files.c \
	tests/memory/fake-kallsyms.c \
	tests/memory/fake-ram.c \
	tests/unit/formats/memory/dump-compressed.c
endif
endif
EXTRA_DIST += tests/memory/wrap.sh
