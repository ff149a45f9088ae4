"""Counts and lists the positions in a part of a layer: every pair of `firsts` and `seconds` that fit on one board."""

from libc.stdint cimport uint32_t, uint64_t

from .._core cimport Position, Rules, Squares, make_key, movable, seen, swapped_if
from ..solver.block_moves cimport MAX_ROWS, with_rank
from ..solver.ranking cimport Ranker, Ranking, entry_ways


def count_cells(Ranker ranker, const uint32_t[::1] firsts, const uint32_t[::1] seconds):
    cdef const Ranking* ranking = &ranker.ranking
    cdef Py_ssize_t one, other, total = 0
    for one in range(firsts.shape[0]):
        for other in range(seconds.shape[0]):
            if not firsts[one] & seen(ranking.rules, seconds[other]):
                total += entry_ways(ranking, firsts[one]) * entry_ways(ranking, seconds[other])
    return total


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
