from libc.stdint cimport uint64_t

from .._core cimport MAX_MOVES, Position
from ..evaluation.compiled cimport CompiledEvaluator
from ._example cimport Example

cdef enum:
    GAMES = 8192  # played side by side, so that consecutive examples are uncorrelated
    DRAW = 64     # the decisions that one `_draw` gives
    MAX_EXAMPLES = DRAW * MAX_MOVES
    REMEMBERED = 16384


cdef class Examples:
    cdef CompiledEvaluator teacher
    cdef uint64_t stream
    cdef bint for_net
    cdef int next_game
    cdef Position positions[GAMES]
    cdef Position misjudged[REMEMBERED]
    cdef uint64_t reported  # how many have ever been put in that ring buffer

    # Fills in DRAW decisions, and returns the number of examples.
    cdef int _draw(self, Example* outcomes) except -1 nogil

    cdef int _next_choice(self, int game, Example* outcomes) noexcept nogil
    cdef Position _set_up(self) noexcept nogil
