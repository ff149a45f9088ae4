/* What a straightforward program would do, for test_baseline.py to time the engine against: Finkel's rules, every
 * roll and every move down to a fixed depth, and a cheap evaluator. It remembers nothing and cuts nothing off. */
#include <math.h>
#include <stdint.h>

#define SQUARE(number) (1u << (number))
#define SHARED (SQUARE(13) - SQUARE(5))
#define SAFE SQUARE(8)
#define EXTRA_ROLL (SQUARE(4) | SQUARE(8) | SQUARE(14))

enum { PIECES = 7, HOME = 15, HIGHEST_ROLL = 4 };

typedef struct {
    uint16_t squares; /* a bit for each of squares 1 to 14 */
    uint8_t waiting;
    uint8_t progress; /* the sum of the pieces' squares, with those at home */
} Side;

typedef struct {
    Side mover, other;
    int roll;
} Decision;

static const int SIXTEENTHS[HIGHEST_ROLL + 1] = {1, 4, 6, 4, 1};

/* The lines of play that have been followed to their end. It counts as perft does. */
uint64_t leaves;

/* Where the pieces of `side` would land, whatever stands there. */
static unsigned reach(Side side, int roll) {
    return (side.squares | (side.waiting > 0)) << roll;
}

/* The captures that the next roll offers `side`, in sixteenths. */
static int shots(Side side, Side target) {
    int total = 0;
    for (int roll = 1; roll <= HIGHEST_ROLL; roll++)
        total += SIXTEENTHS[roll] * __builtin_popcount(reach(side, roll) & target.squares & SHARED & ~SAFE);
    return total;
}

/* A guess at the chance of the side about to roll. The weights are rough, since only the cost matters. */
float estimate(Side mover, Side other) {
    int lead = mover.progress - other.progress;
    int holds_safe = !!(mover.squares & SAFE) - !!(other.squares & SAFE);
    int threats = 2 * shots(mover, other) - shots(other, mover);
    return 1 / (1 + expf(-0.03f * lead - 0.2f * holds_safe - 0.005f * threats));
}

static float best_move_value(Side mover, Side other, int roll, int depth);

static float mean_over_rolls(Side mover, Side other, int depth) {
    if (depth == 0) {
        leaves++;
        return estimate(mover, other);
    }
    float total = 0;
    for (int roll = 0; roll <= HIGHEST_ROLL; roll++)
        total += SIXTEENTHS[roll] * best_move_value(mover, other, roll, depth);
    return total / 16;
}

static float value_of_move(Side mover, Side other, int src, int dst, int depth) {
    mover.squares = (mover.squares | SQUARE(dst)) & ~SQUARE(src) & ~SQUARE(HOME);
    mover.waiting -= src == 0;
    mover.progress += dst - src;
    if (mover.progress == PIECES * HOME) {
        leaves++;
        return 1;
    }
    if (other.squares & SQUARE(dst) & SHARED) {
        other.squares ^= SQUARE(dst);
        other.waiting++;
        other.progress -= dst;
    }
    if (SQUARE(dst) & EXTRA_ROLL)
        return mean_over_rolls(mover, other, depth - 1);
    return 1 - mean_over_rolls(other, mover, depth - 1);
}

static float best_move_value(Side mover, Side other, int roll, int depth) {
    unsigned open = (SQUARE(HOME + 1) - SQUARE(1)) & ~mover.squares & ~(other.squares & SAFE);
    unsigned landings = reach(mover, roll) & open;
    if (landings == 0)
        return 1 - mean_over_rolls(other, mover, depth - 1);
    float best = 0;
    while (landings) {
        int dst = __builtin_ctz(landings);
        float value = value_of_move(mover, other, dst - roll, dst, depth);
        best = value > best ? value : best;
        landings &= landings - 1;
    }
    return best;
}

/* The mover's chance at each of `count` decisions. */
void search(const Decision *decisions, int count, int depth, float *chances) {
    for (int index = 0; index < count; index++)
        chances[index] = best_move_value(decisions[index].mover, decisions[index].other, decisions[index].roll, depth);
}
