/* A panel's row of floats as one AVX2 register. See sweep.h. */
#include <immintrin.h>

#define vec __m256
#define VECS 1
#define SPLAT(x) _mm256_set1_ps(x)
#define LOAD(from) _mm256_loadu_ps(from)
#define STORE(to, a) _mm256_storeu_ps(to, a)
#define ADD(a, b) _mm256_add_ps(a, b)
#define SUB(a, b) _mm256_sub_ps(a, b)
#define MUL(a, b) _mm256_mul_ps(a, b)
#define MAX(a, b) _mm256_max_ps(a, b)
#define ABS(a) _mm256_andnot_ps(SPLAT(-0.0f), a)
#define UNLESS_NO_WAY(a, b) _mm256_blendv_ps(a, b, _mm256_cmp_ps(a, SPLAT(NO_WAY), _CMP_EQ_OQ))

/* Transposes eight rows, of which the first `rows` exist and the rest count as 0, and changes their sign. */
UR_INLINE void NAME(hand_over)(const vec* from, const int rows, vec* to) {
  vec in[8], pairs[8], fours[8];
  UNROLLED for (int row = 0; row < 8; row++) in[row] = row < rows ? SUB(SPLAT(0), from[row]) : SPLAT(0);
  UNROLLED for (int row = 0; row < 8; row += 2) {
    pairs[row] = _mm256_unpacklo_ps(in[row], in[row + 1]);
    pairs[row + 1] = _mm256_unpackhi_ps(in[row], in[row + 1]);
  }
  UNROLLED for (int row = 0; row < 8; row += 2) {
    const int pair = (row & 4) + (row >> 1 & 1);
    fours[row] = _mm256_shuffle_ps(pairs[pair], pairs[pair + 2], 0x44);
    fours[row + 1] = _mm256_shuffle_ps(pairs[pair], pairs[pair + 2], 0xee);
  }
  UNROLLED for (int row = 0; row < 4; row++) {
    to[row] = _mm256_insertf128_ps(fours[row], _mm256_castps256_ps128(fours[row + 4]), 1);
    to[row + 4] = _mm256_permute2f128_ps(fours[row], fours[row + 4], 0x31);
  }
}
