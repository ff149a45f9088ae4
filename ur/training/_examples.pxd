from libc.stdint cimport int16_t, uint64_t

from .._core cimport MAX_MOVES, Position
from ..solver.table cimport Table

cdef enum:
    GAMES = 8192  # played side by side, so that neighbouring examples have nothing to do with each other
    DRAW = 64     # the decisions that one `draw` gives
    MOST_EXAMPLES = DRAW * MAX_MOVES

# Where a move leads. A decision is a run of these, the best move's first.
cdef struct Example:
    Position position  # as the side that rolls next sees it; never finished
    float chance       # that side's, under perfect play
    int16_t sign       # 1 if that side made the move, and -1 if not
    int16_t moves      # the length of the run


cdef class Examples:
    cdef Table table
    cdef uint64_t stream
    cdef bint forced
    cdef int next_game
    cdef Position positions[GAMES]

    # Fills in DRAW decisions, and gives the number of outcomes. Call `table.check()` before relying on them.
    cdef int draw(self, Example* outcomes) noexcept nogil

    cdef int _next_choice(self, int game, Example* outcomes) noexcept nogil
