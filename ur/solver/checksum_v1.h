/* The checksum of a block in version 1 of the table format. Files store it, so it never changes. */
#ifndef UR_CHECKSUM_V1_H
#define UR_CHECKSUM_V1_H

#include <stdint.h>
#include <string.h>

/* One-to-one in each argument, so a change to any one word always changes the checksum. */
static inline uint64_t ur_absorb(uint64_t sum, uint64_t word) {
  sum = (sum ^ word) * 0x9e3779b97f4a7c15u;
  return sum << 29 | sum >> 35;
}

/* Four interleaved sums of 64-bit words, the last of them padded with zeros. */
static inline uint64_t ur_checksum_v1(const void* data, size_t size, uint64_t seed) {
  const char* bytes = (const char*)data;
  uint64_t sums[4] = {1, 2, 3, 4}, rest[4] = {0, 0, 0, 0}, total = ur_absorb(seed, (uint64_t)size << 32);
  for (; size >= sizeof rest; size -= sizeof rest) {
    for (int part = 0; part < 4; part++, bytes += 8) {
      uint64_t word;
      memcpy(&word, bytes, 8);
      sums[part] = ur_absorb(sums[part], word);
    }
  }
  memcpy(rest, bytes, size);
  for (int part = 0; part < 4; part++) total = ur_absorb(total, ur_absorb(sums[part], rest[part]));
  return total;
}

#endif
