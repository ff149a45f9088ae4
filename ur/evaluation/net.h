/* The network: NNUE-style, in that its first layer is a sum of a few integer embeddings.

  position -> 7 windows, each a view of some squares, whose contents index one row of an embedding table
           -> s = the sum of those rows: 64 x int16, with a ReLU on s[0..15]
           -> u[i] = sum of s[j] s[j + 32] over j in {2i, 2i + 1, 2i + 16, 2i + 17}: 8 units, as floats
           -> logit = output . relu(bias + u hidden) + direct . u, with the weights of the head that an 8th window picks

Every build does the same operations in the same order, so they agree to the last bit. */
#ifndef UR_NET_H
#define UR_NET_H

#include "ur/simd.h"

#define NET_WINDOWS 7
#define NET_WIDTH 64
#define NET_RECTIFIED 16 /* the sums that pass through a ReLU: the first quarter */
#define NET_UNITS 8
#define NET_BATCH 256

/* A window's row number is a sum of one term for each piece. So it can be added up from six look-ups, each of which
gives the share of ten bits of a side's word, for all the windows at once. */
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
  const int16_t *rows; /* the embedding table: aligned to 32 bytes, and scaled so that no sum overflows */
  const void *heads;
  int version; /* of the file */
} NetTables;

/* Each window's row, and last the head. */
UR_INLINE void net_picks(const NetIndex *index, uint64_t position, uint16_t *__restrict picks) {
  uint32_t me = (uint32_t)position, you = (uint32_t)(position >> 32);
  const uint16_t *a = index->shares[0][0][me >> 1 & 1023], *b = index->shares[0][1][me >> 11 & 1023];
  const uint16_t *c = index->shares[0][2][me >> 21], *d = index->shares[1][0][you >> 1 & 1023];
  const uint16_t *e = index->shares[1][1][you >> 11 & 1023], *f = index->shares[1][2][you >> 21];
  UR_VECTORISE
  for (int w = 0; w <= NET_WINDOWS; w++) picks[w] = (uint16_t)(a[w] + b[w] + c[w] + d[w] + e[w] + f[w]);
}

/* s, in four quarters of EIGHT_PARTS registers each. */
UR_INLINE void net_sums(const int16_t *rows, const uint16_t *picks, Ints sums[4][EIGHT_PARTS]) {
  const char *picked[NET_WINDOWS];
  UR_UNROLL for (int w = 0; w < NET_WINDOWS; w++) picked[w] = (const char *)(rows + (size_t)picks[w] * NET_WIDTH);
  UR_UNROLL for (int quarter = 0; quarter < 4; quarter++) EACH_PART {
    UR_UNROLL for (int w = 0; w < NET_WINDOWS; w++) {
      const Ints term = ints_load(picked[w] + (quarter * EIGHT_PARTS + k) * SIMD_BYTES);
      sums[quarter][k] = w ? add_i16(sums[quarter][k], term) : term;
    }
    COMPUTE_NOW(sums[quarter][k]);
  }
}

UR_INLINE void net_units(const int16_t *rows, const uint16_t *picks, float *__restrict units) {
  Ints sums[4][EIGHT_PARTS];
  net_sums(rows, picks, sums);
  EACH_PART {
    const Ints products = add_i32(dot_i16(relu_i16(sums[0][k]), sums[2][k]), dot_i16(sums[1][k], sums[3][k]));
    floats_store(units + k * FLOATS, floats_from_i32(products));
  }
}

/* A dense layer, out = bias + in matrix, for a matrix of `size` x `size`, where `size` is 8 or 16. */
UR_INLINE void net_layer(int size, const float *in, const float *matrix, const float *bias, float *__restrict out) {
  UR_UNROLL for (int to = 0; to < size; to += 8) {
    Eight sum = load8(bias + to), terms[4];
    UR_UNROLL for (int from = 0; from < size; from += 4) {
      const float *weights = matrix + from * size + to;
      UR_UNROLL for (int i = 0; i < 4; i++) terms[i] = mul8(splat8(in[from + i]), load8(weights + i * size));
      sum = add8(sum, add8(add8(terms[0], terms[1]), add8(terms[2], terms[3])));
      EACH_PART COMPUTE_NOW(sum.part[k]);
    }
    store8(out + to, sum);
  }
}

/* Eight terms of the logit: relu(hidden) output + units direct. */
UR_INLINE Eight net_terms(const float *hidden, const float *output, const float *units, const float *direct) {
  return add8(mul8(max8(load8(hidden), splat8(0)), load8(output)), mul8(load8(units), load8(direct)));
}

/* Leaves in `hidden` that layer's sums, before the ReLU. */
UR_INLINE float net_logit(const NetHead *head, const float *units, float *__restrict hidden) {
  net_layer(NET_UNITS, units, head->hidden[0], head->bias, hidden);
  return sum8(net_terms(hidden, head->output, units, head->direct));
}

#include "ur/evaluation/net_v1.h"

/* For each of up to NET_BATCH positions (the side about to roll in the low half), the logit of that side's chance.
 * Each stage runs over all the positions, so that their cache misses overlap. */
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
  for (int i = 0; i < total; i++) { /* The rows outgrow the processor's own cache. Each fills two of its lines. */
    UR_UNROLL for (int w = 0; w < NET_WINDOWS; w++) {
      const int16_t *row = rows + (size_t)picks[i][w] * NET_WIDTH;
      ur_prefetch(row), ur_prefetch(row + NET_WIDTH / 2);
    }
  }
  for (int i = 0; i < total; i++) net_units(rows, picks[i], units[i]);
  for (int i = 0; i < total; i++) logits[i] = net_logit(heads + picks[i][NET_WINDOWS], units[i], hidden);
}

#endif
