"""Finds how far the moves of a deep search trail at a shallow depth, in every position of a part of a layer."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .._core cimport Position, packed, seen
from .._simd cimport Eight, any_above8, gather8, if_above8, load8, max8, mul8, splat8, store8, sub8
from ..evaluation.compiled cimport NET_WINDOWS, CompiledEvaluator, NetIndex, NetTables, net_picks, squash_eight
from ..evaluation.margins cimport JUDGES, judging_depth, margin_code
from ..solver.block_moves cimport Block, Lister, RowMove, RowMoves, list_row, open_block, prepare_lister, with_rank
from ..solver.ranking cimport Ranker, Ranking

cdef struct Proof:
    const Ranking* ranking
    const NetIndex* index
    const float* deep
    int judges
    const float* shallow[JUDGES]
    uint8_t* codes[JUDGES]


def widen(Ranker ranker, CompiledEvaluator net, const uint32_t[::1] movers, const uint32_t[::1] others,
          const float[::1] deep, list shallow, uint8_t[:, ::1] codes):
    """Raises `codes`, by judge and row of the net, until they cover every move that the table `deep` chooses.

    `shallow` has the tables of the first judges. Each table holds the values by which a search chooses its moves.
    """
    cdef const float[::1] table
    cdef Proof proof
    cdef Lister lister
    cdef Block block
    cdef Py_ssize_t one, other
    cdef int judge
    proof.ranking, proof.index = &ranker.ranking, &(<const NetTables*>net.weights).index
    proof.deep, proof.judges = &deep[0], len(shallow)
    for judge, table in enumerate(shallow):
        proof.shallow[judge], proof.codes[judge] = &table[0], &codes[judge, 0]
    with nogil:
        prepare_lister(proof.ranking, &lister)
        for one in range(movers.shape[0]):
            for other in range(others.shape[0]):
                if not movers[one] & seen(proof.ranking.rules, others[other]):
                    open_block(&lister, Position(movers[one], others[other]), &block)
                    _widen_for_block(&proof, Position(movers[one], others[other]), &block)


cdef inline void _widen_for_block(const Proof* proof, Position bare, const Block* block) noexcept nogil:
    cdef RowMoves listed
    cdef Position position
    cdef Eight gaps[JUDGES]
    cdef float each[8]
    cdef int row, roll, first, judge, column
    for row in range(block.rows):
        list_row(block, proof.ranking.rules.rolls, row, &listed)
        position.me = with_rank(proof.ranking, bare.me, row)
        for first in range(0, block.columns, 8):
            for judge in range(JUDGES):
                gaps[judge] = splat8(0)
            for roll in range(proof.ranking.rules.rolls):
                if listed.total[roll] > 1:
                    _raise_gaps(proof, listed.moves[roll], listed.total[roll], first, gaps)
            for judge in range(proof.judges):
                if not any_above8(gaps[judge], 0):
                    continue
                store8(each, gaps[judge])
                for column in range(first, min(first + 8, block.columns)):
                    if each[column - first] > 0:
                        position.you = with_rank(proof.ranking, bare.you, column)
                        _cover(proof, judge, position, each[column - first])


cdef inline Eight _values(const float* table, const RowMove* move, int first) noexcept nogil:
    # The values of a move for the side that makes it, in eight columns.
    return mul8(splat8(2 * move.again - 1), gather8(table + move.first + first * move.step, move.step))


cdef inline void _raise_gaps(const Proof* proof, const RowMove* moves, int total, int first,
                             Eight* gaps) noexcept nogil:
    # For one roll: gap = (the judge's highest value) - (the judge's value of the deep search's move), with the same
    # float32 operations as the search's own test. Of equal moves, a search takes the first.
    cdef Eight deep, judged, best, highest, chosen
    cdef float chances[8]
    cdef int judge, at
    for judge in range(proof.judges):
        best = highest = chosen = splat8(-INFINITY)
        for at in range(total):
            deep, judged = _values(proof.deep, &moves[at], first), _values(proof.shallow[judge], &moves[at], first)
            if judging_depth(judge) == 1:  # That table holds logits.
                store8(chances, judged)
                squash_eight(chances)
                judged = load8(chances)
            chosen = if_above8(deep, best, judged, chosen)
            best, highest = max8(deep, best), max8(judged, highest)
        gaps[judge] = max8(sub8(highest, chosen), gaps[judge])


cdef inline void _cover(const Proof* proof, int judge, Position position, float gap) noexcept nogil:
    cdef uint16_t rows[NET_WINDOWS + 1]
    cdef uint8_t code = margin_code(gap)
    cdef int window
    net_picks(proof.index, packed(position), rows)
    for window in range(NET_WINDOWS):
        proof.codes[judge][rows[window]] = max(proof.codes[judge][rows[window]], code)
