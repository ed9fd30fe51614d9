# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/annotate/annotator.c \
	src/annotate/annotator.h \
	src/annotate/labels.c \
	src/annotate/perf-names.c \
	src/annotate/perf-names.h \
	src/annotate/prefixes.c \
	src/annotate/prefixes.h \
	src/annotate/scanner.c \
	src/annotate/scanner.h \
	src/annotate/shape-perf.c \
	src/annotate/shape-system.c \
	src/annotate/shape-trace.c \
	src/annotate/shapes.h \
	src/annotate/spelling.c \
	src/annotate/spelling.h \
	src/annotate/text-boot-learn.c \
	src/annotate/text-boot.c \
	src/annotate/text-boot.h \
	src/annotate/token.h \
	src/annotate/words.c \
	src/annotate/words.h

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/annotate/scanner
TESTS += tests/unit/annotate/scanner
tests_unit_annotate_scanner_SOURCES = tests/unit/annotate/scanner.c $(SCRATCH)
endif
