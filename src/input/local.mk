# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/input/kallsyms-names.c \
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

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/input/kallsyms
TESTS += tests/unit/input/kallsyms
tests_unit_input_kallsyms_SOURCES = tests/unit/input/kallsyms.c $(SCRATCH)
check_PROGRAMS += tests/unit/input/lines
TESTS += tests/unit/input/lines
tests_unit_input_lines_SOURCES = tests/unit/input/lines.c $(SCRATCH)
check_PROGRAMS += tests/unit/input/module-list
TESTS += tests/unit/input/module-list
tests_unit_input_module_list_SOURCES = tests/unit/input/module-list.c $(SCRATCH)
check_PROGRAMS += tests/unit/input/query
TESTS += tests/unit/input/query
tests_unit_input_query_SOURCES = tests/unit/input/query.c $(SCRATCH)
endif
