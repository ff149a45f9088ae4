/* The Royal Game of Ur: its rules and its engine, for C99 and C++.

A state is a key: 64 bits that hold both sides' pieces, the turn and any roll. Keys, seeded dice, moves and win chances
are those of the Python package. Squares count along a side's own path from 1; 0 is waiting, and length + 1 is home.

A function that returns a ur_error writes its results only on UR_OK. There is no global state. Each thread needs an
engine of its own, which takes about 16 MB, and a stack of 128 kB. */
#ifndef UR_H
#define UR_H

#include <stdint.h>

#define UR_VERSION "@VERSION@"
#define UR_VERSION_NUMBER @VERSION_NUMBER@ /* 10000 * major + 100 * minor + patch */

#ifdef __cplusplus
extern "C" {
#endif

enum { UR_NOBODY = -1, UR_LIGHT, UR_DARK };
enum { UR_NO_ROLL = -1, UR_MAX_PIECES = 7, UR_MAX_MOVES = 7, UR_MAX_DEPTH = 32, UR_MAX_LEVEL = 10 };
enum { UR_MAX_ROLL = 6, UR_MAX_TEXT = 512 }; /* UR_MAX_TEXT bytes hold any state's notation, with its final 0 */
enum { UR_DEPTH_ZERO = -32768 }; /* for ur_win_chance before a roll: the evaluator's own value, with no search */

typedef enum {
  UR_OK, UR_NO_ENGINE, UR_NULL_ARGUMENT,
  UR_BAD_KEY, UR_BAD_SQUARE, UR_BAD_PIECES, UR_TILE_TAKEN, UR_BOTH_WON, UR_BAD_TURN, UR_BAD_ROLL,
  UR_MUST_ROLL, UR_GAME_OVER, UR_ILLEGAL_MOVE,
  UR_BAD_DEPTH, UR_BAD_SECONDS, UR_BAD_LEVEL, UR_OPTIONS_CLASH,
  UR_BAD_SIDE, UR_BAD_NOTATION, UR_BAD_TILE, UR_OTHER_VARIANT, UR_NO_PERFECT_MOVES
} ur_error;

typedef struct ur_engine ur_engine;
typedef uint64_t ur_key;
typedef uint64_t ur_random; /* the state of a stream of random numbers */

typedef struct {
  const char *name;
  int pieces, length;
  uint32_t rosettes; /* bit s is set if square s is a rosette */
} ur_rules;

typedef struct {
  int count, squares[UR_MAX_PIECES]; /* the pieces on the board */
  int home;
  int waiting; /* ur_key_of ignores this: all the other pieces are waiting */
} ur_pieces;

typedef struct {
  ur_pieces sides[2]; /* by UR_LIGHT and UR_DARK */
  int turn, roll;     /* the roll is UR_NO_ROLL before the dice are thrown */
  int winner;         /* UR_NOBODY until the game is over; ur_key_of ignores this */
} ur_position;

typedef struct {
  int src, dst; /* both 0 for a pass */
  int capture, extra_roll;
} ur_move;

typedef struct {
  ur_move move;
  double win_chance; /* the mover's, after the move */
} ur_choice;

/* How to search. 0 leaves a field at its default, and NULL for the options leaves them all. */
typedef struct {
  double seconds;    /* deepen until this time is up, or `depth` is reached; depth 1 always finishes */
  int depth;         /* in plies; by default 5, or with `seconds` UR_MAX_DEPTH. Each ply takes several times longer. */
  int selective;     /* ur_best_move alone: skip unlikely moves, which is much faster and may change the answer */
  int level;         /* ur_best_move alone, and with none of the above: play like a person, from 1 (weak) to 10 */
  ur_random *random; /* what a level draws from and advances; by default a stream of the engine's, new in each run */
} ur_options;

/* The UR_VERSION of the library that is running. */
const char *ur_version(void);
/* The name of each variant that the library was built for, counting from 0, and then NULL. By default, the presets. */
const char *ur_variant(int index);
/* An engine for any rules, by a name that Python takes, such as "finkel" or "finkel,pieces=5,dice=d6". It is NULL if
the name is wrong or memory is short. */
ur_engine *ur_open(const char *variant);
/* The same, with the evaluator "net" or "classic". NULL takes a net if one is built in for these rules: a preset's also
serves fewer pieces. On failure, `why` gets the reason as constant text, unless it is NULL. */
ur_engine *ur_open_with(const char *variant, const char *evaluator, const char **why);
void ur_close(ur_engine *engine);
/* An error in words. The text is constant. */
const char *ur_message(ur_error error);

/* The name in `rules` is the canonical one, and lasts until ur_close. */
ur_error ur_rules_of(const ur_engine *engine, ur_rules *rules);
/* "net" or "classic", or NULL without an engine. */
const char *ur_evaluator(const ur_engine *engine);
/* The tile under a side's square (1 to length), as constant text such as "B4": a column from A to C, and a row from 1.
Light enters on the A tiles, and dark on the C. */
ur_error ur_tile(const ur_engine *engine, int side, int square, const char **tile);
ur_error ur_roll_chances(const ur_engine *engine, double chances[UR_MAX_ROLL + 1]);

/* The start of a game, with light about to roll. */
ur_error ur_start(const ur_engine *engine, ur_key *key);
ur_error ur_key_of(const ur_engine *engine, const ur_position *position, ur_key *key);
ur_error ur_position_of(const ur_engine *engine, ur_key key, ur_position *position);
/* Python's notation, such as "finkel 2,8+1/5 dark 3". Text without a variant is read under the engine's. */
ur_error ur_notation(const ur_engine *engine, ur_key key, char text[UR_MAX_TEXT]);
ur_error ur_parse(const ur_engine *engine, const char *text, ur_key *key);
/* The chance that the other side's next roll can capture a piece that `side` has on `square`, or lands there. */
ur_error ur_hit_chance(const ur_engine *engine, ur_key key, int side, int square, double *chance);

/* To save dice or a level's stream, save this number. */
ur_random ur_seed(uint64_t seed);
/* Throws the variant's dice, and advances `random`. */
ur_error ur_roll(const ur_engine *engine, ur_random *random, int *roll);
ur_error ur_with_roll(const ur_engine *engine, ur_key key, int roll, ur_key *rolled);

/* The moves by rising source square, or a pass if there is no other. A finished game has none. */
ur_error ur_legal_moves(const ur_engine *engine, ur_key key, ur_move moves[UR_MAX_MOVES], int *count);
/* The move's flags may be left at 0. */
ur_error ur_play(const ur_engine *engine, ur_key key, ur_move move, ur_key *after);

/* Of equal moves, that from the lowest square. */
ur_error ur_best_move(ur_engine *engine, ur_key key, const ur_options *options, ur_move *move);
/* The move of perfect play, for the rules of a preset or those with fewer pieces. It needs the net. A static program
links the corrections behind it only if it calls this. */
ur_error ur_perfect_move(ur_engine *engine, ur_key key, ur_move *move);
/* Every legal move, best first. */
ur_error ur_analyse(ur_engine *engine, ur_key key, const ur_options *options, ur_choice choices[UR_MAX_MOVES],
                    int *count);
/* The chance of the side whose turn it is, before or after its roll. */
ur_error ur_win_chance(ur_engine *engine, ur_key key, const ur_options *options, double *chance);

#ifdef __cplusplus
}
#endif

#endif
