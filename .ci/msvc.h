/* Comes before each module when clang stands in for MSVC. Microsoft's headers are not free, so MinGW's serve. */

#define __GNUC__ 4 /* Its headers alone are read as GNU C. */
#define __GNUC_MINOR__ 9
#define _UCRT
#include <math.h>
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __forceinline
#define _INC_SETJMP /* Its declarations clash with those of clang, and nothing here needs them. */
typedef int jmp_buf;

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <immintrin.h>
#include <intrin.h>

/* From here on, Cython's C and ours take the branches that MSVC takes, and cannot use what it lacks. */
#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"
#undef __clang__
#undef __has_attribute
#undef __has_builtin
#undef __SSE2__
#undef __POPCNT__
#undef __SIZEOF_INT128__
#undef __x86_64__
#pragma GCC poison __attribute__ __asm__ __typeof__ __int128 __restrict__ __extension__
#pragma clang diagnostic error "-Wgnu"
#pragma clang diagnostic error "-Wvla"
#pragma clang diagnostic error "-Wpointer-arith"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
