# SPDX-License-Identifier: LGPL-2.1-or-later
# Without -rpath, libtool would make an archive of it.
check_LTLIBRARIES = tests/support/fail-alloc.la
tests_support_fail_alloc_la_SOURCES = tests/support/fail-alloc.c
tests_support_fail_alloc_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
