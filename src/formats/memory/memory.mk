# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/formats/memory/cpu-state.h \
	src/formats/memory/dump-kind.c \
	src/formats/memory/dump-kind.h \
	src/formats/memory/kernel-container.c \
	src/formats/memory/kernel-container.h \
	src/formats/memory/kernel-memory.h \
	src/formats/memory/lz4-legacy.c \
	src/formats/memory/lz4-legacy.h \
	src/formats/memory/memory-limits.h \
	src/formats/memory/memory-modules.h \
	src/formats/memory/packed-symbols-find.c \
	src/formats/memory/packed-symbols.c \
	src/formats/memory/packed-symbols.h \
	src/formats/memory/vmlinuz.c \
	src/formats/memory/vmlinuz.h

if HAVE_MEMORY
libinternal_la_SOURCES += \
	src/formats/memory/cpu-numbers.c \
	src/formats/memory/cpu-numbers.h \
	src/formats/memory/dump-compressed.c \
	src/formats/memory/dump-elf.c \
	src/formats/memory/dump-formats.h \
	src/formats/memory/dump-notes.c \
	src/formats/memory/dump-notes.h \
	src/formats/memory/dump.c \
	src/formats/memory/flattened.c \
	src/formats/memory/flattened.h \
	src/formats/memory/kdump-header.c \
	src/formats/memory/kdump-header.h \
	src/formats/memory/kernel-file.c \
	src/formats/memory/kernel-file.h \
	src/formats/memory/kernel-memory.c \
	src/formats/memory/kernel-state.c \
	src/formats/memory/kernel-symbols.c \
	src/formats/memory/kernel-tables.c \
	src/formats/memory/kernel-tables.h \
	src/formats/memory/log-ring.c \
	src/formats/memory/log-ring.h \
	src/formats/memory/module-fields-btf.c \
	src/formats/memory/module-fields-dwarf.c \
	src/formats/memory/module-fields.c \
	src/formats/memory/module-fields.h \
	src/formats/memory/module-kallsyms.c \
	src/formats/memory/module-reader.c \
	src/formats/memory/module-reader.h \
	src/formats/memory/module-walk.c \
	src/formats/memory/module-walk.h \
	src/formats/memory/monitor-text.c \
	src/formats/memory/monitor-text.h \
	src/formats/memory/paging-form.c \
	src/formats/memory/paging.c \
	src/formats/memory/paging.h \
	src/formats/memory/qemu.c \
	src/formats/memory/qmp.c \
	src/formats/memory/qmp.h \
	src/formats/memory/ram.c \
	src/formats/memory/ram.h \
	src/formats/memory/running-kernel.c \
	src/formats/memory/running-kernel.h \
	src/formats/memory/vmcoreinfo.c \
	src/formats/memory/vmcoreinfo.h
else
libinternal_la_SOURCES += src/formats/memory/no-kernel-memory.c
endif
