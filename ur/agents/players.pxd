# Agents in compiled form. `ur.agent(anything)._player(variant)` makes a new one, which one thread at a time may use.

from libc.stdint cimport uint32_t, uint64_t

from .._core cimport MAX_MOVES, NO_MOVE, Position, CompiledRules, Rules, Squares, count, lowest


cdef extern from "ur/agents/nth_bit.h" nogil:
    uint32_t nth_bit(uint32_t bits, int skipped)


cdef enum:
    MIXED = MAX_MOVES

# The legal moves of a roll, by rising source square.
cdef struct Options:
    int count
    int sources[MAX_MOVES]
    uint32_t indices[MAX_MOVES]  # where each leads, by the solver's ranking
    bint again[MAX_MOVES]


cdef class Player:
    cdef readonly CompiledRules compiled
    cdef const Rules* rules
    cdef public uint64_t stream  # its own randomness, apart from the dice; set it to make play repeatable
    cdef readonly bint halted    # by another thread; from then on its moves are legal, but mean nothing
    cdef bint instant            # it moves in less time than it takes to read the clock

    # The source square of its move (NO_MOVE for a pass) in an unfinished position. It fails on Ctrl-C, and when a
    # user's function raises or gives an illegal move.
    cdef int choose(self, Position position, bint dark_turn, int roll) except -1 nogil

    # What each kind of player supplies: one of `legal`, which holds at least two squares.
    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil

    # The index of the one of two or more `options` that it makes; or MIXED, with the chance of each in `chances`.
    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil


cdef class Heuristic(Player):
    pass


cdef class Random(Heuristic):
    pass


cdef inline int drawn_move(Squares legal, uint64_t draw) noexcept nogil:
    # One of `legal` by 32 random bits, each as likely as the others, or NO_MOVE if it is empty. It has no branch.
    return lowest(nth_bit(legal, draw * count(legal) >> 32) | 1u << NO_MOVE)
