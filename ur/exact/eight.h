/* Eight floats at a time: one AVX2 register, two of NEON, or plain loops that compilers vectorise. */
#ifndef UR_EIGHT_H
#define UR_EIGHT_H

#include "ur/bits.h"

#define STRIDED(from, step) \
  from[0], from[step], from[2 * step], from[3 * step], from[4 * step], from[5 * step], from[6 * step], from[7 * step]

#ifdef __AVX2__
#include <immintrin.h>

typedef __m256 Eight;

#define splat _mm256_set1_ps
#define plus _mm256_add_ps
#define minus _mm256_sub_ps
#define times _mm256_mul_ps
#define larger _mm256_max_ps
#define store _mm256_storeu_ps

/* `a` where `x > y`, and `b` elsewhere. */
UR_INLINE Eight if_above(Eight x, Eight y, Eight a, Eight b) {
  return _mm256_blendv_ps(b, a, _mm256_cmp_ps(x, y, _CMP_GT_OQ));
}
UR_INLINE int any_above(Eight x, float y) { return _mm256_movemask_ps(_mm256_cmp_ps(x, splat(y), _CMP_GT_OQ)); }

UR_INLINE Eight load(const float *from, size_t step) {
  return step == 1 ? _mm256_loadu_ps(from) : _mm256_setr_ps(STRIDED(from, step));
}
UR_INLINE Eight load_whole(const uint16_t *from, size_t step) {
  const __m128i whole = step == 1 ? _mm_loadu_si128((const __m128i *)from) : _mm_setr_epi16(STRIDED(from, step));
  return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(whole));
}
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

typedef float32x4x2_t Eight;

#define EACH(value)                               \
  Eight out;                                      \
  for (int k = 0; k < 2; k++) out.val[k] = value; \
  return out

UR_INLINE Eight splat(float a) { EACH(vdupq_n_f32(a)); }
UR_INLINE Eight plus(Eight a, Eight b) { EACH(vaddq_f32(a.val[k], b.val[k])); }
UR_INLINE Eight minus(Eight a, Eight b) { EACH(vsubq_f32(a.val[k], b.val[k])); }
UR_INLINE Eight times(Eight a, Eight b) { EACH(vmulq_f32(a.val[k], b.val[k])); }
UR_INLINE Eight if_above(Eight x, Eight y, Eight a, Eight b) {
  EACH(vbslq_f32(vcgtq_f32(x.val[k], y.val[k]), a.val[k], b.val[k]));
}
UR_INLINE Eight larger(Eight a, Eight b) { return if_above(a, b, a, b); } /* NEON's own differs on 0 and -0 */
UR_INLINE void store(float *to, Eight a) { vst1q_f32(to, a.val[0]), vst1q_f32(to + 4, a.val[1]); }
UR_INLINE int any_above(Eight x, float y) { return vmaxnmvq_f32(vmaxnmq_f32(x.val[0], x.val[1])) > y; }

UR_INLINE Eight load_adjacent(const float *from) { EACH(vld1q_f32(from + 4 * k)); }
UR_INLINE Eight load(const float *from, size_t step) {
  return step == 1 ? load_adjacent(from) : load_adjacent((const float[8]){STRIDED(from, step)});
}
UR_INLINE Eight load_whole(const uint16_t *from, size_t step) {
  const uint16x8_t whole = step == 1 ? vld1q_u16(from) : vld1q_u16(((const uint16_t[8]){STRIDED(from, step)}));
  EACH(vcvtq_f32_u32(k ? vmovl_high_u16(whole) : vmovl_u16(vget_low_u16(whole))));
}
#else
typedef struct {
  float at[8];
} Eight;

#define EACH(value)                                           \
  Eight out;                                                  \
  UR_VECTORISE for (int k = 0; k < 8; k++) out.at[k] = value; \
  return out

UR_INLINE Eight splat(float a) { EACH(a); }
UR_INLINE Eight plus(Eight a, Eight b) { EACH(a.at[k] + b.at[k]); }
UR_INLINE Eight minus(Eight a, Eight b) { EACH(a.at[k] - b.at[k]); }
UR_INLINE Eight times(Eight a, Eight b) { EACH(a.at[k] * b.at[k]); }
UR_INLINE Eight larger(Eight a, Eight b) { EACH(a.at[k] > b.at[k] ? a.at[k] : b.at[k]); }
UR_INLINE Eight if_above(Eight x, Eight y, Eight a, Eight b) { EACH(x.at[k] > y.at[k] ? a.at[k] : b.at[k]); }
UR_INLINE Eight load(const float *from, size_t step) { EACH(from[k * step]); }
UR_INLINE Eight load_whole(const uint16_t *from, size_t step) { EACH(from[k * step]); }
UR_INLINE void store(float *to, Eight a) { *(Eight *)to = a; }
UR_INLINE int any_above(Eight x, float y) {
  int found = 0;
  for (int k = 0; k < 8; k++) found |= x.at[k] > y;
  return found;
}
#endif

#endif
