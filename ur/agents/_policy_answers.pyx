"""Reads a batched policy's answers. Callers pass keys that have two or more moves, and arrays of matching sizes."""

from libc.stdint cimport int64_t, uint64_t

from .._core cimport NO_MOVE, CompiledRules, Squares, key_position, key_roll, movable
from .draws cimport weighted_move

# How far a row of chances may be from summing to 1. It allows for half-precision arithmetic.
cdef double TOLERANCE = 0.01


def first_illegal(CompiledRules compiled, const uint64_t[::1] keys, const int64_t[::1] sources):
    """The index of the first of `sources` that is no move at its key, or -1."""
    cdef Py_ssize_t at
    cdef Squares legal
    for at in range(keys.shape[0]):
        legal = movable(&compiled.rules, key_position(keys[at]), key_roll(keys[at]))
        if not (0 <= sources[at] < NO_MOVE and legal >> sources[at] & 1):
            return at
    return -1


def gather_chances(CompiledRules compiled, const uint64_t[::1] keys, const double[:, ::1] rows, double[:, ::1] chances):
    """Copies the legal actions' entries from each of `rows` to the front of `chances`, scaled to sum to 1.

    Returns the index of the first row that is not a distribution over the legal actions, or -1.
    """
    cdef Py_ssize_t at
    cdef Squares legal
    cdef int action, moves
    cdef double total, stray
    for at in range(keys.shape[0]):
        legal = movable(&compiled.rules, key_position(keys[at]), key_roll(keys[at]))
        moves, total, stray = 0, 0, 0
        for action in range(rows.shape[1]):
            if not rows[at, action] >= 0:
                return at
            if legal >> action & 1:
                chances[at, moves] = rows[at, action]
                moves, total = moves + 1, total + rows[at, action]
            else:
                stray += rows[at, action]
        if abs(total - 1) > TOLERANCE or stray > TOLERANCE / 100:
            return at
        for action in range(moves):
            chances[at, action] /= total
    return -1


def draw_moves(CompiledRules compiled, const uint64_t[::1] keys, const double[:, ::1] chances, const double[::1] draws,
               int64_t[::1] sources):
    """Picks a move at each key, by chances as `gather_chances` writes them and a draw from 0 to 1."""
    cdef Py_ssize_t at
    cdef Squares legal
    for at in range(keys.shape[0]):
        legal = movable(&compiled.rules, key_position(keys[at]), key_roll(keys[at]))
        sources[at] = weighted_move(legal, &chances[at, 0], draws[at])
