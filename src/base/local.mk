# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/base/arena.c \
	src/base/arena.h \
	src/base/array.c \
	src/base/array.h \
	src/base/buffer.c \
	src/base/buffer.h \
	src/base/build-id.c \
	src/base/build-id.h \
	src/base/cleanup.h \
	src/base/cursor.h \
	src/base/error.c \
	src/base/error.h \
	src/base/file.c \
	src/base/file.h \
	src/base/limits.h \
	src/base/log.c \
	src/base/log.h \
	src/base/macros.h \
	src/base/parallel.c \
	src/base/parallel.h \
	src/base/table.c \
	src/base/table.h \
	src/base/text.c \
	src/base/text.h

# For the unit tests of any folder.
SCRATCH = tests/support/scratch.c tests/support/scratch.h

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/base/containers
TESTS += tests/unit/base/containers
tests_unit_base_containers_SOURCES = tests/unit/base/containers.c $(SCRATCH)
check_PROGRAMS += tests/unit/base/file
TESTS += tests/unit/base/file
tests_unit_base_file_SOURCES = tests/unit/base/file.c $(SCRATCH)
check_PROGRAMS += tests/unit/base/scanners
TESTS += tests/unit/base/scanners
tests_unit_base_scanners_SOURCES = tests/unit/base/scanners.c $(SCRATCH)
endif
