# SPDX-License-Identifier: LGPL-2.1-or-later
ACLOCAL_AMFLAGS = -I build-aux/m4
AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/src/include $(DEPS_CFLAGS)
# The version script hides the library's insides, so the compiler may inline them.
AM_CFLAGS = -std=gnu11 -fno-semantic-interposition $(WARNINGS)

EXTRA_DIST = bootstrap debian
CLEANFILES =
TESTS =
check_PROGRAMS =
EXTRA_PROGRAMS =

# The library's insides, which the unit tests link to as well.
noinst_LTLIBRARIES = libinternal.la
libinternal_la_SOURCES =
libinternal_la_LIBADD = $(DEPS_LIBS) $(DEMANGLE_LIBS)

# What a unit test links to. Each folder lists its own in its local.mk.
LDADD = libinternal.la $(CMOCKA_LIBS)

include src/base/local.mk
include src/compress/local.mk
include src/input/local.mk
include src/perf/local.mk
include src/elf/local.mk
include src/target/local.mk
include src/locate/local.mk
include src/arch/local.mk
include src/layout/local.mk
include src/dwarf/local.mk
include src/space/local.mk
include src/machine/local.mk
include src/lookup/local.mk
include src/analysis/local.mk
include src/annotate/local.mk
include src/diagnose/local.mk
include src/export/local.mk
include src/api/local.mk
include src/cli/local.mk
include doc/local.mk
include tests/support/local.mk
include tests/local.mk
include tests/unit/local.mk
include tests/fuzz/local.mk
