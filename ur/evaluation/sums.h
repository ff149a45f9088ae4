/* Sums of a few floats, in an order that is the same with and without vectors. */
#ifndef UR_TOTAL_H
#define UR_TOTAL_H

#include "ur/bits.h"

#ifdef __AVX2__
#include <immintrin.h>

UR_INLINE float ur_total(__m256 eight) {
  __m128 total = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
  total = _mm_add_ps(total, _mm_movehl_ps(total, total));
  return _mm_cvtss_f32(_mm_add_ss(total, _mm_movehdup_ps(total)));
}

UR_INLINE float ur_total_of_eight(const float *terms) { return ur_total(_mm256_loadu_ps(terms)); }
#else
UR_INLINE float ur_total_of_eight(const float *terms) {
  float four[4];
  for (int i = 0; i < 4; i++) four[i] = terms[i] + terms[i + 4];
  return (four[0] + four[2]) + (four[1] + four[3]);
}
#endif

#endif
