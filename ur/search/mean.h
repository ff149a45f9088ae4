/* The mean over the rolls. Every search and every sweep sums in this one order, and so gets the same bits. */
#ifndef UR_MEAN_H
#define UR_MEAN_H

#include "ur/bits.h"

/* The value of a roll is `by_roll[roll * step]`. */
UR_INLINE float roll_mean(const float *chances, const float *by_roll, int step, int rolls) {
  const float mean = (chances[0] * by_roll[0] + chances[4] * by_roll[4 * step]) +
                     (chances[1] * by_roll[step] + chances[3] * by_roll[3 * step]) + chances[2] * by_roll[2 * step];
  return rolls <= 5 ? mean : mean + (chances[5] * by_roll[5 * step] + chances[6] * by_roll[(rolls - 1) * step]);
}

#endif
