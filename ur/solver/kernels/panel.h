/* A panel's row as one register of PANEL values of the type `real`, which has REAL_BYTES. See sweep.h.

A zip interleaves the low or the high halves of two registers. AVX2 does that within each 16 bytes, and needs a join of
those halves afterwards. */

#if defined(__AVX2__)
#include <immintrin.h>
#define PANEL (32 / REAL_BYTES)
#define vec BY_TYPE(__m256, __m256d)
#define OP(name) BY_TYPE(_mm256_##name##_ps, _mm256_##name##_pd)
#define UNLESS_NO_WAY(a, b) OP(blendv)(a, b, OP(cmp)(a, SPLAT(NO_WAY), _CMP_EQ_OQ))
#define JOIN_LOW(a, b) OP(insertf128)(a, BY_TYPE(_mm256_castps256_ps128, _mm256_castpd256_pd128)(b), 1)
#define JOIN_HIGH(a, b) OP(permute2f128)(a, b, 0x31)
#elif defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define PANEL (16 / REAL_BYTES)
#define vec BY_TYPE(__m128, __m128d)
#define OP(name) BY_TYPE(_mm_##name##_ps, _mm_##name##_pd)
#define UNLESS_NO_WAY(a, b) MAX(a, OP(add)(b, OP(and)(OP(cmpneq)(a, SPLAT(NO_WAY)), SPLAT(2 * NO_WAY))))
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define PANEL (16 / REAL_BYTES)
#define vec BY_TYPE(float32x4_t, float64x2_t)
#define OP(name) BY_TYPE(v##name##q_f32, v##name##q_f64)
#define SPLAT(x) BY_TYPE(vdupq_n_f32, vdupq_n_f64)((real)(x))
#define LOAD OP(ld1)
#define STORE OP(st1)
#define ABS OP(abs)
#define UNLESS_NO_WAY(a, b) OP(bsl)(OP(ceq)(a, SPLAT(NO_WAY)), b, a)
#define ZIP_LOW OP(zip1)
#define ZIP_HIGH OP(zip2)
#else
#include <math.h>
#define PANEL 1
#define vec real
#define SPLAT(x) ((real)(x))
#define LOAD(from) (*(from))
#define STORE(to, a) (*(to) = (a))
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ABS(a) ((real)fabs(a))
#define UNLESS_NO_WAY(a, b) ((a) == NO_WAY ? (b) : (a))
#endif

#ifndef SPLAT /* x86 */
#define SPLAT(x) OP(set1)((real)(x))
#define LOAD OP(loadu)
#define STORE OP(storeu)
#define ABS(a) OP(andnot)(SPLAT(-0.0), a)
#define ZIP_LOW OP(unpacklo)
#define ZIP_HIGH OP(unpackhi)
#endif

#if PANEL > 1
#define ADD OP(add)
#define SUB OP(sub)
#define MUL OP(mul)
#define MAX OP(max)
#endif

/* Transposes PANEL rows, of which the first `rows` exist and the rest count as 0, and changes their sign. */
UR_INLINE void NAME(hand_over)(const vec* from, const int rows, vec* to) {
  vec in[PANEL];
  UNROLLED for (int row = 0; row < PANEL; row++) in[row] = row < rows ? SUB(SPLAT(0), from[row]) : SPLAT(0);
#if PANEL > 1
  enum { HALF = 8 / REAL_BYTES }; /* of the values in 16 bytes */
  vec out[PANEL];
  UNROLLED for (int round = 0; round < HALF; round++) {
    UNROLLED for (int row = 0; row < PANEL; row += 2) {
      const int first = row - row % (2 * HALF) / 2;
      out[row] = ZIP_LOW(in[first], in[first + HALF]);
      out[row + 1] = ZIP_HIGH(in[first], in[first + HALF]);
    }
    UNROLLED for (int row = 0; row < PANEL; row++) in[row] = out[row];
  }
#endif
#ifdef JOIN_LOW
  UNROLLED for (int row = 0; row < PANEL / 2; row++) {
    to[row] = JOIN_LOW(in[row], in[row + PANEL / 2]);
    to[row + PANEL / 2] = JOIN_HIGH(in[row], in[row + PANEL / 2]);
  }
#else
  UNROLLED for (int row = 0; row < PANEL; row++) to[row] = in[row];
#endif
}
