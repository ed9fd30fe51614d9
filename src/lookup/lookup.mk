# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/lookup/by-address.c \
	src/lookup/by-name.c \
	src/lookup/by-offset.c \
	src/lookup/by-symbol.c \
	src/lookup/cache.c \
	src/lookup/cache.h \
	src/lookup/demangle.c \
	src/lookup/demangle.h \
	src/lookup/find.c \
	src/lookup/find.h \
	src/lookup/infer.c \
	src/lookup/infer.h \
	src/lookup/inference-results.c \
	src/lookup/inference.c \
	src/lookup/inference.h \
	src/lookup/lookup.c \
	src/lookup/lookup.h \
	src/lookup/oops-size.c \
	src/lookup/oops-size.h \
	src/lookup/question.c \
	src/lookup/question.h \
	src/lookup/resolver.c \
	src/lookup/resolver.h \
	src/lookup/session.c \
	src/lookup/session.h \
	src/lookup/symbol-search.c \
	src/lookup/symbol-search.h \
	src/lookup/unrecorded.c \
	src/lookup/unrecorded.h
