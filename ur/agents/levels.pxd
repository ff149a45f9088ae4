# How the numbered levels choose. Nothing here needs Python at run time.
#
# A level below the top draws its move by a softmax of what each move seems to be worth. It starts from the evaluator's
# logit one move ahead, and errs as people do: it overrates captures and rosettes, and overlooks some danger.
#
#     seeming = (logit + blindness * SQUARE * risk) / temperature + capture * victim + rosette * [reaches one]
#     victim  = the square of the captured piece, or 0
#     risk    = sum over the mover's pieces after the move of square * P(the opponent's next roll hits it)
#
# Logits keep a game that is all but decided from being played at random, as win chances would not.
#
# To choose among two or more `legal` moves, call `positions_after`, have the evaluator give the logit of each position,
# call `level_chances`, and pass those with one `uniform` draw to `weighted_move` of draws.pxd.

from libc.stdint cimport uint64_t

from .._core cimport BOARD, Position, Rules, Squares, Step, lowest, packed, step, to_roll
from ..evaluation.compiled cimport at_stake, squash

cdef enum:
    TOP_LEVEL = 10  # It makes the best move of a search instead.
    TOP_LEVEL_DEPTH = 3
    HARD_DEPTH = 5  # Where the top level has only `classic`, it searches as deep as `hard` does.

cdef struct Level:
    float temperature
    float capture
    float rosette
    float blindness  # the share of the risk that it overlooks


cdef inline Level level_of(int number) noexcept nogil:
    # For a number from 1 to TOP_LEVEL - 1. The temperatures space the levels evenly: see benchmarks/test_levels.py.
    cdef float temperatures[TOP_LEVEL - 1]
    temperatures[:] = [0.28, 0.2, 0.153, 0.121, 0.092, 0.068, 0.051, 0.036, 0.023]
    return Level(temperatures[number - 1], 0.4, 0.5, (TOP_LEVEL - number) / 9.0)


cdef inline int positions_after(const Rules* rules, Position position, int roll, Squares legal,
                                uint64_t* positions) noexcept nogil:
    # Writes the `packed` position after each move, as the side about to roll sees it, and returns their number. None is
    # finished, since a side that has a choice has two pieces left.
    cdef int total = 0
    while True:
        positions[total] = packed(to_roll(step(rules, position, lowest(legal), roll)))
        legal, total = legal & (legal - 1), total + 1
        if not legal:
            return total


cdef inline void level_chances(const Level* level, const Rules* rules, Position position, int roll, Squares legal,
                               const float* logits, double* chances) noexcept nogil:
    # Writes the chance of each move, given the logits of `positions_after`.
    cdef double SQUARE = 0.03  # About what a square of progress is worth in Finkel, in logits.
    cdef double risk, logit, lean, best = -1e30, total = 0
    cdef int at, victim, moves = 0
    cdef Step made
    while legal:
        made = step(rules, position, lowest(legal), roll)
        victim = lowest(position.you & ~made.after.you & BOARD) if made.capture else 0
        risk = at_stake(rules, made.after.me, made.after.you) / <double>rules.throws
        logit = (2 * made.again - 1) * logits[moves] + level.blindness * SQUARE * risk
        chances[moves] = logit / level.temperature + level.capture * victim
        chances[moves] += level.rosette * ((<uint64_t>rules.rosettes >> (lowest(legal) + roll)) & 1)
        best = max(best, chances[moves])
        legal, moves = legal & (legal - 1), moves + 1
    for at in range(moves):
        lean = squash(chances[at] - best)
        chances[at] = (0.5 + lean) / (0.5 - lean)  # This is exp(), which libm rounds differently on each system.
        total += chances[at]
    for at in range(moves):
        chances[at] /= total
