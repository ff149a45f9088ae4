"""Searches every position of a part of a layer one move deeper, to the same bits as the tree walk.

Tables are in the ranking's order, and the entry after the last position holds the value of a win.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from .._core cimport ROLLS, Pieces, Position, make_key, packed, seen
from ..search.searcher cimport Searcher
from ..solver.block_moves cimport Block, Lister, open_block, prepare_lister, with_rank
from ..solver.ranking cimport Ranker, Ranking, entry_ways, index_of, position_at
from ..solver.table cimport FULL_SCALE, Table


cdef extern from "ur/exact/block_search.h" nogil:
    ctypedef struct Tables:
        const float* values[2]
        bint logits
        float* deeper
        const float* visits
        const void* solved
        bint doubles
        uint32_t slots
        int rolls
        float chances[7]

    ctypedef struct Scores:
        double decisions, loss, mistakes
        float worst
        uint32_t worst_index, worst_roll

    ctypedef struct Workspace:
        pass

    void block_prefetch(const Tables* tables, const Block* block)
    void block_search(const Tables* tables, const Block* block, Workspace* work, Scores* scores)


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


def deepen(Ranker ranker, const uint32_t[::1] movers, const uint32_t[::1] others, bint dark, const float[::1] own,
           const float[::1] other_colour, bint logits, float[::1] deeper, const float[::1] visits, Table solved):
    """Fills in one colour's table `deeper` from both colours' tables, which may be one and the same.

    With `visits`, it also scores the moves that those choose. Either of `deeper` and `visits` may be None.
    Returns the weighted sums of decisions, loss and mistakes; then the worst loss, and the key of its position.
    """
    cdef const Ranking* ranking = &ranker.ranking
    cdef Tables tables
    cdef Scores scores
    cdef Workspace work
    cdef Lister lister
    cdef Block blocks[2]  # One is searched while the other's targets are on their way into the cache.
    cdef Py_ssize_t one, other, opened = 0
    cdef int roll
    memset(&tables, 0, sizeof(tables))
    memset(&scores, 0, sizeof(scores))
    memset(&work, 0, sizeof(work))
    tables.values[False], tables.values[True] = &other_colour[0], &own[0]
    tables.logits, tables.slots, tables.rolls = logits, ranking.slots, ranking.rules.rolls
    tables.deeper = NULL if deeper is None else &deeper[0]
    if visits is not None:
        tables.visits, tables.solved, tables.doubles = &visits[0], solved.lookup.values, solved.lookup.shift == 3
    for roll in range(ROLLS):
        tables.chances[roll] = ranking.rules.chances[roll]
    with nogil:
        prepare_lister(ranking, &lister)
        for one in range(movers.shape[0]):
            for other in range(others.shape[0]):
                if movers[one] & seen(ranking.rules, others[other]):
                    continue
                open_block(&lister, Position(movers[one], others[other]), &blocks[opened & 1])
                block_prefetch(&tables, &blocks[opened & 1])
                opened += 1
                if opened > 1:
                    block_search(&tables, &blocks[opened & 1], &work, &scores)
        if opened:
            block_search(&tables, &blocks[~opened & 1], &work, &scores)
    key = make_key(position_at(ranking, scores.worst_index), dark, scores.worst_roll)
    return scores.decisions, scores.loss / FULL_SCALE, scores.mistakes, scores.worst / <double>FULL_SCALE, key
