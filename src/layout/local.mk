# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/layout/config.c \
	src/layout/describe.c \
	src/layout/evidence.c \
	src/layout/evidence.h \
	src/layout/facts.c \
	src/layout/facts.h \
	src/layout/finding.h \
	src/layout/gather-arch.c \
	src/layout/gather.c \
	src/layout/layout.c \
	src/layout/layout.h \
	src/layout/loader.c \
	src/layout/loader.h \
	src/layout/place.c \
	src/layout/place.h \
	src/layout/release.c \
	src/layout/search.c \
	src/layout/search.h

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/layout/generic
TESTS += tests/unit/layout/generic
tests_unit_layout_generic_SOURCES = tests/unit/layout/generic.c $(LAYOUT_SUBJECT)
check_PROGRAMS += tests/unit/layout/traits
TESTS += tests/unit/layout/traits
tests_unit_layout_traits_SOURCES = tests/unit/layout/traits.c $(LAYOUT_SUBJECT)
endif
