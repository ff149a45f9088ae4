# What a solved table says of moves that have been made.

from libc.stdint cimport int64_t, uint64_t

from .._core cimport (
    MAX_MOVES, Position, Squares, Step, key_position, key_roll, lowest, movable, step, swapped, to_roll,
)
from ..solver.table cimport Lookup, chances

cdef enum:
    MAX_SCORED = 16  # Moves are scored so many at a time, so that their reads from memory overlap.

cdef struct MoveScore:
    double chance  # the mover's, after the move
    double loss
    bint choice    # whether it had another move


cdef inline void score_moves(Lookup* lookup, const uint64_t* keys, const int64_t* sources, int total,
                             MoveScore* scores) noexcept nogil:
    # For up to MAX_SCORED keys with their rolls, and the source square of a legal move at each.
    cdef Position after[MAX_SCORED * MAX_MOVES]
    cdef bint again[MAX_SCORED * MAX_MOVES]
    cdef double found[MAX_SCORED * MAX_MOVES]
    cdef int starts[MAX_SCORED + 1]
    cdef int made[MAX_SCORED]
    cdef Position position
    cdef Squares left
    cdef Step move
    cdef double best
    cdef int at, index, listed = 0
    for at in range(total):
        position = key_position(keys[at])
        left = movable(lookup.rules, position, key_roll(keys[at]))
        starts[at], made[at], after[listed], again[listed] = listed, listed, swapped(position), False
        listed += left == 0
        while left:
            move = step(lookup.rules, position, lowest(left), key_roll(keys[at]))
            after[listed], again[listed] = to_roll(move), move.again
            made[at] += lowest(left) < sources[at]
            listed, left = listed + 1, left & (left - 1)
    starts[total] = listed
    if listed:
        chances(lookup, after, found, listed)
    for index in range(listed):
        found[index] = (1 - again[index]) + (2 * again[index] - 1) * found[index]
    for at in range(total):
        best = 0
        for index in range(starts[at], starts[at + 1]):
            best = max(best, found[index])
        scores[at] = MoveScore(found[made[at]], best - found[made[at]], starts[at + 1] - starts[at] > 1)
