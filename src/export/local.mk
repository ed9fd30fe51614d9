# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/export/export.c \
	src/export/export.h \
	src/export/folder.c \
	src/export/folder.h \
	src/export/formats.h \
	src/export/gdb-command.c \
	src/export/gdb-command.h \
	src/export/gdb-file.c \
	src/export/gdb-file.h \
	src/export/gdb.c \
	src/export/guestmount.c \
	src/export/kallsyms.c \
	src/export/listing.c \
	src/export/listing.h \
	src/export/proc-modules.c \
	src/export/snapshot-choose.c \
	src/export/snapshot-evidence.c \
	src/export/snapshot-files.c \
	src/export/snapshot-parts.h \
	src/export/snapshot.c \
	src/export/snapshot.h \
	src/export/staging.c \
	src/export/staging.h
