/* A row of positions and its moves. See _moves.pxd. */
#ifndef UR_ROW_H
#define UR_ROW_H

#include <stdint.h>

/* Where a move leads in a table: from the row's position k, to `first + k * step`. A win leads past the last. */
typedef struct {
  uint32_t first, step;
  float sign; /* 1 if the side that moved is to roll there, and otherwise -1 */
  uint8_t source, capture;
  uint8_t leaves; /* the layer */
  uint8_t across; /* the step from one rank of the mover's entry squares to the next */
} Lead;

typedef struct {
  Lead own;
  int size, moves[7]; /* by roll; a pass counts as a move */
  Lead leads[7][7];
} Row;

#endif
