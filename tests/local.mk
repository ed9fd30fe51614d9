# SPDX-License-Identifier: LGPL-2.1-or-later
AM_TESTS_ENVIRONMENT = export KMODMAP='$(abs_builddir)/kmodmap' BUILD='$(abs_builddir)';
TEST_EXTENSIONS = .bats
BATS_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_COMPILER = bats --tap
override bats_files = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/tests/cli/*.bats))
TESTS += $(bats_files)
EXTRA_DIST += tests/cli tests/guest modules-fixtures

# These boot kernels under QEMU and need root, so they are no part of "make check".
.PHONY: check-live check-gdb
check-live check-gdb: check-%: all
	$(srcdir)/tests/guest/$* $(abs_builddir)/kmodmap
