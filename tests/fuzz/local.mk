# SPDX-License-Identifier: LGPL-2.1-or-later
# Only "make fuzz" builds these, as they need clang. See doc/hacking.md.
fuzzers = \
	tests/fuzz/debug \
	tests/fuzz/kallsyms \
	tests/fuzz/lists \
	tests/fuzz/module \
	tests/fuzz/parse-perf \
	tests/fuzz/parse-text \
	tests/fuzz/perf \
	tests/fuzz/trace
if HAVE_MEMORY
fuzzers += \
	tests/fuzz/dump \
	tests/fuzz/kallsyms-tables \
	tests/fuzz/log-ring \
	tests/fuzz/module-walk \
	tests/fuzz/qmp \
	tests/fuzz/vmlinuz
endif
EXTRA_PROGRAMS += $(fuzzers)
EXTRA_LTLIBRARIES = tests/fuzz/libharness.la
EXTRA_DIST += tests/fuzz/run
CLEANFILES += $(fuzzers) tests/fuzz/libharness.la

# The targets use both the public calls and the insides, so they take the library statically.
tests_fuzz_libharness_la_SOURCES = tests/fuzz/harness.c tests/fuzz/harness.h
tests_fuzz_libharness_la_LIBADD = $(libkmodmap_la_OBJECTS) libinternal.la

tests_fuzz_debug_LDADD = tests/fuzz/libharness.la
tests_fuzz_debug_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_dump_LDADD = tests/fuzz/libharness.la
tests_fuzz_dump_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_kallsyms_LDADD = tests/fuzz/libharness.la
tests_fuzz_kallsyms_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_kallsyms_tables_LDADD = tests/fuzz/libharness.la
tests_fuzz_kallsyms_tables_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_lists_LDADD = tests/fuzz/libharness.la
tests_fuzz_lists_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_log_ring_SOURCES = tests/fuzz/log-ring.c tests/fuzz/flat-ram.c tests/memory/fake-log.c \
	tests/memory/fake-ram.c
tests_fuzz_log_ring_LDADD = tests/fuzz/libharness.la
tests_fuzz_log_ring_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_module_LDADD = tests/fuzz/libharness.la
tests_fuzz_module_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_module_walk_SOURCES = tests/fuzz/module-walk.c tests/fuzz/flat-ram.c \
	tests/fuzz/flat-ram.h tests/memory/fake-btf.c tests/memory/fake-ram.c
tests_fuzz_module_walk_LDADD = tests/fuzz/libharness.la
tests_fuzz_module_walk_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_parse_perf_LDADD = tests/fuzz/libharness.la
tests_fuzz_parse_perf_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_parse_text_LDADD = tests/fuzz/libharness.la
tests_fuzz_parse_text_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_perf_LDADD = tests/fuzz/libharness.la
tests_fuzz_perf_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_qmp_LDADD = tests/fuzz/libharness.la
tests_fuzz_qmp_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_trace_LDADD = tests/fuzz/libharness.la
tests_fuzz_trace_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_vmlinuz_LDADD = tests/fuzz/libharness.la
tests_fuzz_vmlinuz_LDFLAGS = -fsanitize=fuzzer

.PHONY: fuzz
fuzz: $(fuzzers:tests/fuzz/%=fuzz-%)

fuzz-%: tests/fuzz/%$(EXEEXT) tests/tools/make-recording$(EXEEXT) $(make_guest)
	@$(srcdir)/tests/fuzz/run $<
