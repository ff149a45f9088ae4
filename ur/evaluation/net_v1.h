/* The network in a file of version 1. It differs from net.h, which includes this, in having no ReLU on s, a single
head, and 16 units: u[i] = s[2i] s[2i + 32] + s[2i + 1] s[2i + 33]. */

#define NET_V1_UNITS 16

typedef struct {
  float hidden[NET_V1_UNITS][NET_V1_UNITS];
  float bias[NET_V1_UNITS];
  float output[NET_V1_UNITS];
  float direct[NET_V1_UNITS];
} NetHeadV1;

static void net_v1_scores(const NetTables *net, const uint16_t *picks, int total, float *logits) {
  const NetHeadV1 *head = (const NetHeadV1 *)net->heads;
  Ints sums[4][EIGHT_PARTS];
  float units[NET_BATCH][NET_V1_UNITS], hidden[NET_V1_UNITS];
  for (int at = 0; at < total; at++) {
    net_sums(net->rows, picks + at * (NET_WINDOWS + 1), sums);
    UR_UNROLL for (int half = 0; half < 2; half++) EACH_PART {
      floats_store(units[at] + 8 * half + k * FLOATS, floats_from_i32(dot_i16(sums[half][k], sums[half + 2][k])));
    }
  }
  for (int at = 0; at < total; at++) {
    net_layer(NET_V1_UNITS, units[at], head->hidden[0], head->bias, hidden);
    logits[at] = sum8(add8(net_terms(hidden, head->output, units[at], head->direct),
                           net_terms(hidden + 8, head->output + 8, units[at] + 8, head->direct + 8)));
  }
}
