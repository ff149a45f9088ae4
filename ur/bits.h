/* Bit instructions and a clock, under one name for every compiler.

No header of ours includes <windows.h>, whose macros take such names as `near` and `small`. */
#ifndef UR_BITS_H
#define UR_BITS_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#pragma fp_contract(off) /* Contraction into fused multiply-adds is on by default before Visual Studio 2022. */
#define UR_INLINE static __forceinline
UR_INLINE int ur_lowest(uint64_t bits) {
  unsigned long index;
  _BitScanForward64(&index, bits);
  return (int)index;
}
UR_INLINE int ur_highest(uint32_t bits) {
  unsigned long index;
  _BitScanReverse(&index, bits);
  return (int)index;
}
#ifdef _M_X64
#define ur_prefetch(address) _mm_prefetch((const char*)(address), _MM_HINT_T0)
#else
#define ur_prefetch(address) __prefetch(address)
#endif
#else
#define UR_INLINE static inline __attribute__((always_inline))
UR_INLINE int ur_lowest(uint64_t bits) { return __builtin_ctzll(bits); }
UR_INLINE int ur_highest(uint32_t bits) { return 31 - __builtin_clz(bits); }
#define ur_prefetch(address) __builtin_prefetch(address)
#endif

/* Put this before a short loop to have it vectorised. Otherwise GCC unrolls the loop fully and leaves it scalar. */
#if defined(__GNUC__) && !defined(__clang__)
#define UR_VECTORISE _Pragma("GCC unroll 1")
#else
#define UR_VECTORISE
#endif

/* The population count: one instruction where the target has it, else the usual parallel sum of bit fields. */
UR_INLINE int ur_count(uint32_t bits) {
#if defined(__GNUC__) && (defined(__POPCNT__) || defined(__aarch64__) || defined(__wasm__))
  return __builtin_popcount(bits);
#elif defined(_MSC_VER) && defined(__AVX2__)
  return (int)__popcnt(bits);
#else
  bits -= bits >> 1 & 0x55555555u;
  bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
  return (int)(((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
#endif
}

/* Bit i becomes bit 31 - i. */
UR_INLINE uint32_t ur_reverse(uint32_t bits) {
  bits = bits >> 24 | (bits >> 8 & 0xff00u) | (bits & 0xff00u) << 8 | bits << 24;
  bits = (bits >> 4 & 0x0f0f0f0fu) | (bits & 0x0f0f0f0fu) << 4;
  bits = (bits >> 2 & 0x33333333u) | (bits & 0x33333333u) << 2;
  return (bits >> 1 & 0x55555555u) | (bits & 0x55555555u) << 1;
}

/* Whether the processor and the system support what the x86-64-v3 modules are compiled for. GCC's own test would need
its run-time library, which libur does without. */
#if defined(__x86_64__) || defined(_M_X64)
#ifdef _MSC_VER
#define UR_CPUID(info, leaf) __cpuidex(info, leaf, 0)
#define UR_SAVED_REGISTERS(bits) bits = (int)_xgetbv(0)
#else
#define UR_CPUID(info, leaf) \
  __asm__("cpuid" : "=a"(info[0]), "=b"(info[1]), "=c"(info[2]), "=d"(info[3]) : "a"(leaf), "c"(0))
#define UR_SAVED_REGISTERS(bits) __asm__ volatile("xgetbv" : "=a"(bits) : "c"(0) : "edx")
#endif
static inline int ur_has_v3(void) {
  const int fma_popcnt_xsave_avx = 1 << 12 | 1 << 23 | 1 << 27 | 1 << 28, bmi_avx2_bmi2 = 1 << 3 | 1 << 5 | 1 << 8;
  int info[4], saved;
  UR_CPUID(info, 1);
  if ((info[2] & fma_popcnt_xsave_avx) != fma_popcnt_xsave_avx) return 0;
  UR_SAVED_REGISTERS(saved);
  UR_CPUID(info, 7);
  return (saved & 6) == 6 && (info[1] & bmi_avx2_bmi2) == bmi_avx2_bmi2;
}
#else
static inline int ur_has_v3(void) { return 0; }
#endif

/* Seconds on a monotonic clock. */
#ifdef _WIN32
union _LARGE_INTEGER;
__declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER*);
__declspec(dllimport) int __stdcall QueryPerformanceFrequency(union _LARGE_INTEGER*);
static inline double ur_now(void) {
  int64_t ticks, rate;
  QueryPerformanceCounter((union _LARGE_INTEGER*)&ticks);
  QueryPerformanceFrequency((union _LARGE_INTEGER*)&rate);
  return (double)ticks / (double)rate;
}
#else
#include <time.h>
static inline double ur_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif

#endif
