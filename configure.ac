AC_PREREQ([2.69])
AC_INIT([nqueens-mpi], [1.2])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [build only the library])])
AM_CONDITIONAL([WITH_MPI], [test "$with_mpi" != no])
AC_ARG_VAR([MPICC], [MPI compiler wrapper (default: mpicc)])
AS_IF([test -n "$MPICC"], [mpicc_given=yes])
AC_CHECK_PROGS([MPICC], [mpicc mpiicx mpiicc])
AS_IF([test -z "$CC" && test "$with_mpi" != no], [CC=$MPICC])
: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_SUBST([ARFLAGS], [cr])
AC_SUBST([AR_FLAGS], [cr])
LT_INIT

# With this flag, an MPI wrapper as CC does not make the library need MPI.
AS_IF([test "$with_gnu_ld" = yes], [AC_SUBST([AS_NEEDED], [-Wl,--as-needed])])

AC_MSG_CHECKING([for C11 with 128-bit integers])
saved_CFLAGS=$CFLAGS
CFLAGS="-std=c11 $CFLAGS"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[_Noreturn void f(unsigned __int128);]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([a 64-bit C11 compiler is needed, such as gcc 5 or clang 5 and later])])
CFLAGS=$saved_CFLAGS

AC_MSG_CHECKING([whether the compiler keeps NaN and infinity])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#if defined __FAST_MATH__ || __FINITE_MATH_ONLY__
#error
#endif]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([remove -ffast-math, -Ofast or -ffinite-math-only from the flags, or add
-fno-fast-math: the program needs NaN and infinity, and searches with integers only])])

# An archive hides nothing, so its objects are joined into one in which only the API is global.
# Objects of link-time optimization need the compiler for that, without the libraries that an MPI
# wrapper adds. A way will do if a program can then define a hidden name for itself.
AC_CHECK_TOOL([OBJCOPY], [objcopy], [false])
AC_MSG_CHECKING([how to hide the inner names of the static library])
cat >inner.c <<'END'
__attribute__((visibility("hidden"))) int inner = 1;
int outer(void) { return inner++; }
END
$CC $CFLAGS -c inner.c 2>&AS_MESSAGE_LOG_FD
plain_cc=`$CC -show 2>/dev/null | $SED 's/ -.*//'`
by_compiler="${plain_cc:-$CC} $CFLAGS $LDFLAGS -r -nostdlib -Wl,--whole-archive"
saved_LIBS=$LIBS
LIBS="joined.o $LIBS"
for way in "$LD -r --whole-archive" "$by_compiler -flinker-output=nolto-rel" "$by_compiler"; do
  AS_IF([(eval "$way inner.o -o joined.o" && $OBJCOPY --localize-hidden joined.o) >&AS_MESSAGE_LOG_FD 2>&1],
    [AC_LINK_IFELSE([AC_LANG_PROGRAM([[int outer(void), inner = 2;]], [[return outer();]])],
       [JOIN_OBJECTS=$way; break])])
done
LIBS=$saved_LIBS
rm -f inner.* joined.o
AC_MSG_RESULT([${JOIN_OBJECTS:-no way found}])
AC_SUBST([JOIN_OBJECTS])
AM_CONDITIONAL([HIDE_STATIC_SYMBOLS], [test "$enable_static" = yes && test -n "$JOIN_OBJECTS"])

# Either CC knows MPI, or it borrows the flags of the wrapper.
AC_DEFUN([NQ_TRY_MPI],
  [saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
   CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS" LIBS="$MPI_LIBS $LIBS"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]],
       [[int found; MPI_Message message; MPI_Improbe(0, 0, MPI_COMM_WORLD, &found, &message, 0);]])],
     [have_mpi=$1], [have_mpi=no])
   CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS])
AC_MSG_CHECKING([for MPI 3 or later])
have_mpi=no
AS_IF([test "$with_mpi" = no], [have_mpi="not wanted, so only the library is built"],
  [test "$mpicc_given" != yes || test "$CC" = "$MPICC"], [NQ_TRY_MPI(["through $CC"])])
AS_IF([test "$have_mpi" = no && test -n "$MPICC"],
  [# Intel's wrapper quotes its paths, and passes each linker option after -Xlinker.
   for flag in `$MPICC -show 2>/dev/null | tr -d '\042\047' | $SED 's/-Xlinker  */-Wl,/g'`; do
     AS_CASE([$flag],
       [-I*|-D*], [MPI_CPPFLAGS="$MPI_CPPFLAGS $flag"],
       [-L*|-l*|-Wl,*|-pthread], [MPI_LIBS="$MPI_LIBS $flag"])
   done
   NQ_TRY_MPI(["with the flags of $MPICC"])])
AC_MSG_RESULT([$have_mpi])
AS_IF([test "$have_mpi" = no],
  [AC_MSG_ERROR([no MPI found: load your MPI module, install libopenmpi-dev, or set MPICC;
--without-mpi builds only the library])])
AC_SUBST([MPI_CPPFLAGS])
AC_SUBST([MPI_LIBS])

# iconv is a library of its own on macOS, and where an MPI's folder holds GNU's header, as in Conda.
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[return iconv_close(iconv_open("", ""));]])],
  [], [AC_SUBST([ICONV_LIBS], [-liconv])])
CPPFLAGS=$saved_CPPFLAGS

# NQ_KERNEL(NAME, FLAGS, HEADER, CODE): builds the kernel if the compiler can.
# Only that kernel's own files get the flags, so the program still runs on any CPU.
AC_DEFUN([NQ_KERNEL],
  [AC_MSG_CHECKING([whether the $1 kernel can be built])
   saved_CFLAGS=$CFLAGS
   CFLAGS="$CFLAGS $2"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$3>]], [[$4]])], [built=yes], [built=no])
   CFLAGS=$saved_CFLAGS
   AC_MSG_RESULT([$built])
   AS_IF([test $built = yes],
     [kernels="${kernels}$1 "
      AC_DEFINE(m4_toupper([HAVE_$1_KERNEL]), [1], [Define if the $1 kernel is built.])])
   AC_SUBST(m4_toupper([$1_CFLAGS]), ["$2"])
   AM_CONDITIONAL(m4_toupper([WITH_$1]), [test $built = yes])])
kernels=
NQ_KERNEL([avx512bitalg], [-mavx512f -mavx512bw -mavx512vl -mavx512vbmi -mavx512vbmi2 -mavx512bitalg -mavx512vpopcntdq -mbmi -mbmi2 -mpopcnt],
  [immintrin.h],
  [static __m512i v; v = _mm512_popcnt_epi16(v); return __builtin_cpu_supports("avx512bitalg");])
NQ_KERNEL([avx512], [-mavx512f -mavx512bw -mbmi -mbmi2 -mpopcnt], [immintrin.h],
  [static __m512i v; return __builtin_cpu_supports("avx512bw") && _mm512_test_epi8_mask(v, v);])
NQ_KERNEL([avx2], [-mavx2 -mbmi -mbmi2 -mpopcnt], [immintrin.h],
  [static __m256i v; return __builtin_cpu_supports("bmi2") && _mm256_movemask_epi8(v);])
NQ_KERNEL([neon], [], [arm_neon.h], [static uint32x4_t v; return (int)vaddvq_u32(v);])

AC_ARG_VAR([CHECK_CFLAGS], [compiler flags for the Check unit test library])
AC_ARG_VAR([CHECK_LIBS], [linker flags for Check])
AC_MSG_CHECKING([for Check])
AS_IF([test -z "$CHECK_LIBS" && ${PKG_CONFIG-pkg-config} --exists check 2>/dev/null],
  [CHECK_CFLAGS=`${PKG_CONFIG-pkg-config} --cflags check`
   CHECK_LIBS=`${PKG_CONFIG-pkg-config} --libs check`])
AS_IF([test -n "$CHECK_LIBS"], [have_check=yes], [have_check="no (only the unit tests need it)"])
AC_MSG_RESULT([$have_check])
AM_CONDITIONAL([WITH_CHECK], [test "$have_check" = yes])

# The module goes where this Python looks under the prefix. Automake's own rule would miss
# Debian's dist-packages.
AC_ARG_VAR([PYTHON], [the Python 3.8 or later that gets the module (default: python3)])
AC_ARG_VAR([pythondir], [where the Python module goes])
AC_MSG_CHECKING([where the Python module goes])
AS_IF([test -z "$pythondir"], [pythondir=`${PYTHON:-python3} -c '[
import os, site, sys
assert sys.version_info >= (3, 8)
prefix = os.path.join(sys.argv[1], "")
known = [path[len(prefix):] for path in site.getsitepackages() if path.startswith(prefix + "lib")]
print("${prefix}/" + (known + ["lib/python%d.%d/site-packages" % sys.version_info[:2]])[0])
]' "$(test "$prefix" = NONE && echo "$ac_default_prefix" || echo "$prefix")" 2>&AS_MESSAGE_LOG_FD`])
AS_IF([test -n "$pythondir" && test "$enable_shared" = yes], [python_module=$pythondir],
  [python_module="no (it needs Python 3.8 and the shared library)"])
AC_MSG_RESULT([$python_module])
AM_CONDITIONAL([WITH_PYTHON], [test "$python_module" = "$pythondir"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

cat <<EOF

$PACKAGE_STRING

  compiler    $CC $CFLAGS
  MPI         $have_mpi
  library     shared: $enable_shared, static: $enable_static
  Python      $python_module
  kernels     ${kernels}portable
  Check       $have_check
  prefix      $prefix

Next: make, then make check or make install.
EOF
