"""Searches every position of a part of a layer one move deeper, to the same bits as the tree walk.

Tables are in the solver's order, and the entry after the last position holds the value of a win.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from .._core cimport ROLLS, Pieces, Position, make_key, packed, seen
from ..search.searcher cimport Searcher
from ..solver.ranking cimport Ranker, Ranking, entry_ways, index_of, position_at
from ..solver.table cimport FULL_SCALE, Table
from ._moves cimport Block, Row, list_moves, open_block, with_rank


cdef extern from "ur/exact/row_search.h" nogil:
    ctypedef struct Tables:
        const float* values
        bint logits
        float* deeper
        const float* visits
        const void* solved
        bint doubles
        uint32_t slots
        int rolls
        float chances[7]

    ctypedef struct Scores:
        float decisions[8]
        float loss[8]
        float mistakes[8]
        float worst
        uint32_t worst_index, worst_roll

    void row_search(const Tables* tables, const Row* row, Scores* scores)


def evaluate(Ranker ranker, Searcher searcher, const uint32_t[::1] movers, const uint32_t[::1] others,
             float[::1] logits):
    """Fills in the logits of the searcher's evaluator."""
    cdef const Ranking* ranking = &ranker.ranking
    cdef uint64_t block[256]
    cdef Py_ssize_t one, other
    cdef int mine, theirs, total
    cdef Pieces me, you
    with nogil:
        for one in range(movers.shape[0]):
            for other in range(others.shape[0]):
                me, you, total = movers[one], others[other], 0
                if me & seen(ranking.rules, you):
                    continue
                for theirs in range(entry_ways(ranking, you)):
                    for mine in range(entry_ways(ranking, me)):
                        block[total] = packed(Position(with_rank(ranking, me, mine), with_rank(ranking, you, theirs)))
                        total += 1
                searcher.scores(block, total, &logits[index_of(ranking, Position(me, you))])


def deepen(Ranker ranker, const uint32_t[::1] movers, const uint32_t[::1] others, const float[::1] values, bint logits,
           float[::1] deeper, const float[::1] visits, Table solved):
    """Fills in `deeper` from `values`, and with `visits`, scores the moves that `values` choose. Either may be None.

    Gives the weighted decisions, loss and mistakes; the worst loss; and its key.
    """
    cdef const Ranking* ranking = &ranker.ranking
    cdef Tables tables
    cdef Scores scores
    cdef Row row
    cdef Py_ssize_t one, other
    cdef Block block
    cdef int mine, at
    cdef double decisions = 0, loss = 0, mistakes = 0
    memset(&tables, 0, sizeof(tables))
    memset(&scores, 0, sizeof(scores))
    tables.values, tables.logits, tables.slots, tables.rolls = &values[0], logits, ranking.slots, ranking.rules.rolls
    tables.deeper = NULL if deeper is None else &deeper[0]
    if visits is not None:
        tables.visits, tables.solved, tables.doubles = &visits[0], solved.lookup.values, solved.lookup.shift == 3
    for at in range(ROLLS):
        tables.chances[at] = ranking.rules.chances[at]
    with nogil:
        for one in range(movers.shape[0]):
            for other in range(others.shape[0]):
                if movers[one] & seen(ranking.rules, others[other]):
                    continue
                open_block(ranking, Position(movers[one], others[other]), &block)
                for mine in range(block.rows):
                    list_moves(ranking, &block, mine, &row)
                    row_search(&tables, &row, &scores)
                for at in range(8):
                    decisions += scores.decisions[at]
                    loss += scores.loss[at]
                    mistakes += scores.mistakes[at]
                    scores.decisions[at] = scores.loss[at] = scores.mistakes[at] = 0
    key = make_key(position_at(ranking, scores.worst_index), False, scores.worst_roll)
    return decisions, loss / FULL_SCALE, mistakes, scores.worst / <double>FULL_SCALE, key
