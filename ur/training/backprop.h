/* The forward pass and backpropagation for the network of evaluation/net.h, in floats. Each `by_x` is the gradient of
 * the loss with respect to x. */
#ifndef UR_BACKPROP_H
#define UR_BACKPROP_H

#include "ur/evaluation/net.h"

/* One position's activations. Here unit i takes the sums i, i + 8, i + 16 and i + 24, which needs no shuffle. */
typedef struct {
  float sums[NET_WIDTH];
  float units[NET_UNITS];
  float hidden[NET_UNITS];
} Trace;

UR_INLINE void net_forward(const float *rows, const uint16_t *picks, Trace *__restrict trace) {
  const float *picked[NET_WINDOWS];
  float *sums = trace->sums;
  for (int w = 0; w < NET_WINDOWS; w++) picked[w] = rows + (size_t)picks[w] * NET_WIDTH;
  for (int i = 0; i < NET_WIDTH; i++) {
    float sum = picked[0][i];
    for (int w = 1; w < NET_WINDOWS; w++) sum += picked[w][i];
    sums[i] = sum;
  }
  UR_VECTORISE
  for (int i = 0; i < NET_RECTIFIED; i++) sums[i] = sums[i] > 0 ? sums[i] : 0;
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++)
    trace->units[i] = (sums[i] * sums[i + 32] + sums[i + 8] * sums[i + 40]) +
                      (sums[i + 16] * sums[i + 48] + sums[i + 24] * sums[i + 56]);
}

/* Adds to `gradient`, and fills in `by_sums`. `transposed` is the hidden layer's matrix. */
static void net_backward(const NetHead *__restrict head, const float *__restrict transposed,
                         const Trace *__restrict trace, float by_logit, NetHead *__restrict gradient,
                         float *__restrict by_sums) {
  float by_hidden[NET_UNITS], directly[NET_UNITS], by_units[NET_UNITS];
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++) {
    float by_active = trace->hidden[i] > 0 ? by_logit : 0;
    by_hidden[i] = by_active * head->output[i];
    directly[i] = by_logit * head->direct[i];
    gradient->bias[i] += by_hidden[i];
    gradient->output[i] += by_active * trace->hidden[i];
    gradient->direct[i] += by_logit * trace->units[i];
  }
  UR_VECTORISE
  for (int to = 0; to < NET_UNITS; to++)
    for (int from = 0; from < NET_UNITS; from++) gradient->hidden[from][to] += trace->units[from] * by_hidden[to];
  net_layer(NET_UNITS, by_hidden, transposed, directly, by_units);
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++)
    for (int at = 0; at < NET_WIDTH; at += NET_UNITS) by_sums[at + i] = by_units[i] * trace->sums[(at ^ 32) + i];
  UR_VECTORISE
  for (int i = 0; i < NET_RECTIFIED; i++) by_sums[i] = trace->sums[i] > 0 ? by_sums[i] : 0;
}

/* `row` += `factor` times `other`. */
UR_INLINE void row_add(float *__restrict row, float factor, const float *__restrict other) {
  for (int i = 0; i < NET_WIDTH; i++) row[i] += factor * other[i];
}

/* `out` = `row` times a square matrix. Gives its squared length. */
static float row_times(const float *__restrict row, const float *__restrict matrix, float *__restrict out) {
  float squares[8];
  UR_VECTORISE
  for (int i = 0; i < 8; i++) {
    float sums[NET_WIDTH / 8] = {0}, squared = 0;
    for (int from = 0; from < NET_WIDTH; from++)
      for (int k = 0; k < NET_WIDTH / 8; k++) sums[k] += row[from] * matrix[from * NET_WIDTH + 8 * k + i];
    for (int k = 0; k < NET_WIDTH / 8; k++) out[8 * k + i] = sums[k], squared += sums[k] * sums[k];
    squares[i] = squared;
  }
  return sum8(load8(squares));
}

#endif
