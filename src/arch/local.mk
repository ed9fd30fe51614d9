# SPDX-License-Identifier: LGPL-2.1-or-later
libinternal_la_SOURCES += \
	src/arch/alpha.c \
	src/arch/arch.c \
	src/arch/arch.h \
	src/arch/arm.c \
	src/arch/arm64.c \
	src/arch/loongarch.c \
	src/arch/parisc.c \
	src/arch/ppc32.c \
	src/arch/ppc64.c \
	src/arch/relocations.c \
	src/arch/relocations.h \
	src/arch/riscv.c \
	src/arch/s390x.c \
	src/arch/trait.c \
	src/arch/trait.h \
	src/arch/trial.c \
	src/arch/trial.h

LAYOUT_SUBJECT = tests/unit/layout/subject.c tests/unit/layout/subject.h \
	tests/support/elf-writer.c tests/support/elf-writer.h

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/arch/arm
TESTS += tests/unit/arch/arm
tests_unit_arch_arm_SOURCES = tests/unit/arch/arm.c $(LAYOUT_SUBJECT)
check_PROGRAMS += tests/unit/arch/arm64
TESTS += tests/unit/arch/arm64
tests_unit_arch_arm64_SOURCES = tests/unit/arch/arm64.c $(LAYOUT_SUBJECT)
check_PROGRAMS += tests/unit/arch/damage
TESTS += tests/unit/arch/damage
tests_unit_arch_damage_SOURCES = tests/unit/arch/damage.c $(LAYOUT_SUBJECT)
check_PROGRAMS += tests/unit/arch/others
TESTS += tests/unit/arch/others
tests_unit_arch_others_SOURCES = tests/unit/arch/others.c $(LAYOUT_SUBJECT)
check_PROGRAMS += tests/unit/arch/powerpc
TESTS += tests/unit/arch/powerpc
tests_unit_arch_powerpc_SOURCES = tests/unit/arch/powerpc.c $(LAYOUT_SUBJECT)
check_PROGRAMS += tests/unit/arch/s390x
TESTS += tests/unit/arch/s390x
tests_unit_arch_s390x_SOURCES = tests/unit/arch/s390x.c $(LAYOUT_SUBJECT)
endif
