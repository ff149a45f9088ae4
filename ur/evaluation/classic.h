/* The classic evaluator by table look-up, for paths of at most 16 squares where no piece enters on a shared one.
 * There the odds of a hit are a sum over the hunter's pieces, so the progress at risk is a dot product. */
#ifndef UR_CLASSIC_H
#define UR_CLASSIC_H

#include "ur/simd.h"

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

/* One register of the ClassicRow for all of a side's pieces. */
UR_INLINE Ints classic_row(const ClassicTables *tables, uint32_t side, int part) {
  const char *low = (const char *)&tables->rows[0][side >> 1 & 255];
  const char *high = (const char *)&tables->rows[1][side >> 9 & 255];
  return add_i8(ints_load_unaligned(low + part * SIMD_BYTES), ints_load_unaligned(high + part * SIMD_BYTES));
}

/* The weighted sum of (my threats . their stakes) and (my stakes . their threats), rounded four squares at a time. */
UR_INLINE float classic_risk(const ClassicTables *tables, uint32_t me, uint32_t you, int my_roll) {
  Eight fours;
  EACH_PART {
#if EIGHT_PARTS == 1
    const Ints theirs = ints_swap_halves(classic_row(tables, you, 0));
#else
    const Ints theirs = classic_row(tables, you, k ^ EIGHT_PARTS / 2);
#endif
    fours.part[k] = floats_from_i32(dot_u8(classic_row(tables, me, k), theirs));
  }
  return sum8(mul8(fours, load8(tables->risk[my_roll])));
}

#endif
