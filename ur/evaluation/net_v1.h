/* The network in a file of version 1: no sum is rectified, and products in pairs give 16 units, for a single head.
 * Part of net.h. */

#define NET_V1_UNITS 16

typedef struct {
  float hidden[NET_V1_UNITS][NET_V1_UNITS];
  float bias[NET_V1_UNITS];
  float output[NET_V1_UNITS];
  float direct[NET_V1_UNITS];
} NetHeadV1;

static void net_v1_scores(const NetTables *net, const uint16_t *picks, int total, float *logits) {
  const NetHeadV1 *head = (const NetHeadV1 *)net->heads;
  int16_t sums[NET_WIDTH];
  float units[NET_BATCH][NET_V1_UNITS], hidden[NET_BATCH][NET_V1_UNITS], terms[NET_V1_UNITS];
  for (int at = 0; at < total; at++) {
    net_sums(net->rows, picks + at * (NET_WINDOWS + 1), sums);
    UR_VECTORISE
    for (int i = 0; i < NET_V1_UNITS; i++) units[at][i] = (float)(int32_t)net_pair(sums, 2 * i);
  }
  for (int at = 0; at < total; at++) net_layer(NET_V1_UNITS, units[at], head->hidden[0], head->bias, hidden[at]);
  for (int at = 0; at < total; at++) {
    UR_VECTORISE
    for (int i = 0; i < NET_V1_UNITS; i++)
      terms[i] = (hidden[at][i] > 0 ? hidden[at][i] : 0) * head->output[i] + units[at][i] * head->direct[i];
    UR_VECTORISE
    for (int i = 0; i < 8; i++) terms[i] += terms[i + 8];
    logits[at] = ur_total_of_eight(terms);
  }
}
