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
	src/arch/trait.h
