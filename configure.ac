AC_INIT([libscev], [0.2.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign no-define subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static pic-only])
AC_ARG_VAR([TOOL_LDFLAGS], [linker flags for scevq and scev-opt alone])

AC_CHECK_TYPE([__int128], [], [AC_MSG_ERROR([a 64-bit target with __int128 is needed])])
PKG_CHECK_MODULES([NUMBERS], [mpfr gmp])
PKG_CHECK_MODULES([XXHASH], [libxxhash])
PKG_CHECK_MODULES([JANSSON], [jansson])
AC_CHECK_LIB([iberty], [cplus_demangle], [:], [AC_MSG_ERROR([libiberty is needed])])
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes],
  [AC_MSG_WARN([Criterion is missing, so 'make check' will run no unit tests])])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

AC_CONFIG_FILES([Makefile scev.pc])
AC_OUTPUT
