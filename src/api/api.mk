# SPDX-License-Identifier: LGPL-2.1-or-later
lib_LTLIBRARIES = libkmodmap.la
include_HEADERS = src/include/kmodmap.h
libkmodmap_la_SOURCES = \
	src/api/api-diagnose.c \
	src/api/api-export.c \
	src/api/api-memory.c \
	src/api/api-profile.c \
	src/api/api-resolve.c \
	src/api/api-sections.c \
	src/api/api-text.c \
	src/api/context.c \
	src/api/context.h
libkmodmap_la_LIBADD = libinternal.la
libkmodmap_la_LDFLAGS = -version-info 3:0:2 -Wl,--version-script=$(srcdir)/src/api/libkmodmap.sym
EXTRA_libkmodmap_la_DEPENDENCIES = src/api/libkmodmap.sym
EXTRA_DIST += src/api/libkmodmap.sym

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/api/libkmodmap.pc
