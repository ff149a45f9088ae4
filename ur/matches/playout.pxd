from libc.stdint cimport int64_t, uint64_t

from .._core cimport Position
from ..agents.players cimport Player


# A game between two random players: how it begins, with the first to roll first in each pair, and what it came to.
cdef struct RandomGame:
    Position position
    bint dark_turn
    uint64_t dice[2]
    uint64_t streams[2]  # from which the moves are drawn
    int winner           # 0 for light, 1 for dark, or -1 if it was cut short
    int64_t plies
    int64_t captures


cdef class RandomLoop:
    # Plays at least one game, and gives up if `player` is halted.
    cdef int (*play)(Player player, RandomGame* games, int total, int64_t max_plies) except -1 nogil
