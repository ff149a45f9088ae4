/* SIMD operations under one set of names, for AVX2, SSE2, NEON, WebAssembly and plain C. All give the same bits.

  Floats, Doubles   one register, of FLOATS or DOUBLES elements: floats_add, doubles_add and so on
  Ints              one register of integers, SIMD_BYTES wide; each operation names the size of its elements
  Eight             eight floats, in as many registers as that takes: add8, load8 and so on

Plain C treats one number as a register. Defining UR_PLAIN_C selects it on any processor. */
#ifndef UR_SIMD_H
#define UR_SIMD_H

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "ur/bits.h"

/* Before a loop of at most 16 rounds whose index must become a constant, as when it picks a register. */
#if defined(__GNUC__) && defined(NDEBUG)
#define UR_UNROLL _Pragma("GCC unroll 16")
#else
#define UR_UNROLL
#endif

/* Each branch defines SIMD_BYTES, the three types, the SIMD_ macros from which DEFINE_REALS makes the operations on
Floats and Doubles, and these:

  ints_load(from)          from an address that is a multiple of SIMD_BYTES
  ints_load_unaligned(from)
  add_i8, add_i16, add_i32 sums that wrap around
  relu_i16(a)              max(a, 0)
  dot_i16(a, b)            a[2k] b[2k] + a[2k + 1] b[2k + 1], as 32-bit element k
  dot_u8(a, b)             the same over four bytes; b < 128, and the sum of two products < 2^15
  floats_from_i32(a)
  floats_from_u16(from)    FLOATS integers from memory
  floats_gather(from, n)   from[0], from[n], from[2n]...
  floats_any_above(a, b)   whether a[k] > b[k] for some k */

#if !defined(UR_PLAIN_C) && (defined(__AVX2__) || defined(__SSE2__) || defined(_M_X64))
#ifdef __AVX2__
#include <immintrin.h>
#define SIMD_BYTES 32
typedef __m256 Floats;
typedef __m256d Doubles;
typedef __m256i Ints;
#define X86(name) _mm256_##name
#define X86_INTS(name) _mm256_##name##_si256
#define SIMD_ABOVE(T, a, b) SIMD(T, cmp)(a, b, _CMP_GT_OQ)
#define SIMD_SELECT(T, mask, a, b) SIMD(T, blendv)(b, a, mask)
/* AVX2 zips within each half of a register. These two then join the low, or the high, halves of two registers. */
#define SIMD_JOIN_LOW(T, a, b) SIMD(T, insertf128)(a, T(_mm256_castps256_ps128, _mm256_castpd256_pd128)(b), 1)
#define SIMD_JOIN_HIGH(T, a, b) SIMD(T, permute2f128)(a, b, 0x31)
#define floats_gather(from, step) _mm256_setr_ps(FOUR_OF(from, step), FOUR_OF((from) + 4 * (step), step))
UR_INLINE Ints widen_u16(const uint16_t *from) { return _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from)); }
UR_INLINE Ints dot_u8(Ints a, Ints b) { return _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1)); }
UR_INLINE Ints ints_swap_halves(Ints a) { return _mm256_permute4x64_epi64(a, 0x4e); }
#else
#include <emmintrin.h>
#define SIMD_BYTES 16
typedef __m128 Floats;
typedef __m128d Doubles;
typedef __m128i Ints;
#define X86(name) _mm_##name
#define X86_INTS(name) _mm_##name##_si128
#define SIMD_ABOVE(T, a, b) SIMD(T, cmpgt)(a, b)
#define SIMD_SELECT(T, mask, a, b) SIMD(T, or)(SIMD(T, and)(mask, a), SIMD(T, andnot)(mask, b))
#define floats_gather(from, step) _mm_setr_ps(FOUR_OF(from, step))
UR_INLINE Ints widen_u16(const uint16_t *from) {
  return _mm_unpacklo_epi16(_mm_loadl_epi64((const __m128i *)from), _mm_setzero_si128());
}
UR_INLINE Ints dot_u8(Ints a, Ints b) {
  const Ints low = _mm_set1_epi16(255), even = _mm_madd_epi16(_mm_and_si128(a, low), _mm_and_si128(b, low));
  return _mm_add_epi32(even, _mm_madd_epi16(_mm_srli_epi16(a, 8), _mm_srli_epi16(b, 8)));
}
#endif
#define SIMD(T, name) T(X86(name##_ps), X86(name##_pd))
#define SIMD_SPLAT(T) SIMD(T, set1)
#define SIMD_LOAD(T) SIMD(T, loadu)
#define SIMD_STORE(T) SIMD(T, storeu)
#define SIMD_ABS(T, a) SIMD(T, andnot)(SIMD(T, set1)(-0.f), a)
#define SIMD_ZIP_LOW(T, a, b) SIMD(T, unpacklo)(a, b)
#define SIMD_ZIP_HIGH(T, a, b) SIMD(T, unpackhi)(a, b)
UR_INLINE Ints ints_load(const void *from) { return X86_INTS(load)((const Ints *)from); }
UR_INLINE Ints ints_load_unaligned(const void *from) { return X86_INTS(loadu)((const Ints *)from); }
UR_INLINE Ints add_i8(Ints a, Ints b) { return X86(add_epi8)(a, b); }
UR_INLINE Ints add_i16(Ints a, Ints b) { return X86(add_epi16)(a, b); }
UR_INLINE Ints add_i32(Ints a, Ints b) { return X86(add_epi32)(a, b); }
UR_INLINE Ints relu_i16(Ints a) { return X86(max_epi16)(a, X86_INTS(setzero)()); }
UR_INLINE Ints dot_i16(Ints a, Ints b) { return X86(madd_epi16)(a, b); }
UR_INLINE Floats floats_from_i32(Ints a) { return X86(cvtepi32_ps)(a); }
UR_INLINE Floats floats_from_u16(const uint16_t *from) { return floats_from_i32(widen_u16(from)); }
#define floats_any_above(a, b) X86(movemask_ps)(SIMD_ABOVE(IF_FLOAT, a, b))

#elif !defined(UR_PLAIN_C) && (defined(__aarch64__) || defined(_M_ARM64))
#include <arm_neon.h>
#define SIMD_BYTES 16
#define SIMD_MAX_ORDERS_ZEROS
typedef float32x4_t Floats;
typedef float64x2_t Doubles;
typedef int16x8_t Ints;
#define SIMD(T, name) T(v##name##q_f32, v##name##q_f64)
#define SIMD_SPLAT(T) T(vdupq_n_f32, vdupq_n_f64)
#define SIMD_LOAD(T) SIMD(T, ld1)
#define SIMD_STORE(T) SIMD(T, st1)
#define SIMD_ABS(T, a) SIMD(T, abs)(a)
#define SIMD_ABOVE(T, a, b) SIMD(T, cgt)(a, b)
#define SIMD_SELECT(T, mask, a, b) SIMD(T, bsl)(mask, a, b)
#define SIMD_ZIP_LOW(T, a, b) SIMD(T, zip1)(a, b)
#define SIMD_ZIP_HIGH(T, a, b) SIMD(T, zip2)(a, b)
UR_INLINE Ints ints_load(const void *from) { return vreinterpretq_s16_u8(vld1q_u8((const uint8_t *)from)); }
UR_INLINE Ints ints_load_unaligned(const void *from) { return ints_load(from); }
UR_INLINE Ints add_i8(Ints a, Ints b) {
  return vreinterpretq_s16_u8(vaddq_u8(vreinterpretq_u8_s16(a), vreinterpretq_u8_s16(b)));
}
UR_INLINE Ints add_i16(Ints a, Ints b) { return vaddq_s16(a, b); }
UR_INLINE Ints add_i32(Ints a, Ints b) {
  return vreinterpretq_s16_u32(vaddq_u32(vreinterpretq_u32_s16(a), vreinterpretq_u32_s16(b)));
}
UR_INLINE Ints relu_i16(Ints a) { return vmaxq_s16(a, vdupq_n_s16(0)); }
UR_INLINE Ints dot_i16(Ints a, Ints b) {
  return vreinterpretq_s16_s32(vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)));
}
UR_INLINE Ints dot_u8(Ints a, Ints b) {
  const uint8x16_t x = vreinterpretq_u8_s16(a), y = vreinterpretq_u8_s16(b);
  return vreinterpretq_s16_u32(vpaddlq_u16(vpaddq_u16(vmull_u8(vget_low_u8(x), vget_low_u8(y)), vmull_high_u8(x, y))));
}
UR_INLINE Floats floats_from_i32(Ints a) { return vcvtq_f32_s32(vreinterpretq_s32_s16(a)); }
UR_INLINE Floats floats_from_u16(const uint16_t *from) { return vcvtq_f32_u32(vmovl_u16(vld1_u16(from))); }
#define floats_gather(from, step) vld1q_f32(((const float[4]){FOUR_OF(from, step)}))
#define floats_any_above(a, b) (vmaxvq_u32(vcgtq_f32(a, b)) != 0)

#elif !defined(UR_PLAIN_C) && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define SIMD_BYTES 16
#define SIMD_WASM
typedef v128_t Floats, Doubles, Ints;
#define SIMD(T, name) T(wasm_f32x4_##name, wasm_f64x2_##name)
#define SIMD_MAX(T, a, b) SIMD(T, pmax)(b, a) /* Its `max` takes several instructions on x86. */
#define SIMD_SPLAT(T) SIMD(T, splat)
#define SIMD_LOAD(T) wasm_v128_load
#define SIMD_STORE(T) wasm_v128_store
#define SIMD_ABS(T, a) SIMD(T, abs)(a)
#define SIMD_ABOVE(T, a, b) SIMD(T, gt)(a, b)
#define SIMD_SELECT(T, mask, a, b) wasm_v128_bitselect(a, b, mask)
#define SIMD_ZIP_LOW(T, a, b) T(wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), wasm_i64x2_shuffle(a, b, 0, 2))
#define SIMD_ZIP_HIGH(T, a, b) T(wasm_i32x4_shuffle(a, b, 2, 6, 3, 7), wasm_i64x2_shuffle(a, b, 1, 3))
#define ints_load wasm_v128_load
#define ints_load_unaligned wasm_v128_load
#define add_i8 wasm_i8x16_add
#define add_i16 wasm_i16x8_add
#define add_i32 wasm_i32x4_add
#define dot_i16 wasm_i32x4_dot_i16x8
#define floats_from_i32 wasm_f32x4_convert_i32x4
UR_INLINE Ints relu_i16(Ints a) { return wasm_i16x8_max(a, wasm_i16x8_splat(0)); }
UR_INLINE Ints dot_u8(Ints a, Ints b) {
  const Ints low = wasm_i16x8_splat(255), even = dot_i16(wasm_v128_and(a, low), wasm_v128_and(b, low));
  return add_i32(even, dot_i16(wasm_u16x8_shr(a, 8), wasm_u16x8_shr(b, 8)));
}
UR_INLINE Floats floats_from_u16(const uint16_t *from) { return floats_from_i32(wasm_u32x4_load16x4(from)); }
#define floats_gather(from, step) wasm_f32x4_make(FOUR_OF(from, step))
#define floats_any_above(a, b) wasm_v128_any_true(wasm_f32x4_gt(a, b))

#else
#define SIMD_BYTES 4
typedef float Floats;
typedef double Doubles;
typedef union {
  uint8_t u8[4];
  int16_t i16[2];
  uint32_t u32;
} Ints;
#define SIMD(T, name) PLAIN_##name
#define PLAIN_add(a, b) ((a) + (b))
#define PLAIN_sub(a, b) ((a) - (b))
#define PLAIN_mul(a, b) ((a) * (b))
#define PLAIN_max(a, b) ((a) > (b) ? (a) : (b))
#define PLAIN_store(to, a) (*(to) = (a))
#define SIMD_SPLAT(T)
#define SIMD_LOAD(T) *
#define SIMD_STORE(T) PLAIN_store
#define SIMD_ABS(T, a) T(fabsf, fabs)(a)
#define SIMD_ABOVE(T, a, b) ((a) > (b))
#define SIMD_SELECT(T, mask, a, b) ((mask) ? (a) : (b))
#define SIMD_ZIP_LOW(T, a, b) (a)
#define SIMD_ZIP_HIGH(T, a, b) (b)
UR_INLINE Ints ints_load(const void *from) {
  Ints a;
  memcpy(&a, from, sizeof a);
  return a;
}
UR_INLINE Ints ints_load_unaligned(const void *from) { return ints_load(from); }
UR_INLINE Ints add_i8(Ints a, Ints b) {
  for (int k = 0; k < 4; k++) a.u8[k] = (uint8_t)(a.u8[k] + b.u8[k]);
  return a;
}
UR_INLINE Ints add_i16(Ints a, Ints b) {
  return (Ints){.i16 = {(int16_t)(a.i16[0] + b.i16[0]), (int16_t)(a.i16[1] + b.i16[1])}};
}
UR_INLINE Ints add_i32(Ints a, Ints b) { return (Ints){.u32 = a.u32 + b.u32}; }
UR_INLINE Ints relu_i16(Ints a) { return (Ints){.i16 = {PLAIN_max(a.i16[0], 0), PLAIN_max(a.i16[1], 0)}}; }
UR_INLINE Ints dot_i16(Ints a, Ints b) {
  return (Ints){.u32 = (uint32_t)(a.i16[0] * b.i16[0]) + (uint32_t)(a.i16[1] * b.i16[1])};
}
UR_INLINE Ints dot_u8(Ints a, Ints b) {
  return (Ints){.u32 = (uint32_t)(a.u8[0] * b.u8[0] + a.u8[1] * b.u8[1] + a.u8[2] * b.u8[2] + a.u8[3] * b.u8[3])};
}
UR_INLINE Floats floats_from_i32(Ints a) { return (float)(int32_t)a.u32; }
UR_INLINE Floats floats_from_u16(const uint16_t *from) { return *from; }
#define floats_gather(from, step) (*(from))
#define floats_any_above(a, b) ((a) > (b))
#endif

#define FLOATS (SIMD_BYTES / 4)
#define DOUBLES ((SIMD_BYTES + 7) / 8)
#define FOUR_OF(from, step) (from)[0], (from)[step], (from)[2 * (step)], (from)[3 * (step)]
#define IF_FLOAT(of_float, of_double) of_float
#define IF_DOUBLE(of_float, of_double) of_double

#ifndef SIMD_MAX
#define SIMD_MAX(T, a, b) SIMD(T, max)(a, b)
#endif
#ifndef SIMD_JOIN_LOW
#define SIMD_JOIN_LOW(T, a, b) (a)
#define SIMD_JOIN_HIGH(T, a, b) (b)
#endif

/* `if_above` gives `a` where x > y, and `b` elsewhere. Of 0 and -0, `max` may give either. `transpose` takes N
registers as an N x N matrix, in place: by zips, which interleave two registers, and then by joins. */
#define DEFINE_REALS(name, Vector, real, N, T)                                                                      \
  UR_INLINE Vector name##_splat(real a) { return SIMD_SPLAT(T)(a); }                                                \
  UR_INLINE Vector name##_load(const real *from) { return SIMD_LOAD(T)(from); }                                     \
  UR_INLINE void name##_store(real *to, Vector a) { SIMD_STORE(T)(to, a); }                                         \
  UR_INLINE Vector name##_add(Vector a, Vector b) { return SIMD(T, add)(a, b); }                                    \
  UR_INLINE Vector name##_sub(Vector a, Vector b) { return SIMD(T, sub)(a, b); }                                    \
  UR_INLINE Vector name##_mul(Vector a, Vector b) { return SIMD(T, mul)(a, b); }                                    \
  UR_INLINE Vector name##_max(Vector a, Vector b) { return SIMD_MAX(T, a, b); }                                     \
  UR_INLINE Vector name##_abs(Vector a) { return SIMD_ABS(T, a); }                                                  \
  UR_INLINE Vector name##_if_above(Vector x, Vector y, Vector a, Vector b) {                                        \
    return SIMD_SELECT(T, SIMD_ABOVE(T, x, y), a, b);                                                               \
  }                                                                                                                 \
  UR_INLINE void name##_transpose(Vector *rows) {                                                                   \
    enum { HALF = 8 / sizeof(real) }; /* half of the elements in 16 bytes */                                        \
    Vector out[N + 1];                                                                                              \
    UR_UNROLL for (int round = 0; round < (N > 1 ? HALF : 0); round++) {                                            \
      UR_UNROLL for (int row = 0; row < N; row += 2) {                                                              \
        const int first = row - row % (2 * HALF) / 2;                                                               \
        out[row] = SIMD_ZIP_LOW(T, rows[first], rows[first + HALF]);                                                \
        out[row + 1] = SIMD_ZIP_HIGH(T, rows[first], rows[first + HALF]);                                           \
      }                                                                                                             \
      UR_UNROLL for (int row = 0; row < N; row++) rows[row] = out[row];                                             \
    }                                                                                                               \
    UR_UNROLL for (int row = 0; row < N / 2; row++) {                                                               \
      const Vector a = rows[row], b = rows[row + N / 2];                                                            \
      rows[row] = SIMD_JOIN_LOW(T, a, b), rows[row + N / 2] = SIMD_JOIN_HIGH(T, a, b);                              \
    }                                                                                                               \
  }

DEFINE_REALS(floats, Floats, float, FLOATS, IF_FLOAT)
DEFINE_REALS(doubles, Doubles, double, DOUBLES, IF_DOUBLE)

/* `a > b ? a : b` for one float. V8, which runs WebAssembly in Node and Chrome, would make that a branch. */
UR_INLINE float larger(float a, float b) {
#ifdef SIMD_WASM
  return wasm_f32x4_extract_lane(floats_max(floats_splat(a), floats_splat(b)), 0);
#else
  return a > b ? a : b;
#endif
}

/* A scheduling barrier, by a dummy store: `value` is computed before any later load. V8 otherwise does all the loads
of a long sum first, and runs out of registers. */
#ifdef SIMD_WASM
#define COMPUTE_NOW(value) ((void)(*(volatile v128_t *)&(v128_t){0} = (value)))
#else
#define COMPUTE_NOW(value) ((void)0)
#endif

#define EIGHT_PARTS (8 / FLOATS)

typedef struct {
  Floats part[EIGHT_PARTS];
} Eight;

#define EACH_PART UR_UNROLL for (int k = 0; k < EIGHT_PARTS; k++)
#define RETURN_PARTS(value)        \
  Eight out;                       \
  EACH_PART out.part[k] = (value); \
  return out

UR_INLINE Eight splat8(float a) { RETURN_PARTS(floats_splat(a)); }
UR_INLINE Eight load8(const float *from) { RETURN_PARTS(floats_load(from + k * FLOATS)); }
UR_INLINE Eight load8_u16(const uint16_t *from) { RETURN_PARTS(floats_from_u16(from + k * FLOATS)); }
UR_INLINE void store8(float *to, Eight a) { EACH_PART floats_store(to + k * FLOATS, a.part[k]); }
UR_INLINE Eight add8(Eight a, Eight b) { RETURN_PARTS(floats_add(a.part[k], b.part[k])); }
UR_INLINE Eight sub8(Eight a, Eight b) { RETURN_PARTS(floats_sub(a.part[k], b.part[k])); }
UR_INLINE Eight mul8(Eight a, Eight b) { RETURN_PARTS(floats_mul(a.part[k], b.part[k])); }

/* `a` where x > y, and `b` elsewhere. */
UR_INLINE Eight if_above8(Eight x, Eight y, Eight a, Eight b) {
  RETURN_PARTS(floats_if_above(x.part[k], y.part[k], a.part[k], b.part[k]));
}

/* Exactly `a > b ? a : b`, also for 0 and -0. */
UR_INLINE Eight max8(Eight a, Eight b) {
#ifdef SIMD_MAX_ORDERS_ZEROS
  return if_above8(a, b, a, b);
#else
  RETURN_PARTS(floats_max(a.part[k], b.part[k]));
#endif
}

UR_INLINE int any_above8(Eight a, float b) {
  int found = 0;
  EACH_PART found |= floats_any_above(a.part[k], floats_splat(b));
  return found != 0;
}

/* from[0], from[step], from[2 * step]... */
UR_INLINE Eight gather8(const float *from, size_t step) {
  if (step == 1) return load8(from);
  RETURN_PARTS(floats_gather(from + k * FLOATS * step, step));
}

/* ((a0 + a4) + (a2 + a6)) + ((a1 + a5) + (a3 + a7)) */
UR_INLINE float sum8(Eight a) {
#ifdef X86
#if SIMD_BYTES == 32
  __m128 sum = _mm_add_ps(_mm256_castps256_ps128(a.part[0]), _mm256_extractf128_ps(a.part[0], 1));
#else
  __m128 sum = _mm_add_ps(a.part[0], a.part[1]);
#endif
  sum = _mm_add_ps(sum, _mm_movehl_ps(sum, sum));
  return _mm_cvtss_f32(_mm_add_ss(sum, _mm_shuffle_ps(sum, sum, 1)));
#else
  float four[4];
  UR_UNROLL for (int k = 0; k < EIGHT_PARTS / 2; k++) {
    floats_store(four + k * FLOATS, floats_add(a.part[k], a.part[k + EIGHT_PARTS / 2]));
  }
  return (four[0] + four[2]) + (four[1] + four[3]);
#endif
}

#endif
