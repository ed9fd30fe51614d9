# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/machine/boot.c \
	src/machine/boot.h \
	src/machine/evidence-list.c \
	src/machine/evidence-load.c \
	src/machine/evidence-root.c \
	src/machine/evidence.c \
	src/machine/evidence.h \
	src/machine/gathering.h \
	src/machine/generated.c \
	src/machine/generated.h \
	src/machine/image.c \
	src/machine/kallsyms.c \
	src/machine/kallsyms.h \
	src/machine/loaders.c \
	src/machine/loaders.h \
	src/machine/machine.c \
	src/machine/machine.h \
	src/machine/module-check.c \
	src/machine/module-contents.c \
	src/machine/module-enter.c \
	src/machine/module-file.c \
	src/machine/module-observe.c \
	src/machine/module-place.c \
	src/machine/module.h \
	src/machine/recording.c \
	src/machine/recording.h \
	src/machine/registry.c \
	src/machine/select.c \
	src/machine/settings.h \
	src/machine/system.c \
	src/machine/system.h \
	src/machine/warnings.c
