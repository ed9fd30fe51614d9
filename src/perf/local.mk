# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/perf/decode.c \
	src/perf/decode.h \
	src/perf/events.c \
	src/perf/events.h \
	src/perf/file.c \
	src/perf/file.h \
	src/perf/format.h \
	src/perf/header.c \
	src/perf/header.h \
	src/perf/kernel.c \
	src/perf/kernel.h \
	src/perf/limits.h \
	src/perf/metadata.c \
	src/perf/metadata.h \
	src/perf/parts.c \
	src/perf/parts.h \
	src/perf/queue.c \
	src/perf/queue.h \
	src/perf/reader.c \
	src/perf/reader.h \
	src/perf/sample.c \
	src/perf/sample.h \
	src/perf/stream.c \
	src/perf/stream.h \
	src/perf/threads.c \
	src/perf/threads.h
