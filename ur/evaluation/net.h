/* The network. Each window on the position picks a row of 64 integers, and the rows are added. The first half of that
 * sum times the second, in pairs, gives 16 units; they feed the logit directly and through one ReLU layer of 16.
 * Both kernels do the same operations in the same order, so they agree to the last bit. */
#ifndef UR_NET_H
#define UR_NET_H

#include "ur/evaluation/sums.h"

#define NET_WINDOWS 7
#define NET_WIDTH 64
#define NET_UNITS 16
#define NET_BATCH 32

/* A window's row number is a sum over the pieces, so ten bits of a side's pieces give their share of all of them. */
typedef struct {
  uint16_t shares[2][3][1024][8]; /* [0 for the side about to roll][which ten bits][those bits][window] */
} NetIndex;

typedef struct {
  float hidden[NET_UNITS][NET_UNITS]; /* [from][to] */
  float bias[NET_UNITS];
  float output[NET_UNITS];
  float direct[NET_UNITS];
} NetLayers;

typedef struct {
  NetIndex index;
  NetLayers layers;
  const int16_t *rows; /* scaled so that no sum overflows */
} NetTables;

UR_INLINE void net_rows(const NetIndex *index, uint32_t me, uint32_t you, uint16_t *__restrict rows) {
  const uint16_t *a = index->shares[0][0][me >> 1 & 1023], *b = index->shares[0][1][me >> 11 & 1023];
  const uint16_t *c = index->shares[0][2][me >> 21], *d = index->shares[1][0][you >> 1 & 1023];
  const uint16_t *e = index->shares[1][1][you >> 11 & 1023], *f = index->shares[1][2][you >> 21];
#ifdef __AVX2__
#define NET_ADD(x, y) _mm_add_epi16(_mm_loadu_si128((const __m128i *)x), _mm_loadu_si128((const __m128i *)y))
  _mm_storeu_si128((__m128i *)rows, _mm_add_epi16(_mm_add_epi16(NET_ADD(a, b), NET_ADD(c, d)), NET_ADD(e, f)));
#undef NET_ADD
#else
  UR_VECTORISE
  for (int w = 0; w < 8; w++) rows[w] = (uint16_t)(a[w] + b[w] + c[w] + d[w] + e[w] + f[w]);
#endif
}

#ifdef __AVX2__
UR_INLINE void net_units(const NetTables *net, const uint16_t *rows, float *units) {
  const __m256i *row = (const __m256i *)(net->rows + (size_t)rows[0] * NET_WIDTH);
  __m256i sums[4] = {row[0], row[1], row[2], row[3]};
  for (int w = 1; w < NET_WINDOWS; w++) {
    row = (const __m256i *)(net->rows + (size_t)rows[w] * NET_WIDTH);
    for (int i = 0; i < 4; i++) sums[i] = _mm256_add_epi16(sums[i], row[i]);
  }
  _mm256_storeu_ps(units, _mm256_cvtepi32_ps(_mm256_madd_epi16(sums[0], sums[2])));
  _mm256_storeu_ps(units + 8, _mm256_cvtepi32_ps(_mm256_madd_epi16(sums[1], sums[3])));
}

/* `out` = `bias` + `in` times a square matrix. */
UR_INLINE void net_layer(const float *in, const float *matrix, const float *bias, float *out) {
  for (int to = 0; to < NET_UNITS; to += 8) {
    __m256 sum = _mm256_loadu_ps(bias + to), terms[4];
    for (int from = 0; from < NET_UNITS; from += 4) {
      for (int i = 0; i < 4; i++)
        terms[i] = _mm256_mul_ps(_mm256_set1_ps(in[from + i]), _mm256_loadu_ps(matrix + (from + i) * NET_UNITS + to));
      sum = _mm256_add_ps(sum, _mm256_add_ps(_mm256_add_ps(terms[0], terms[1]), _mm256_add_ps(terms[2], terms[3])));
    }
    _mm256_storeu_ps(out + to, sum);
  }
}
#else
UR_INLINE void net_units(const NetTables *net, const uint16_t *rows, float *units) {
  const int16_t *picked[NET_WINDOWS];
  int16_t sums[NET_WIDTH];
  for (int w = 0; w < NET_WINDOWS; w++) picked[w] = net->rows + (size_t)rows[w] * NET_WIDTH;
  UR_VECTORISE
  for (int i = 0; i < NET_WIDTH; i++) {
    int16_t sum = 0;
    for (int w = 0; w < NET_WINDOWS; w++) sum = (int16_t)(sum + picked[w][i]);
    sums[i] = sum;
  }
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++) { /* unsigned, so that no file can cause an overflow */
    uint32_t even = (uint32_t)(sums[2 * i] * sums[2 * i + 32]), odd = (uint32_t)(sums[2 * i + 1] * sums[2 * i + 33]);
    units[i] = (float)(int32_t)(even + odd);
  }
}

UR_INLINE void net_layer(const float *in, const float *matrix, const float *bias, float *out) {
  UR_VECTORISE
  for (int to = 0; to < NET_UNITS; to++) {
    float sum = bias[to], terms[4];
    for (int from = 0; from < NET_UNITS; from += 4) {
      for (int i = 0; i < 4; i++) terms[i] = in[from + i] * matrix[(from + i) * NET_UNITS + to];
      sum += (terms[0] + terms[1]) + (terms[2] + terms[3]);
    }
    out[to] = sum;
  }
}
#endif

UR_INLINE void net_hidden(const NetLayers *layers, const float *units, float *hidden) {
  net_layer(units, layers->hidden[0], layers->bias, hidden);
}

/* `hidden` holds that layer's sums, before the ReLU. */
UR_INLINE float net_logit(const NetLayers *layers, const float *units, const float *hidden) {
  float terms[NET_UNITS];
#ifdef __AVX2__
  for (int i = 0; i < NET_UNITS; i += 8) {
    __m256 active = _mm256_max_ps(_mm256_loadu_ps(hidden + i), _mm256_setzero_ps());
    __m256 direct = _mm256_mul_ps(_mm256_loadu_ps(units + i), _mm256_loadu_ps(layers->direct + i));
    _mm256_storeu_ps(terms + i, _mm256_add_ps(_mm256_mul_ps(active, _mm256_loadu_ps(layers->output + i)), direct));
  }
#else
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++)
    terms[i] = (hidden[i] > 0 ? hidden[i] : 0) * layers->output[i] + units[i] * layers->direct[i];
#endif
  return ur_total_of_sixteen(terms);
}

/* For each of up to NET_BATCH positions (the side about to roll in the low half), the logit of that side's chance.
 * Stage by stage, so that the processor overlaps the waits of different positions. */
UR_INLINE void net_scores(const NetTables *net, const uint64_t *positions, int total, float *logits) {
  uint16_t rows[NET_BATCH][8];
  float units[NET_BATCH][NET_UNITS], hidden[NET_BATCH][NET_UNITS];
  for (int i = 0; i < total; i++) net_rows(&net->index, (uint32_t)positions[i], (uint32_t)(positions[i] >> 32), rows[i]);
  for (int i = 0; i < total; i++) net_units(net, rows[i], units[i]);
  for (int i = 0; i < total; i++) net_hidden(&net->layers, units[i], hidden[i]);
  for (int i = 0; i < total; i++) logits[i] = net_logit(&net->layers, units[i], hidden[i]);
}

#endif
