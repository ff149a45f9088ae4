# Agents in compiled form. `ur.agent(anything).player(variant)` makes a new one, which one thread at a time may use.

from libc.stdint cimport uint32_t, uint64_t

from .._core cimport MAX_MOVES, Position, CompiledRules, Rules, Squares


cdef enum:
    MIXED = MAX_MOVES  # in place of a move's index: the player chooses at random
    NO_ANSWER = -2     # in place of a source square: a batched policy has yet to be asked

# The legal moves of a roll, by rising source square.
cdef struct Options:
    int count
    int sources[MAX_MOVES]
    uint32_t indices[MAX_MOVES]  # of the positions that they lead to, in the solver's table
    bint again[MAX_MOVES]


cdef class Player:
    cdef readonly CompiledRules compiled
    cdef const Rules* rules
    cdef public uint64_t stream  # its own randomness, apart from the dice; set it to make play repeatable
    cdef readonly bint halted    # set by another thread; from then on its moves are legal but arbitrary
    cdef bint instant            # it moves in less time than it takes to read the clock

    # None, or a batched policy, which a loop over many games calls in place of `choose`. `policy(keys, draws)` gives a
    # source square for each key. Keys have two or more moves, and each draw is a `uniform` from the player's stream.
    cdef readonly object policy

    # The source square of its move (NO_MOVE for a pass) in an unfinished position. It fails on Ctrl-C, and when a
    # user's function raises or gives an illegal move.
    cdef int choose(self, Position position, bint dark_turn, int roll) except -1 nogil

    # What each kind of player supplies: one of `legal`, which holds at least two squares.
    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil

    # For two or more `options`: returns the index of its move, or writes the chance of each and returns MIXED.
    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil


cdef class Heuristic(Player):
    pass


cdef class Random(Heuristic):
    pass
