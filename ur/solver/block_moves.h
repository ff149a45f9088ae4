/* The moves of a block of positions, for code that works through a whole table in the ranking's order.

A block is the positions that differ only in the entry squares. Its rows are the ways to fill the mover's entry squares,
and its columns the ways to fill the other side's. A move never changes the other side's entry squares, so it takes a
whole row to a row of another block, column for column:

         this block                  a target
    row 0  a b c d e            row 0  . . . . .
    row 1  f g h i j  --move--> row 1  . . . . .
    row 2  k l m n o        \-> row 2  f g h i j       lands[1] == 2

On a path that crosses itself, a block is one position. block_moves.pxd fills these structs in. */
#ifndef UR_BLOCK_MOVES_H
#define UR_BLOCK_MOVES_H

#include <stdint.h>

enum {
  MAX_ROWS = 16, /* and as many columns */
  OWN = 0,       /* the target that is the block itself */
  PASSED = 1,    /* the same positions with the other side to roll */
  SHARED = 8,    /* the targets below this serve several moves: those two, and entering each of six lane squares */
  MAX_TARGETS = SHARED + 6 + 6 * 7 /* those, the same six for rolls that repeat, and each move of each piece */
};

/* A block as the side that moves into it sees it. Its table index is first + row * row_step + column * column_step.
The ranking stores a block column by column, so row_step is 1 if that side rolls again, and column_step is 1 if not.
For a win, both steps are 0, and `first` is the index after the table's last. */
typedef struct {
  uint32_t first;
  uint8_t row_step, column_step, rows;
  uint8_t again, capture;
  uint8_t leaves; /* whether it lies in another layer */
} Target;

typedef struct {
  const uint8_t *lands; /* for each row, the row of the target that it leads to */
  uint16_t rows;        /* a bit for each row in which the move is legal */
  uint8_t target, source;
} BlockMove;

typedef struct {
  int rows, columns, total_targets;
  Target targets[MAX_TARGETS];
  int total_moves[7];      /* by roll, as are the next two */
  BlockMove moves[7][13];  /* by rising source square, and last the pass, if any row has no move */
  uint16_t choice_rows[7]; /* a bit for each row that has two or more moves */
} Block;

#endif
