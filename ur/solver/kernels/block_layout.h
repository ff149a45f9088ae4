/* The block kernel's data.

A block holds the positions that share an arrangement of the lane. Its rows are the ways to fill the mover's entry
squares, and its columns the other side's. A move never changes the other side's entry squares, so it leads from a whole
row to a whole row. The kernel works on panels: as many columns as a register holds.

Values are the mover's chance less one half, so a change of turn is a change of sign. Each block exists twice: `ended`
holds the values once the mover's turn has ended, and `again` those when it is about to roll. */
#ifndef UR_BLOCK_LAYOUT_H
#define UR_BLOCK_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#define WIDEST_PANEL 8
#define MAX_ROLL 6
#define NO_WAY (-2) /* below every value: what a move that cannot be made is worth */

/* A move of one side in an arrangement of the lane. */
typedef struct {
  uint8_t rank[2]; /* of the arrangement that it leads to: a uint16_t, but unaligned */
  uint8_t kind;    /* which of the side's `BlockGroup.targets` holds that */
} LaneMove;

/* One side's view of an arrangement. Its moves come in sets of one for each roll from 1 to `Sweep.top_roll`: first from
the last entry square, which stands for all the spare pieces, and then from each of its squares of the lane. */
typedef struct {
  uint32_t first_move;
  uint16_t rank;
  uint8_t pieces; /* on the lane */
  uint8_t on_rosette : 1;
  uint8_t never_passes : 1; /* those pieces have a move for every roll that the dice give */
} LaneSide;

typedef struct {
  LaneSide sides[2];
} Lane;

/* Blocks of one shape, in the order of their arrangements' ranks. */
typedef struct {
  char* first;
  int step;    /* in bytes */
  int columns; /* the values from one row to the next */
} Blocks;

enum { AGAIN = 1, CAPTURE = 2, ENTER = 4, LEAVE = 8, BLOCKED = 11, TAIL = 12, KINDS = 15 };
enum { MAX_EXITS = (1 + 7) * MAX_ROLL };

/* One side's blocks in a layer for given numbers of pieces on the lane, and where their moves lead. A kind of move is a
sum of AGAIN, CAPTURE and ENTER; or LEAVE plus how far it lands beyond the first square after the lane; or BLOCKED; or
TAIL plus 0 to 2, for the moves on the tail. The first two kinds are the group's own `ended` and `again` blocks. */
typedef struct {
  Blocks targets[KINDS];
  int spare, columns;
} BlockGroup;

typedef struct {
  BlockGroup groups[8][8]; /* by this side's pieces on the lane, and the other's */
  int tail_sets; /* of moves on the tail, with one for each roll */
  uint8_t tail_kinds[2][MAX_ROLL];
  int always_again; /* whether `again` blocks are read even with no piece on a rosette of the lane */
} LayerSide;

typedef struct {
  LayerSide sides[2];
  const LaneMove* moves;
  double odds[MAX_ROLL + 1];
  int top_roll;    /* at least 4 */
  int entry_rolls; /* a bit for each entry square that gives another roll */
} Sweep;

#endif
