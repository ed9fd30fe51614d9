# SPDX-License-Identifier: LGPL-2.1-or-later
AC_PREREQ([2.69])
AC_INIT([kmodmap], [1.2])
AC_CONFIG_SRCDIR([src/include/kmodmap.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-pax dist-xz no-dist-gzip -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([DEPS], [libelf libdw libkmod >= 29 libzstd liblz4 liblzma zlib])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_LIB([iberty], [rust_demangle], [AC_SUBST([DEMANGLE_LIBS], [-liberty])],
	[AC_MSG_ERROR([libiberty is needed to demangle Rust names (Debian: libiberty-dev)])])

AC_ARG_WITH([memory], [AS_HELP_STRING([--without-memory],
	[leave out --vmcore and --qemu, which need libkdumpfile, libbpf and json-c])])
have_memory=no
AS_IF([test "$with_memory" != no], [
	PKG_CHECK_MODULES([MEMORY], [libkdumpfile >= 0.5.1 libaddrxlat libbpf >= 1.0 json-c >= 0.15],
		[have_memory=yes],
		[AS_IF([test "$with_memory" = yes], [AC_MSG_ERROR([$MEMORY_PKG_ERRORS])])
		AC_MSG_WARN([without libkdumpfile, libbpf and json-c, --vmcore and --qemu are left out])])])
AM_CONDITIONAL([HAVE_MEMORY], [test "$have_memory" = yes])
DEPS_CFLAGS="$DEPS_CFLAGS $MEMORY_CFLAGS"
DEPS_LIBS="$DEPS_LIBS $MEMORY_LIBS"

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CHECK_PROG([SCDOC], [scdoc], [scdoc])
AM_CONDITIONAL([HAVE_SCDOC], [test -n "$SCDOC"])
AS_IF([test -z "$SCDOC"], [AC_MSG_WARN([without scdoc, no manual pages are built])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings in src/ as errors])])
WARNINGS="-Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings"
WARNINGS="$WARNINGS -Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile src/api/libkmodmap.pc])
AC_OUTPUT
