# Agents in compiled form. `ur.agent(anything)._player(variant)` makes a new one, which one thread at a time may use.

from libc.stdint cimport uint64_t

from .._core cimport MAX_MOVES, NO_MOVE, Position, RuleBook, Rules, Squares, count, lowest, next_random
from ..solver._table cimport Table


cdef class Player:
    cdef readonly RuleBook book
    cdef const Rules* rules
    cdef public uint64_t stream  # its own randomness, apart from the dice; set it to make play repeatable
    cdef readonly bint halted    # by another thread; from then on its moves are legal, but mean nothing
    cdef bint instant            # it moves in less time than it takes to read the clock

    # The source square of its move (NO_MOVE for a pass) in an unfinished position. It fails on Ctrl-C, and when a
    # user's function raises or gives an illegal move.
    cdef int choose(self, Position position, bint dark_turn, int roll) except -1 nogil

    # What each kind of player supplies: one of `legal`, which holds at least two squares.
    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil


cdef class Habit(Player):
    pass


cdef class Random(Habit):
    pass


# Perfect play, which can also score the moves of others. Threads may share it for that.
cdef class Perfect(Player):
    cdef readonly Table table  # its `check` must pass before any loss is used

    # The win chance that the legal move from `source` gives up.
    cdef double loss(self, Position position, int roll, int source) noexcept nogil


cdef inline int random_move(Squares legal, uint64_t* stream) noexcept nogil:
    # As `random_source`, but with no branch to mispredict, and NO_MOVE if `legal` is empty.
    cdef Squares rest[MAX_MOVES]
    cdef int skipped
    rest[0] = legal
    for skipped in range(1, MAX_MOVES):
        rest[skipped] = rest[skipped - 1] & (rest[skipped - 1] - 1)
    return lowest(rest[((next_random(stream) >> 32) * count(legal)) >> 32] | 1u << NO_MOVE)
