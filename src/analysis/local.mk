# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/analysis/sections.c \
	src/analysis/sections.h \
	src/analysis/verify.c \
	src/analysis/verify.h
