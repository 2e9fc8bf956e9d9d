AC_PREREQ([2.69])
AC_INIT([soroban-cost-profiler], [0.2.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
m4_syscmd([./list-sources])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [BUILD_CFLAGS="$BUILD_CFLAGS -Werror"])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [BUILD_CFLAGS="$BUILD_CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all -DARENA_CHECKED -DSANITIZED"])

AC_ARG_ENABLE([coverage], [AS_HELP_STRING([--enable-coverage], [build for gcov])])
AS_IF([test "$enable_coverage" = yes], [BUILD_CFLAGS="$BUILD_CFLAGS --coverage"])
AC_SUBST([BUILD_CFLAGS])

PKG_CHECK_MODULES([DEPS], [zlib nettle libsodium gmp libsecp256k1])
PKG_CHECK_MODULES([CURL], [libcurl >= 7.66])

# libdwarf has a pkg-config file from 0.3 on. Before that, its headers are in libdwarf/.
PKG_CHECK_MODULES([DWARF], [libdwarf], [], [
    AC_CHECK_HEADER([libdwarf/libdwarf.h], [], [AC_MSG_ERROR([libdwarf is missing: ./bootstrap installs it])])
    DWARF_CFLAGS=-DLIBDWARF_IN_FOLDER
    DWARF_LIBS=-ldwarf
])

# Loading the shared libraries takes a sixth of a usual run.
AC_ARG_ENABLE([static-libraries],
              [AS_HELP_STRING([--enable-static-libraries], [link the libraries in, so that a run starts sooner])])
AS_IF([test "$enable_static_libraries" = yes], [
    archives="$DWARF_LIBS $($PKG_CONFIG --static --libs libdwarf 2>/dev/null || $PKG_CONFIG --static --libs libelf) $DEPS_LIBS"
    # For a library in another folder, the linker might take the system's archive of another version.
    AS_CASE([" $LDFLAGS $archives"], [*" -L"*],
            [AC_MSG_ERROR([only the system's libraries can be linked in, and -L names another folder: use --disable-static-libraries])])
    users_libs=$LIBS
    LIBS="-Wl,-Bstatic,--whole-archive,--allow-multiple-definition $archives -Wl,--no-whole-archive,-Bdynamic $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM()], [],
                   [AC_MSG_ERROR([cannot link in $archives (config.log says why): install their .a files, or use --disable-static-libraries])])
    LIBS=$users_libs DWARF_LIBS= DEPS_LIBS="-Wl,-Bstatic $archives -Wl,-Bdynamic"
])

PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([Check is missing, so "make check" will not build])])

AM_CONDITIONAL([NATIVE], [test "$cross_compiling" != yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
