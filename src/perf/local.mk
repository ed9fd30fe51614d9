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

if HAVE_CMOCKA
perf_tests = \
	tests/unit/perf/damage \
	tests/unit/perf/forms \
	tests/unit/perf/kernels \
	tests/unit/perf/order \
	tests/unit/perf/samples
check_PROGRAMS += $(perf_tests)
TESTS += $(perf_tests)

perf_playback = \
	tests/support/perf-writer.c \
	tests/support/perf-writer.h \
	tests/unit/perf/playback.c \
	tests/unit/perf/playback.h
tests_unit_perf_damage_SOURCES = tests/unit/perf/damage.c $(perf_playback)
tests_unit_perf_forms_SOURCES = tests/unit/perf/forms.c $(perf_playback)
tests_unit_perf_kernels_SOURCES = tests/unit/perf/kernels.c $(perf_playback)
tests_unit_perf_order_SOURCES = tests/unit/perf/order.c $(perf_playback)
tests_unit_perf_samples_SOURCES = tests/unit/perf/samples.c $(perf_playback)
endif
