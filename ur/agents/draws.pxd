# Random choices among the legal moves. Nothing here needs Python.

from libc.stdint cimport uint32_t, uint64_t

from .._core cimport NO_MOVE, Squares, count, lowest, next_random


cdef extern from "ur/agents/nth_bit.h" nogil:
    uint32_t nth_bit(uint32_t bits, int skipped)


cdef inline double uniform(uint64_t* stream) noexcept nogil:
    # A random number that is at least 0 and below 1.
    return (next_random(stream) >> 11) / 9007199254740992.0


cdef inline int drawn_move(Squares legal, uint64_t draw) noexcept nogil:
    # Picks uniformly from `legal` by the 32 random bits of `draw`, with no branch. Returns NO_MOVE if it is empty.
    return lowest(nth_bit(legal, draw * count(legal) >> 32) | 1u << NO_MOVE)


cdef inline int weighted_move(Squares legal, const double* chances, double draw) noexcept nogil:
    # Picks from `legal` by the chance of each move, in rising order of squares, and a `uniform` draw. Rounding never
    # makes it pick a move whose chance is 0.
    cdef int source = NO_MOVE
    while legal and draw >= 0:
        if chances[0] > 0:
            source = lowest(legal)
        draw -= chances[0]
        legal, chances = legal & (legal - 1), chances + 1
    return source
