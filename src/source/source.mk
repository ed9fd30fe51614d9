# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/source/info.c \
	src/source/info.h \
	src/source/inputs.c \
	src/source/inputs.h \
	src/source/load.h \
	src/source/proc-files.c \
	src/source/proc-files.h \
	src/source/recording.c \
	src/source/recording.h \
	src/source/records.c \
	src/source/records.h \
	src/source/settings.h \
	src/source/snapshot-format.c \
	src/source/snapshot-format.h \
	src/source/source-load.c \
	src/source/source-memory.c \
	src/source/source-memory.h \
	src/source/source-root.c \
	src/source/source-saved.c \
	src/source/source.c \
	src/source/source.h \
	src/source/sysfs.c \
	src/source/sysfs.h
