# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/compress/codec.h \
	src/compress/decompress.c \
	src/compress/decompress.h \
	src/compress/gzip.c \
	src/compress/xz.c \
	src/compress/zstd.c

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/compress/decompress
TESTS += tests/unit/compress/decompress
tests_unit_compress_decompress_SOURCES = tests/unit/compress/decompress.c $(SCRATCH)
endif
