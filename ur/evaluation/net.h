/* The network. Each window on the position picks a row of 64 integers, and the rows are added. The first half of that
 * sum times the second, in fours, gives 8 units. One more window picks a head, in which the units feed the logit
 * directly and through one ReLU layer. Both kernels do the same operations in the same order, so they agree to the
 * last bit. */
#ifndef UR_NET_H
#define UR_NET_H

#include "ur/evaluation/sums.h"

#define NET_WINDOWS 7
#define NET_WIDTH 64
#define NET_RECTIFIED 16 /* so many of the sums count as 0 when they are negative */
#define NET_UNITS 8
#define NET_BATCH 256

/* A window's row number is a sum over the pieces, so ten bits of a side's pieces give their share of all of them. */
typedef struct {
  uint16_t shares[2][3][1024][NET_WINDOWS + 1]; /* [0 for the side about to roll][which ten bits][those bits][window] */
} NetIndex;

typedef struct {
  float hidden[NET_UNITS][NET_UNITS]; /* [from][to] */
  float bias[NET_UNITS];
  float output[NET_UNITS];
  float direct[NET_UNITS];
} NetHead;

typedef struct {
  NetIndex index;
  const int16_t *rows; /* scaled so that no sum overflows */
  const void *heads;
  int version; /* of the file */
} NetTables;

/* Each window's row, and last the head. */
UR_INLINE void net_picks(const NetIndex *index, uint64_t position, uint16_t *__restrict picks) {
  uint32_t me = (uint32_t)position, you = (uint32_t)(position >> 32);
  const uint16_t *a = index->shares[0][0][me >> 1 & 1023], *b = index->shares[0][1][me >> 11 & 1023];
  const uint16_t *c = index->shares[0][2][me >> 21], *d = index->shares[1][0][you >> 1 & 1023];
  const uint16_t *e = index->shares[1][1][you >> 11 & 1023], *f = index->shares[1][2][you >> 21];
#ifdef __AVX2__
#define NET_ADD(x, y) _mm_add_epi16(_mm_loadu_si128((const __m128i *)x), _mm_loadu_si128((const __m128i *)y))
  _mm_storeu_si128((__m128i *)picks, _mm_add_epi16(_mm_add_epi16(NET_ADD(a, b), NET_ADD(c, d)), NET_ADD(e, f)));
#undef NET_ADD
#else
  UR_VECTORISE
  for (int w = 0; w <= NET_WINDOWS; w++) picks[w] = (uint16_t)(a[w] + b[w] + c[w] + d[w] + e[w] + f[w]);
#endif
}

UR_INLINE void net_sums(const int16_t *rows, const uint16_t *picks, int16_t *__restrict sums) {
  const int16_t *picked[NET_WINDOWS];
  for (int w = 0; w < NET_WINDOWS; w++) picked[w] = rows + (size_t)picks[w] * NET_WIDTH;
  UR_VECTORISE
  for (int i = 0; i < NET_WIDTH; i++) {
    int16_t sum = 0;
    for (int w = 0; w < NET_WINDOWS; w++) sum = (int16_t)(sum + picked[w][i]);
    sums[i] = sum;
  }
}

/* Unsigned, so that no file can cause an overflow. */
UR_INLINE uint32_t net_pair(const int16_t *sums, int at) {
  return (uint32_t)(sums[at] * sums[at + 32]) + (uint32_t)(sums[at + 1] * sums[at + 33]);
}

UR_INLINE void net_units(const int16_t *rows, const uint16_t *picks, float *__restrict units) {
#ifdef __AVX2__
  const __m256i *row = (const __m256i *)(rows + (size_t)picks[0] * NET_WIDTH);
  __m256i sums[4] = {row[0], row[1], row[2], row[3]};
  for (int w = 1; w < NET_WINDOWS; w++) {
    row = (const __m256i *)(rows + (size_t)picks[w] * NET_WIDTH);
    for (int i = 0; i < 4; i++) sums[i] = _mm256_add_epi16(sums[i], row[i]);
  }
  __m256i rectified = _mm256_madd_epi16(_mm256_max_epi16(sums[0], _mm256_setzero_si256()), sums[2]);
  _mm256_storeu_ps(units, _mm256_cvtepi32_ps(_mm256_add_epi32(rectified, _mm256_madd_epi16(sums[1], sums[3]))));
#else
  int16_t sums[NET_WIDTH];
  net_sums(rows, picks, sums);
  UR_VECTORISE
  for (int i = 0; i < NET_RECTIFIED; i++) sums[i] = sums[i] > 0 ? sums[i] : 0;
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++) units[i] = (float)(int32_t)(net_pair(sums, 2 * i) + net_pair(sums, 2 * i + 16));
#endif
}

/* `out` = `bias` + `in` times a square matrix, whose `size` is a multiple of 4. */
UR_INLINE void net_layer(int size, const float *in, const float *matrix, const float *bias, float *__restrict out) {
  UR_VECTORISE
  for (int to = 0; to < size; to++) {
    float sum = bias[to], terms[4];
    for (int from = 0; from < size; from += 4) {
      for (int i = 0; i < 4; i++) terms[i] = in[from + i] * matrix[(from + i) * size + to];
      sum += (terms[0] + terms[1]) + (terms[2] + terms[3]);
    }
    out[to] = sum;
  }
}

/* Leaves in `hidden` that layer's sums, before the ReLU. */
UR_INLINE float net_logit(const NetHead *head, const float *units, float *__restrict hidden) {
  float terms[NET_UNITS];
  net_layer(NET_UNITS, units, head->hidden[0], head->bias, hidden);
  UR_VECTORISE
  for (int i = 0; i < NET_UNITS; i++)
    terms[i] = (hidden[i] > 0 ? hidden[i] : 0) * head->output[i] + units[i] * head->direct[i];
  return ur_total_of_eight(terms);
}

#include "ur/evaluation/net_v1.h"

/* For each of up to NET_BATCH positions (the side about to roll in the low half), the logit of that side's chance.
 * Stage by stage, so that the processor overlaps the waits of different positions. */
UR_INLINE void net_scores(const NetTables *net, const uint64_t *positions, int total, float *logits) {
  uint16_t picks[NET_BATCH][NET_WINDOWS + 1];
  float units[NET_BATCH][NET_UNITS], hidden[NET_UNITS];
  const NetHead *heads = (const NetHead *)net->heads;
  const int16_t *rows = net->rows;
  for (int i = 0; i < total; i++) net_picks(&net->index, positions[i], picks[i]);
  if (total > 0 && net->version == 1) {
    net_v1_scores(net, picks[0], total, logits);
    return;
  }
  for (int i = 0; i < total; i++) net_units(rows, picks[i], units[i]);
  for (int i = 0; i < total; i++) logits[i] = net_logit(heads + picks[i][NET_WINDOWS], units[i], hidden);
}

#endif
