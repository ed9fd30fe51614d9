# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/input/kallsyms.c \
	src/input/kallsyms.h \
	src/input/lines.c \
	src/input/lines.h \
	src/input/module-list.c \
	src/input/module-list.h \
	src/input/module-name.c \
	src/input/module-name.h \
	src/input/pasted.c \
	src/input/pasted.h \
	src/input/query.c \
	src/input/query.h \
	src/input/utf16.c \
	src/input/utf16.h
