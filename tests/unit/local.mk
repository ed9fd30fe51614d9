# SPDX-License-Identifier: LGPL-2.1-or-later
# These write the odd module files and recordings that tests of the command need.
check_PROGRAMS += tests/tools/make-module tests/tools/make-recording
tests_tools_make_module_SOURCES = tests/tools/make-module.c tests/tools/script.c \
	tests/tools/script.h tests/support/elf-writer.c tests/support/elf-writer.h
tests_tools_make_recording_SOURCES = tests/tools/make-recording.c tests/tools/script.c \
	tests/tools/script.h tests/support/perf-writer.c tests/support/perf-writer.h

if HAVE_CMOCKA
core_tests = tests/unit/api/context tests/unit/elf/symbols tests/unit/lookup/demangle \
	tests/unit/machine/boot
check_PROGRAMS += $(core_tests)
TESTS += $(core_tests)
tests_unit_api_context_SOURCES = tests/unit/api/context.c $(SCRATCH)
tests_unit_api_context_LDADD = libkmodmap.la $(LDADD)
tests_unit_elf_symbols_SOURCES = tests/unit/elf/symbols.c \
	tests/support/elf-writer.c tests/support/elf-writer.h
endif
