# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/target/root.c \
	src/target/root.h \
	src/target/snapshot-format.c \
	src/target/snapshot-format.h \
	src/target/sysfs.c \
	src/target/sysfs.h

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/target/root
TESTS += tests/unit/target/root
tests_unit_target_root_SOURCES = tests/unit/target/root.c $(SCRATCH)
endif
