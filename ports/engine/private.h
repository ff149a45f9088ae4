/* What the parts of the library share, and do not export. */
#ifndef UR_PRIVATE_H
#define UR_PRIVATE_H

#include "exported.h"
#include "ur.h"
#include "ur/bits.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The nets and corrections are little-endian."
#endif

#pragma GCC visibility push(hidden)

/* The value of a setting: a number, a switch, the index of a choice, a set as bits, or the weights of dice. */
typedef uint64_t Value;
#define IMPLIED UINT64_MAX /* It follows from the other settings. */

typedef union {
  struct { Value SETTING_FIELDS; };
  Value values[TOTAL_SETTINGS];
} Settings;

typedef struct {
  int length;
  uint32_t rosettes;               /* the board's own */
  uint32_t shared;                 /* the squares that the opponent also crosses */
  uint32_t same[LONGEST_PATH + 1]; /* by square: those on its tile, or on the mirror image of that */
  const char *tiles[2][LONGEST_PATH];
} Path;

typedef struct {
  Settings settings; /* with none left IMPLIED */
  const Path *path;
  int odds[UR_MAX_ROLL + 1];
  char name[UR_MAX_TEXT];
} Variant;

/* Returns NULL, or why `name` is refused. */
const char *ur_read_name(const char *name, Variant *variant);
const Variant *ur_variant_of(const ur_engine *engine);

/* Large data, which export.py writes out. The last of a list has no variant. WebAssembly gets the lists without the
bytes: the npm package fetches the file that is named, and hands it over. */
typedef struct {
  const char *variant, *file, *bytes;
} BuiltIn;
extern const BuiltIn ur_nets[], ur_corrections[];
static const char *const ur_variants[] = BUILT_FOR;
static const double ur_classic_weights[] = CLASSIC_WEIGHTS;
const BuiltIn *ur_find(const BuiltIn *list, const ur_engine *engine);
void ur_take_net(ur_engine *engine, const char *bytes);
ur_error ur_corrected_move(ur_engine *engine, ur_key key, const char *corrections, ur_move *move);

/* search.pyx is compiled once for each build. It takes a Search, a Goal and a MoveValues, which have no names in C,
and options that are checked and filled in. */
typedef void Decide(void *search, ur_key key, const ur_options *options, int goal, void *out);
Decide ur_decide, ur_decide_v3;
#ifdef UR_V3
#define ur_decide ur_decide_v3
#endif

/* build.py defines UR_HAS_V3 where it makes that build. */
static inline Decide *ur_fastest_build(void) {
#ifdef UR_HAS_V3
  if (ur_has_v3()) return ur_decide_v3;
#endif
  return ur_decide;
}

/* For the npm package, whose engines share one zeroed transposition table. It returns NULL, or why it failed. */
const char *ur_set_up(ur_engine *engine, void *table, const char *variant, const char *evaluator);
int ur_engine_bytes(void), ur_table_bytes(void);
/* One step of hashing a seed of any size. */
ur_random ur_absorb_seed(ur_random stream, uint64_t word);

#pragma GCC visibility pop

#endif
