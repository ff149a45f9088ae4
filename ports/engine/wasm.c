/* The little of the C library that the engine needs, for WebAssembly. No memory is ever given back: instance.js
uses that of an engine again. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PAGE_BYTES 65536

__attribute__((import_name("milliseconds"))) double milliseconds(void);

int clock_gettime(clockid_t clock, struct timespec *time) {
  const long long nanoseconds = (long long)(1e6 * milliseconds());
  time->tv_sec = nanoseconds / 1000000000, time->tv_nsec = nanoseconds % 1000000000;
  return 0;
}

void *calloc(size_t count, size_t size) {
  const size_t first = __builtin_wasm_memory_grow(0, count * size / PAGE_BYTES + 1);
  return first == (size_t)-1 ? NULL : (void *)(first * PAGE_BYTES);
}

void free(void *memory) {}

int strcmp(const char *one, const char *other) {
  while (*one && *one == *other) one++, other++;
  return (unsigned char)*one - (unsigned char)*other;
}
