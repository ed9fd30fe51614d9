# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/compress/codec.h \
	src/compress/decompress.c \
	src/compress/decompress.h \
	src/compress/gzip.c \
	src/compress/xz.c \
	src/compress/zstd.c
