# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/elf/contents.c \
	src/elf/object.c \
	src/elf/object.h \
	src/elf/symbols.c \
	src/elf/symbols.h
