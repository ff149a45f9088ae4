/* The classic evaluator by table look-up, for paths of at most 16 squares where no piece enters on a shared one.
 * There the odds of a hit are a sum over the hunter's pieces, so the progress at risk is a dot product. */
#ifndef UR_CLASSIC_H
#define UR_CLASSIC_H

#include "ur/evaluation/sums.h"

/* What some of a side's pieces add up to. */
typedef struct {
  uint8_t threat[16]; /* the throws that can hit each of the opponent's squares */
  uint8_t stake[16];  /* the progress that would be lost on each of its own */
} ClassicRow;

typedef struct {
  ClassicRow rows[2][256]; /* by the pieces on squares 1-8, and on 9-16 */
  float worth[4][256];     /* the part of the logit that needs no opponent, by each byte of `Pieces >> 1` */
  float risk[2][8];        /* [whether I roll next]: four times the weight of my threats, four times that of theirs */
  float tempo[2];
} ClassicTables;

UR_INLINE float classic_worth(const ClassicTables *tables, uint32_t side) {
  return tables->worth[0][side >> 1 & 255] + tables->worth[1][side >> 9 & 255] + tables->worth[3][side >> 25];
}

#ifdef __AVX2__
UR_INLINE __m256i classic_row(const ClassicTables *tables, uint32_t side) {
  return _mm256_add_epi8(_mm256_loadu_si256((const __m256i *)&tables->rows[0][side >> 1 & 255]),
                         _mm256_loadu_si256((const __m256i *)&tables->rows[1][side >> 9 & 255]));
}

UR_INLINE float classic_risk(const ClassicTables *tables, uint32_t me, uint32_t you, int my_roll) {
  __m256i theirs = _mm256_permute4x64_epi64(classic_row(tables, you), 0x4e);
  __m256i sums = _mm256_madd_epi16(_mm256_maddubs_epi16(classic_row(tables, me), theirs), _mm256_set1_epi16(1));
  return ur_total(_mm256_mul_ps(_mm256_cvtepi32_ps(sums), _mm256_loadu_ps(tables->risk[my_roll])));
}
#else
#if defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#endif

/* The progress at stake on each four squares, weighted. The fours are rounded apart, to give the same bits as above. */
UR_INLINE void classic_at_stake(const ClassicTables *tables, uint32_t prey, uint32_t hunter, const float *weights,
                                float *fours) {
  const uint8_t *low = tables->rows[0][hunter >> 1 & 255].threat, *high = tables->rows[1][hunter >> 9 & 255].threat;
  const uint8_t *early = tables->rows[0][prey >> 1 & 255].stake, *late = tables->rows[1][prey >> 9 & 255].stake;
#if defined(__aarch64__) || defined(_M_ARM64)
  const uint8x16_t threat = vaddq_u8(vld1q_u8(low), vld1q_u8(high)), stake = vaddq_u8(vld1q_u8(early), vld1q_u8(late));
  const uint16x8_t twos = vpaddq_u16(vmull_u8(vget_low_u8(threat), vget_low_u8(stake)), vmull_high_u8(threat, stake));
  vst1q_f32(fours, vmulq_f32(vld1q_f32(weights), vcvtq_f32_u32(vpaddlq_u16(twos))));
#else
  union {
    uint16_t each[16];
    uint32_t twos[8];
  } stakes;
  for (int i = 0; i < 16; i++) stakes.each[i] = (uint16_t)((uint8_t)(low[i] + high[i]) * (uint8_t)(early[i] + late[i]));
  UR_VECTORISE for (int i = 0; i < 4; i++) {
    const uint32_t halves = stakes.twos[2 * i] + stakes.twos[2 * i + 1];
    fours[i] = weights[i] * (float)(int32_t)((halves & 0xffff) + (halves >> 16));
  }
#endif
}

UR_INLINE float classic_risk(const ClassicTables *tables, uint32_t me, uint32_t you, int my_roll) {
  float fours[8];
  classic_at_stake(tables, you, me, tables->risk[my_roll], fours);
  classic_at_stake(tables, me, you, tables->risk[my_roll] + 4, fours + 4);
  return ur_total_of_eight(fours);
}
#endif

#endif
