/* Instantiates sweep.h twice: for floats and for doubles. */
#ifndef UR_SWEEP_TYPES_H
#define UR_SWEEP_TYPES_H

#include <string.h>

#include "layout.h"
#include "ur/simd.h"

/* A row is a set of entry squares, as four bits. Rows are ordered by their number of pieces, so a side with fewer spare
pieces uses a prefix of them. */
static const uint8_t ENTRY_SQUARES[16] = {0, 1, 2, 4, 8, 3, 5, 6, 9, 10, 12, 7, 11, 13, 14, 15}; /* by row */
static const uint8_t ENTRY_ROW[16] = {0, 1, 2, 5, 3, 6, 7, 11, 4, 8, 9, 12, 10, 13, 14, 15};     /* its inverse */
static const uint8_t ENTRY_PIECES[16] = {0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4};        /* by row */
static const uint8_t ROWS[8] = {1, 5, 11, 15, 16, 16, 16, 16};                                   /* by spare pieces */

#define ROUNDS 3 /* Bellman updates of each side's block in one sweep */

#define real float
#define vec Floats
#define PANEL FLOATS
#define V(operation) floats_##operation
#define NAME(name) name##_float
#include "sweep.h"

#define real double
#define vec Doubles
#define PANEL DOUBLES
#define V(operation) doubles_##operation
#define NAME(name) name##_double
#include "sweep.h"

#endif
