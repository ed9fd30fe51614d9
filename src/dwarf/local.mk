# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/dwarf/candidate.c \
	src/dwarf/candidate.h \
	src/dwarf/debuginfod.c \
	src/dwarf/debuginfod.h \
	src/dwarf/find.c \
	src/dwarf/find.h \
	src/dwarf/image.c \
	src/dwarf/image.h \
	src/dwarf/line-table.c \
	src/dwarf/line-table.h \
	src/dwarf/placement.c \
	src/dwarf/placement.h \
	src/dwarf/range-map.c \
	src/dwarf/range-map.h \
	src/dwarf/relocate.c \
	src/dwarf/relocate.h \
	src/dwarf/scan.c \
	src/dwarf/scan.h \
	src/dwarf/scopes.c \
	src/dwarf/scopes.h \
	src/dwarf/source.c \
	src/dwarf/source.h \
	src/dwarf/unpack.c \
	src/dwarf/unpack.h

if HAVE_CMOCKA
dwarf_tests = \
	tests/unit/dwarf/placement \
	tests/unit/dwarf/relocate \
	tests/unit/dwarf/unpack
check_PROGRAMS += $(dwarf_tests)
TESTS += $(dwarf_tests)
endif
