# Agents in compiled form. `ur.agent(anything)._player(variant)` makes a new one, which one thread at a time may use.

from libc.stdint cimport uint64_t

from .._core cimport Position, RuleBook, Rules, Squares


cdef class Player:
    cdef readonly RuleBook book
    cdef const Rules* rules
    cdef public uint64_t stream  # its own randomness, apart from the dice; set it to make play repeatable

    # The source square of its move (NO_MOVE for a pass) in an unfinished position. It fails on Ctrl-C, and when a
    # user's function raises or gives an illegal move.
    cdef int choose(self, Position position, bint dark_turn, int roll) except -1 nogil

    # What each kind of player supplies: one of `legal`, which holds at least two squares.
    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil
