# What a solved table says of a move.

from .._core cimport Position
from ..evaluation.compiled cimport MoveValues
from ..solver.table cimport Lookup, rank_moves


cdef inline double chance_after(Lookup* lookup, Position position, int roll, int source, double* loss) noexcept nogil:
    # Returns the mover's chance after the legal move from `source`, and writes that move's loss to `loss`.
    cdef MoveValues moves
    cdef int at = 0
    rank_moves(lookup, position, roll, &moves)
    while moves.sources[at] != source:
        at += 1
    loss[0] = moves.chances[moves.best] - moves.chances[at]
    return moves.chances[at]
