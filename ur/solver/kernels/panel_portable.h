/* A panel's row as eight plain numbers, in loops that compilers vectorise. See sweep.h. */
#include <math.h>

#define vec real
#define VECS PANEL
#define SPLAT(x) ((real)(x))
#define LOAD(from) (*(from))
#define STORE(to, a) (*(to) = (a))
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define MAX(a, b) NAME(larger)(a, b)
#define ABS(a) ((real)fabs(a))
#define UNLESS_NO_WAY(a, b) NAME(unless_no_way)(a, b)

UR_INLINE real NAME(larger)(real a, real b) { return a > b ? a : b; }
UR_INLINE real NAME(unless_no_way)(real a, real b) { return a == NO_WAY ? b : a; }

/* Transposes eight rows, of which the first `rows` exist and the rest count as 0, and changes their sign. */
UR_INLINE void NAME(hand_over)(const vec* restrict from, const int rows, vec* restrict to) {
  for (int column = 0; column < PANEL; column++) {
    UNROLLED for (int row = 0; row < PANEL; row++) {
      to[column * PANEL + row] = row < rows ? 0 - from[row * PANEL + column] : 0;
    }
  }
}
