# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/space/space.c \
	src/space/space.h

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/space/space
TESTS += tests/unit/space/space
endif
