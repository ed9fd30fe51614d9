# SPDX-License-Identifier: LGPL-2.1-or-later
AM_TESTS_ENVIRONMENT = export KMODMAP='$(abs_builddir)/kmodmap' BUILD='$(abs_builddir)';
TEST_EXTENSIONS = .bats
BATS_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_COMPILER = bats --tap
TESTS += \
	tests/cli/annotate-all.bats \
	tests/cli/annotate-boots.bats \
	tests/cli/annotate-builds.bats \
	tests/cli/annotate-infer.bats \
	tests/cli/annotate-perf.bats \
	tests/cli/annotate-reports.bats \
	tests/cli/annotate-traces.bats \
	tests/cli/boots.bats \
	tests/cli/compressed.bats \
	tests/cli/debug-package.bats \
	tests/cli/diagnose.bats \
	tests/cli/doubt.bats \
	tests/cli/export-elf.bats \
	tests/cli/export-gdb.bats \
	tests/cli/export.bats \
	tests/cli/files.bats \
	tests/cli/full-size.bats \
	tests/cli/guides.bats \
	tests/cli/infer.bats \
	tests/cli/kallsyms.bats \
	tests/cli/limits.bats \
	tests/cli/lines.bats \
	tests/cli/log-and-cpus.bats \
	tests/cli/map.bats \
	tests/cli/mend.bats \
	tests/cli/mixed-inputs.bats \
	tests/cli/module-lists.bats \
	tests/cli/output.bats \
	tests/cli/qemu.bats \
	tests/cli/refresh.bats \
	tests/cli/report.bats \
	tests/cli/resolve.bats \
	tests/cli/samples.bats \
	tests/cli/sizes.bats \
	tests/cli/snapshot.bats \
	tests/cli/structure.bats \
	tests/cli/svg.bats \
	tests/cli/trust.bats \
	tests/cli/usage.bats \
	tests/cli/verify.bats \
	tests/cli/vmcore.bats \
	tests/cli/vmlinuz.bats
EXTRA_DIST += tests/cli tests/mix tests/chroot-check tests/guest modules-fixtures

# These boot kernels under QEMU and need root, so they are no part of "make check".
.PHONY: check-live check-gdb check-kdump check-memory
check-memory: check-kdump
check-live check-gdb check-kdump check-memory: check-%: kmodmap
	$(srcdir)/tests/guest/$* $(abs_builddir)/kmodmap

# Debian 13 for i386, which needs root and the network.
.PHONY: check-chroot
check-chroot:
	$(srcdir)/tests/chroot-check

# Where the corpus is, if there is one; otherwise the fixtures are scaled up.
CORPUS = $(abs_top_srcdir)/../shared
EXTRA_DIST += tests/bench/inputs.sh tests/bench/run tests/install-check tests/perf-model-check

.PHONY: bench
bench: kmodmap tests/tools/make-recording $(make_guest)
	$(srcdir)/tests/bench/run $(abs_builddir) $(CORPUS)
