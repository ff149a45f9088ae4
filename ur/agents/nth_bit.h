/* nth_bit(bits, n): the nth lowest set bit, counting from 0, or 0 if there is none. n is below 7. It has no branch. */
#ifndef UR_NTH_BIT_H
#define UR_NTH_BIT_H

#include "ur/bits.h"

#ifdef __AVX2__ /* The modules that are built for AVX2 have BMI2 too. */
#include <immintrin.h>

UR_INLINE uint32_t nth_bit(uint32_t bits, int skipped) { return _pdep_u32(1u << skipped, bits); }
#else
UR_INLINE uint32_t nth_bit(uint32_t bits, int skipped) {
  uint32_t rest[7];
  for (int at = 0; at < 7; at++, bits &= bits - 1) rest[at] = bits;
  return rest[skipped] & (0 - rest[skipped]);
}
#endif

#endif
