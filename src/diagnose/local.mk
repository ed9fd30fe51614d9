# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/diagnose/caveats.c \
	src/diagnose/caveats.h \
	src/diagnose/code-maps.c \
	src/diagnose/code-maps.h \
	src/diagnose/count-functions.c \
	src/diagnose/count-samples.c \
	src/diagnose/count.h \
	src/diagnose/diagnose.c \
	src/diagnose/diagnose.h \
	src/diagnose/findings.c \
	src/diagnose/findings.h \
	src/diagnose/model.c \
	src/diagnose/model.h \
	src/diagnose/perf-files.c \
	src/diagnose/perf-files.h \
	src/diagnose/remedy.c \
	src/diagnose/remedy.h \
	src/diagnose/study.c \
	src/diagnose/study.h

EXTRA_DIST += tests/perf-model-check

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/diagnose/model tests/unit/diagnose/rewind
TESTS += tests/unit/diagnose/model tests/unit/diagnose/rewind
tests_unit_diagnose_model_SOURCES = \
	tests/unit/diagnose/model.c \
	tests/support/elf-writer.c \
	tests/support/elf-writer.h
tests_unit_diagnose_rewind_SOURCES = \
	tests/unit/diagnose/rewind.c \
	tests/support/scratch.c \
	tests/support/scratch.h
endif
