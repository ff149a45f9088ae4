/* Prints the width of a register, and then a digest of what each part of simd.h, and each evaluator written over it,
makes of the same pseudo-random numbers. */
#include <stdio.h>

#include "ur/evaluation/classic.h"
#include "ur/evaluation/net.h"

#define SIZE 512

static float a[SIZE], b[SIZE], out[SIZE];
static double wide[SIZE], wide_out[SIZE];
static uint16_t whole[SIZE];
static uint64_t positions[NET_BATCH];

static uint32_t next(void) {
  static uint64_t state;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 32);
}

static void fill(float *to, size_t total) {
  while (total--) *to++ = (float)(int32_t)next() / 1e9f;
}

/* FNV-1a */
static void report(const char *name, const void *data, size_t size) {
  uint32_t digest = 2166136261u;
  for (size_t at = 0; at < size; at++) digest = (digest ^ ((const uint8_t *)data)[at]) * 16777619u;
  printf("%08x %s\n", (unsigned)digest, name);
}

#define REPORT(step, statement)                  \
  for (int i = 0; i < SIZE; i += step) statement; \
  report(#statement, out, sizeof out)

static void eights(void) {
#define A load8(a + i)
#define B load8(b + i)
  REPORT(8, store8(out + i, sub8(add8(A, splat8(a[0])), mul8(A, B))));
  REPORT(8, store8(out + i, max8(A, B)));
  REPORT(8, store8(out + i, if_above8(A, B, splat8(1), B)));
  REPORT(8, store8(out + i, add8(gather8(a + i, 1), gather8(b + i / 8, 11))));
  REPORT(8, store8(out + i, load8_u16(whole + i)));
  REPORT(8, out[i] = (float)any_above8(A, 1.7f));
  REPORT(8, out[i] = sum8(B));
  REPORT(FLOATS, floats_store(out + i, floats_abs(floats_load(a + i))));
}

static void doubles(void) {
  for (int i = 0; i < SIZE / 2; i += DOUBLES) {
    const Doubles x = doubles_load(wide + i), y = doubles_load(wide + SIZE / 2 + i);
    const Doubles sum = doubles_add(doubles_mul(x, doubles_splat(.3)), doubles_max(x, y));
    doubles_store(wide_out + i, doubles_if_above(x, y, doubles_abs(sum), doubles_sub(sum, y)));
  }
  report("doubles", wide_out, sizeof wide_out);
}

/* Transposes an 8 x 8 matrix, a tile of N x N at a time. */
#define TRANSPOSE(name, Vector, N, from, to)                                                  \
  for (int row = 0; row < 8; row += N) {                                                      \
    for (int column = 0; column < 8; column += N) {                                           \
      Vector tile[N];                                                                         \
      for (int k = 0; k < N; k++) tile[k] = name##_load(from + 8 * (row + k) + column);       \
      name##_transpose(tile);                                                                 \
      for (int k = 0; k < N; k++) name##_store(to + 8 * (column + k) + row, tile[k]);         \
    }                                                                                         \
  }                                                                                           \
  report(#name "_transpose", to, 64 * sizeof *to)

static void net(void) {
  static NetTables tables;
  static _Alignas(32) int16_t rows[32 * NET_WIDTH];
  static NetHead heads[32];
  uint16_t *shares = (uint16_t *)&tables.index;
  for (size_t at = 0; at < sizeof tables.index / sizeof *shares; at++) shares[at] = (uint16_t)(next() % 6);
  for (int at = 0; at < 32 * NET_WIDTH; at++) rows[at] = (int16_t)next();
  fill((float *)heads, 32 * sizeof(NetHead) / sizeof(float));
  tables.rows = rows, tables.heads = heads;
  for (tables.version = 1; tables.version <= 2; tables.version++) {
    net_scores(&tables, positions, NET_BATCH, out);
    report("net", out, NET_BATCH * sizeof *out);
  }
}

static void classic(void) {
  static ClassicTables tables;
  for (size_t at = 0; at < sizeof tables.rows; at++) ((uint8_t *)tables.rows)[at] = next() & 63;
  fill((float *)tables.risk, 16);
  REPORT(2, out[i] = classic_risk(&tables, (uint32_t)positions[i / 2], positions[i / 2] >> 32, i >> 1 & 1));
}

int main(void) {
  printf("%d\n", SIMD_BYTES);
  fill(a, SIZE), fill(b, SIZE);
  a[1] = b[2] = 0.f, a[2] = b[1] = -0.f, a[3] = b[3];
  for (int i = 0; i < SIZE; i++) wide[i] = next() / 1e9 - 2, whole[i] = (uint16_t)next();
  for (int i = 0; i < 2 * NET_BATCH; i++) positions[i / 2] = positions[i / 2] << 32 | next() >> 1;
  eights();
  doubles();
  TRANSPOSE(floats, Floats, FLOATS, a, out);
  TRANSPOSE(doubles, Doubles, DOUBLES, wide, wide_out);
  net();
  classic();
}
