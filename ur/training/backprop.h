/* The network of evaluation/net.h in floats, forwards and backwards. Each `by_x` is the loss's gradient by x. */
#ifndef UR_PASSES_H
#define UR_PASSES_H

#include "ur/evaluation/net.h"

/* Floats alone, so that the optimiser can take them as one array. */
typedef struct {
  NetLayers layers;
  float offset[NET_WIDTH]; /* added to every sum of rows */
} Dense;

/* Here unit i is sums[i] * sums[i + 32] + sums[i + 16] * sums[i + 48], which needs no shuffle. */
typedef struct {
  float sums[NET_WIDTH];
  float units[NET_UNITS];
  float hidden[NET_UNITS];
} Trace;

/* Gives the logit. */
static float net_forward(const Dense *__restrict dense, float **rows, Trace *__restrict trace) {
  float *sums = trace->sums;
  for (int i = 0; i < NET_WIDTH; i++) {
    float sum = dense->offset[i];
    for (int w = 0; w < NET_WINDOWS; w++) sum += rows[w][i];
    sums[i] = sum;
  }
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++) trace->units[i] = sums[i] * sums[i + 32] + sums[i + 16] * sums[i + 48];
  net_hidden(&dense->layers, trace->units, trace->hidden);
  return net_logit(&dense->layers, trace->units, trace->hidden);
}

/* Adds to `gradient`, fills in `by_sums`, and gives its squared length. `transposed` is the hidden layer's matrix. */
static float net_backward(const Dense *__restrict dense, const float *__restrict transposed,
                          const Trace *__restrict trace, float by_logit, Dense *__restrict gradient,
                          float *__restrict by_sums) {
  float by_hidden[NET_UNITS], directly[NET_UNITS], by_units[NET_UNITS], squares[NET_UNITS];
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++) {
    float by_active = trace->hidden[i] > 0 ? by_logit : 0;
    by_hidden[i] = by_active * dense->layers.output[i];
    directly[i] = by_logit * dense->layers.direct[i];
    gradient->layers.bias[i] += by_hidden[i];
    gradient->layers.output[i] += by_active * trace->hidden[i];
    gradient->layers.direct[i] += by_logit * trace->units[i];
  }
  UR_VECTORISE
  for (int to = 0; to < NET_UNITS; to++)
    for (int from = 0; from < NET_UNITS; from++) gradient->layers.hidden[from][to] += trace->units[from] * by_hidden[to];
  net_layer(by_hidden, transposed, directly, by_units);
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++) {
    float squared = 0;
    for (int at = 0; at < NET_WIDTH; at += NET_UNITS) {
      float by_sum = by_sums[at + i] = by_units[i] * trace->sums[(at ^ 32) + i];
      gradient->offset[at + i] += by_sum;
      squared += by_sum * by_sum;
    }
    squares[i] = squared;
  }
  return ur_total_of_sixteen(squares);
}

UR_INLINE void net_descend(float *__restrict row, const float *__restrict by_sums, float stride) {
  for (int i = 0; i < NET_WIDTH; i++) row[i] -= stride * by_sums[i];
}

#endif
