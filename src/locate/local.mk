# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/locate/candidate.c \
	src/locate/candidate.h \
	src/locate/catalog.c \
	src/locate/catalog.h \
	src/locate/finder.c \
	src/locate/finder.h \
	src/locate/index-check.c \
	src/locate/index-check.h \
	src/locate/index.c \
	src/locate/index.h \
	src/locate/places.c \
	src/locate/places.h \
	src/locate/scan.c \
	src/locate/tree.c \
	src/locate/tree.h
