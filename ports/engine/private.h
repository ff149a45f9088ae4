/* What the parts of the library share, and do not export. */
#ifndef UR_PRIVATE_H
#define UR_PRIVATE_H

#include "ur.h"
#include "ur/bits.h"

#pragma GCC visibility push(hidden)

/* A variant's tables, as the Python package holds them in memory. build.py writes them out as C. */
typedef struct {
  const char *name, *alias;
  int kind, version, proven_depth, margins_a_judge;
  const void *rules, *tables, *rows, *heads, *margins;
} BuiltIn;

extern const BuiltIn ur_built_in[]; /* The last has no name. */

/* search.pyx is compiled once for each build. It takes a Search, a Goal and a MoveValues, which have no names in C,
and options that are checked and filled in. */
typedef void Decide(void *search, ur_key key, const ur_options *options, int goal, void *out);
Decide ur_decide, ur_decide_v3;
#ifdef UR_V3
#define ur_decide ur_decide_v3
#endif

/* Defining UR_PORTABLE does without AVX2. */
static inline Decide *ur_fastest_build(void) {
#if defined(__x86_64__) && !defined(UR_PORTABLE)
  if (ur_has_v3()) return ur_decide_v3;
#endif
  return ur_decide;
}

/* One step of hashing a seed of any size, for the npm package. */
ur_random ur_absorb_seed(ur_random stream, uint64_t word);

#pragma GCC visibility pop

#endif
