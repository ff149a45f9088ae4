/* The block kernel's data.

  one side's path:   waiting | 1 2 3 4 | 5 ... 12 | 13 14 | home
                               entry     lane       tail

An arrangement says which side stands on each square of the lane. A side's spare pieces are those waiting or on its
entry squares. Within a layer, the positions that share an arrangement form a block of up to 16 x 16 values:

                 the other side's entry squares ->
               +---------+---------+
  the mover's  | panel 0 | panel 1 |      A panel is as many columns as a SIMD register holds.
  entry        |         |         |
  squares      +---------+---------+

A move never changes the other side's entry squares, so it leads from a whole row to a whole row, of this block or of
another. The Bellman update of a row therefore needs only element-wise maxima and sums, and no gather.

A value is the mover's chance of winning less one half, so the opponent's value is its negative. Each side holds a block
twice: `again` has its values when it is about to roll, and `ended` those once its turn has ended:

  again[row] = sum over rolls r of P(r) max over the moves of r of (again or ended)[the row that the move leads to]
  ended      = -transpose(the other side's again) */
#ifndef UR_LAYOUT_H
#define UR_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#define WIDEST_PANEL 8
#define MAX_ROLL 6
#define ILLEGAL (-2) /* the value of a move that cannot be made: below every real one */

/* A move of one side that changes the arrangement. */
typedef struct {
  uint8_t rank[2]; /* of the arrangement that it leads to: a uint16_t, but unaligned */
  uint8_t kind;    /* the index in `BlockGroup.targets` of the blocks that it leads to */
} LaneMove;

/* One side's view of an arrangement. Its moves come in sets, each with one move for every roll from 1 to
`Sweep.top_roll`. The first set is from the last entry square, and gives every square of the lane that a spare piece can
reach, and whether landing there gives another roll. Then comes a set for each of its pieces on the lane. */
typedef struct {
  uint32_t first_move; /* in `Sweep.moves` */
  uint16_t rank;       /* the block's place in its group */
  uint8_t pieces;      /* on the lane */
  uint8_t on_rosette : 1;
  uint8_t never_passes : 1; /* those pieces have a move for every roll that the dice give */
} LaneSide;

typedef struct {
  LaneSide sides[2];
} Arrangement;

/* An array of blocks of one shape, indexed by the rank of their arrangement. */
typedef struct {
  char* first;
  int step;    /* bytes from one block to the next */
  int columns; /* values from one row to the next */
} Blocks;

/* The kinds of move. AGAIN is added to any that gives another roll.
     0 to 7        stays on the lane or enters it: a sum of the flags AGAIN, CAPTURE and ENTER
     LEAVE + 2 n   leaves the lane, and lands n squares beyond the first square after it
     BLOCKED       cannot be made
     TAIL + 2 n    starts on the tail, from which there are three moves */
enum { AGAIN = 1, CAPTURE = 2, ENTER = 4, LEAVE = 8, BLOCKED = 14, TAIL = 16, KINDS = 22 };
enum { MAX_EXITS = (1 + 7) * MAX_ROLL };

/* A group is one side's blocks in a layer, for given numbers of both sides' pieces on the lane. `targets` has the
blocks that each kind of move leads to, so `targets[0]` and `targets[AGAIN]` are its own `ended` and `again` blocks. */
typedef struct {
  Blocks targets[KINDS];
  int spare, columns;
} BlockGroup;

typedef struct {
  BlockGroup groups[8][8];         /* by this side's pieces on the lane, and the other's */
  int tail_sets;                   /* how many of `tail_kinds` are in use */
  uint8_t tail_kinds[2][MAX_ROLL]; /* the moves from the tail, in sets as for a LaneSide */
  int always_again;                /* whether `again` blocks are read even with no piece on a rosette of the lane */
} LayerSide;

/* All that a sweep of one layer reads. */
typedef struct {
  LayerSide sides[2];
  const LaneMove* moves;
  double odds[MAX_ROLL + 1];
  int top_roll;      /* at least 4 */
  int again_squares; /* a bit for each entry square that gives another roll */
  int no_entry;      /* a bit for each roll that the dice give, and that enters no piece */
  int repeat_rolls;  /* a bit for each roll with which any move gives another */
} Sweep;

#endif
