# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/input/kallsyms.h \
	src/input/lines.h \
	src/input/module-list.h \
	src/input/module-name.h \
	src/input/query.h
