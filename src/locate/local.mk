# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/locate/candidate.c \
	src/locate/candidate.h \
	src/locate/catalog.c \
	src/locate/catalog.h \
	src/locate/finder.c \
	src/locate/finder.h \
	src/locate/index-check.c \
	src/locate/index-check.h \
	src/locate/index.c \
	src/locate/index.h \
	src/locate/places.c \
	src/locate/places.h \
	src/locate/scan.c \
	src/locate/tree.c \
	src/locate/tree.h

if HAVE_CMOCKA
FINDER_HARNESS = tests/unit/locate/harness.c tests/unit/locate/harness.h \
	tests/support/elf-writer.c tests/support/elf-writer.h
check_PROGRAMS += tests/unit/locate/finder
TESTS += tests/unit/locate/finder
tests_unit_locate_finder_SOURCES = tests/unit/locate/finder.c $(SCRATCH) $(FINDER_HARNESS)
check_PROGRAMS += tests/unit/locate/index
TESTS += tests/unit/locate/index
tests_unit_locate_index_SOURCES = tests/unit/locate/index.c $(SCRATCH) $(FINDER_HARNESS)
endif
