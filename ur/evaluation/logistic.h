/* The logistic function, written so that compilers vectorise a loop over it. */
#ifndef UR_LOGISTIC_H
#define UR_LOGISTIC_H

#include <string.h>

#include "ur/bits.h"

/* The chance for `logit`, less one half, to within 1e-7. Infinity gives exactly one half. */
UR_INLINE float squash(float logit) {
  float power = -1.44269504f * logit; /* exp(-logit) is 2 to this power */
  power = power < -40.f ? -40.f : power;
  power = power > 40.f ? 40.f : power;
  int32_t whole = (int32_t)(power + 127.5f); /* the nearest integer, with the bias of a float's exponent */
  float x = power - (float)(whole - 127), x2 = x * x, scale;
  whole <<= 23;
  memcpy(&scale, &whole, sizeof scale);
  float tail = (0.00961813f + 0.00133908f * x) + 0.00015404f * x2;
  float rest = (1.f + 0.69314718f * x) + x2 * ((0.24022651f + 0.05550339f * x) + x2 * tail);
  return 1.f / (1.f + scale * rest) - .5f;
}

/* Squashes eight logits in place. */
UR_INLINE void squash_eight(float *logits) {
  UR_VECTORISE
  for (int i = 0; i < 8; i++) logits[i] = squash(logits[i]);
}

#endif
