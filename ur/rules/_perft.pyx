# cython: binding=True
"""Perft: counting the leaves of the game tree, to check move generation against other programs."""

from libc.stdint cimport uint64_t

from .. cimport _core as core
from .._core cimport NO_ROLL, Position, Rules, Squares
from ..support.interrupt cimport check_interrupt
from .state cimport State, as_state

from ..support.checks import integer

MAX_PERFT_DEPTH = 13  # Deeper counts may overflow 64 bits, and would take centuries.


cdef uint64_t _count_leaves(const Rules* rules, Position position, int depth, int only_roll) except? 0 nogil:
    cdef uint64_t leaves = 0
    cdef double due = 0
    cdef int roll
    cdef Squares left
    if depth == 0 or core.finished(position):
        return 1
    if depth == 6:  # Often enough for Ctrl-C, and seldom enough to cost nothing.
        check_interrupt(&due)
    for roll in range(rules.rolls):
        if rules.odds[roll] == 0 or only_roll not in (NO_ROLL, roll):
            continue
        left = core.movable(rules, position, roll)
        if depth == 1:
            leaves += core.count(left) + (left == 0)
        elif left == 0:
            leaves += _count_leaves(rules, core.swapped(position), depth - 1, NO_ROLL)
        else:
            while left:
                leaves += _count_leaves(
                    rules, core.to_roll(core.step(rules, position, core.lowest(left), roll)), depth - 1, NO_ROLL
                )
                left &= left - 1
    return leaves


def perft(state, depth):
    """The number of ways to play `depth` plies from `state`.

    A ply is a possible roll with one of its moves, or with a pass. A finished game is one leaf, and a state that has
    its roll keeps it for the first ply.

    Parameters
    ----------
    state : State
    depth : int
        From 0 to 13.

    Examples
    --------
    >>> [ur.perft(ur.State(), depth) for depth in (1, 2)]
    [5, 28]
    """
    cdef State root = as_state(state)
    cdef int plies = integer(depth, "depth", 0, MAX_PERFT_DEPTH)
    cdef uint64_t leaves
    with nogil:
        leaves = _count_leaves(&root.compiled.rules, root.position, plies, root.rolled)
    return leaves
