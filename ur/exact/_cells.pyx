"""Counts and lists the positions in a part of a layer: every pair of `firsts` and `seconds` that fit on one board."""

from libc.stdint cimport uint32_t, uint64_t

from .._core cimport NO_ROLL, Position, Rules, Squares, make_key, movable, seen, swapped_if
from ..evaluation.compiled cimport MAX_CALL, CompiledEvaluator
from ..solver.block_moves cimport MAX_ROWS, with_rank
from ..solver.ranking cimport Ranker, Ranking, entry_ways, index_of

import numpy as np


def count_cells(Ranker ranker, const uint32_t[::1] firsts, const uint32_t[::1] seconds):
    cdef const Ranking* ranking = &ranker.ranking
    cdef Py_ssize_t one, other, total = 0
    for one in range(firsts.shape[0]):
        for other in range(seconds.shape[0]):
            if not firsts[one] & seen(ranking.rules, seconds[other]):
                total += entry_ways(ranking, firsts[one]) * entry_ways(ranking, seconds[other])
    return total


def positions(Ranker ranker, const uint32_t[::1] firsts, const uint32_t[::1] seconds):
    """The table index of each, with the first side to roll; and two rows of keys, in which that is light, and dark."""
    cdef const Ranking* ranking = &ranker.ranking
    cdef Py_ssize_t one, other, at = 0, total = count_cells(ranker, firsts, seconds)
    found = np.empty(total, np.uint32), np.empty((2, total), np.uint64)
    cdef uint32_t[::1] indices = found[0]
    cdef uint64_t[:, ::1] keys = found[1]
    cdef Position position
    cdef uint32_t index
    cdef int row, column
    for one in range(firsts.shape[0]):
        for other in range(seconds.shape[0]):
            if firsts[one] & seen(ranking.rules, seconds[other]):
                continue
            index = index_of(ranking, Position(firsts[one], seconds[other]))
            for column in range(entry_ways(ranking, seconds[other])):
                position.you = with_rank(ranking, seconds[other], column)
                for row in range(entry_ways(ranking, firsts[one])):
                    position.me = with_rank(ranking, firsts[one], row)
                    keys[0, at], keys[1, at] = make_key(position, False, NO_ROLL), make_key(position, True, NO_ROLL)
                    indices[at], index, at = index, index + 1, at + 1
    return found


def scores(CompiledEvaluator evaluator, const uint64_t[::1] keys):
    """The chances, less one half, that a user's function gives for `keys`."""
    found = np.empty(keys.shape[0], np.float32)
    cdef float[::1] values = found
    cdef Py_ssize_t start
    for start in range(0, keys.shape[0], MAX_CALL):
        evaluator.evaluate(&keys[start], min(keys.shape[0] - start, MAX_CALL), &values[start])
    return found


def decisions(Ranker ranker, const uint32_t[::1] firsts, const uint32_t[::1] seconds, bint second, bint dark,
              uint64_t[::1] out):
    """Lists the keys at which `Graph.add` will ask one side for a move, in that order, and returns their number."""
    cdef const Ranking* ranking = &ranker.ranking
    cdef const Rules* rules = ranking.rules
    cdef Cell cells[MAX_ROWS * MAX_ROWS]
    cdef Py_ssize_t one, other, total = 0
    cdef Position position
    cdef Squares legal
    cdef int at, roll
    for one in range(firsts.shape[0]):
        for other in range(seconds.shape[0]):
            if firsts[one] & seen(rules, seconds[other]):
                continue
            for at in range(list_cells(entry_ways(ranking, firsts[one]), entry_ways(ranking, seconds[other]), cells)):
                position.me = with_rank(ranking, firsts[one], cells[at].row)
                position.you = with_rank(ranking, seconds[other], cells[at].column)
                position = swapped_if(position, second)
                for roll in range(rules.rolls):
                    legal = movable(rules, position, roll)
                    if legal & (legal - 1) and rules.chances[roll]:
                        out[total] = make_key(position, dark, roll)
                        total += 1
    return total
