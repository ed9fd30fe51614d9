# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/files/all-files.h \
	src/files/candidate.c \
	src/files/candidate.h \
	src/files/catalog-identify.c \
	src/files/catalog.c \
	src/files/catalog.h \
	src/files/debug-candidate.c \
	src/files/debug-candidate.h \
	src/files/debug-scan.c \
	src/files/debug-scan.h \
	src/files/debug-search.c \
	src/files/debug-search.h \
	src/files/debuginfod.c \
	src/files/debuginfod.h \
	src/files/file-release.c \
	src/files/file-release.h \
	src/files/finder.c \
	src/files/finder.h \
	src/files/index-check.c \
	src/files/index-check.h \
	src/files/index.c \
	src/files/index.h \
	src/files/named-file.c \
	src/files/named-file.h \
	src/files/places.c \
	src/files/places.h \
	src/files/root.c \
	src/files/root.h \
	src/files/source-index.c \
	src/files/source-index.h \
	src/files/store.c \
	src/files/store.h \
	src/files/stored-file.c \
	src/files/tree.c \
	src/files/tree.h
