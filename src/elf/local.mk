# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/elf/contents.c \
	src/elf/object.c \
	src/elf/object.h \
	src/elf/symbols.c \
	src/elf/symbols.h

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/elf/object
TESTS += tests/unit/elf/object
tests_unit_elf_object_SOURCES = tests/unit/elf/object.c $(SCRATCH) \
	tests/support/elf-writer.c tests/support/elf-writer.h
endif
