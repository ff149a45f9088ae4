/* The few atomic operations by which threads share a layer. */
#ifndef UR_ATOMIC_H
#define UR_ATOMIC_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
static inline int64_t ur_read(int64_t* at) { return _InterlockedCompareExchange64(at, 0, 0); }
static inline void ur_add(int64_t* at, int64_t amount) { _InterlockedExchangeAdd64(at, amount); }
static inline int ur_claim(int64_t* at, int64_t seen) {
  return _InterlockedCompareExchange64(at, seen + 1, seen) == seen;
}
#else
static inline int64_t ur_read(int64_t* at) { return __atomic_load_n(at, __ATOMIC_ACQUIRE); }
static inline void ur_add(int64_t* at, int64_t amount) { __atomic_fetch_add(at, amount, __ATOMIC_ACQ_REL); }
/* Adds one if the counter still holds `seen`, and says whether it did. */
static inline int ur_claim(int64_t* at, int64_t seen) {
  return __atomic_compare_exchange_n(at, &seen, seen + 1, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
#endif

/* Lets other threads run, and sleeps once a wait has grown long. */
#ifdef _WIN32
__declspec(dllimport) void __stdcall Sleep(unsigned long milliseconds);
static inline void ur_give_way(int tries) { Sleep(tries > 20000); }
#else
#include <sched.h>
#include <time.h>
static inline void ur_give_way(int tries) {
  const struct timespec nap = {0, 50000};
  if (tries > 2000) nanosleep(&nap, NULL);
  else sched_yield();
}
#endif

#endif
