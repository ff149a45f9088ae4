"""Finds how far the moves of a deep search trail at a shallow depth, in every position of a part of a layer."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .._core cimport Position, packed, seen
from .._simd cimport Eight, any_above8, gather8, if_above8, load8, max8, mul8, splat8, store8, sub8
from ..evaluation.compiled cimport NET_WINDOWS, CompiledEvaluator, NetIndex, NetTables, net_picks, squash_eight
from ..evaluation.margins cimport DEEPEST_SCREEN, margin_code
from ..solver.block_moves cimport Block, Lister, RowMove, RowMoves, list_row, open_block, prepare_lister, with_rank
from ..solver.ranking cimport Ranker, Ranking

cdef struct Proof:
    const Ranking* ranking
    const NetIndex* index
    const float* deep
    int screens
    const float* shallow[DEEPEST_SCREEN]
    bint logits[DEEPEST_SCREEN]
    uint8_t* codes[DEEPEST_SCREEN]


def widen(Ranker ranker, CompiledEvaluator net, const uint32_t[::1] movers, const uint32_t[::1] others,
          const float[::1] deep, dict shallow, uint8_t[:, ::1] codes):
    """Raises `codes`, by screening and row of the net, until they cover every move that the table `deep` chooses.

    `shallow` has the screenings' tables by depth. Each table holds the values by which a search chooses its moves.
    """
    cdef const float[::1] table
    cdef Proof proof
    cdef Lister lister
    cdef Block block
    cdef Py_ssize_t one, other
    cdef int screen
    proof.ranking, proof.index = &ranker.ranking, &(<const NetTables*>net.weights).index
    proof.deep, proof.screens = &deep[0], len(shallow)
    for screen, (depth, table) in enumerate(shallow.items()):
        proof.logits[screen] = depth == 1
        proof.shallow[screen], proof.codes[screen] = &table[0], &codes[screen, 0]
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
    cdef Eight gaps[DEEPEST_SCREEN]
    cdef float each[8]
    cdef int row, roll, first, screen, column
    for row in range(block.rows):
        list_row(block, proof.ranking.rules.rolls, row, &listed)
        position.me = with_rank(proof.ranking, bare.me, row)
        for first in range(0, block.columns, 8):
            for screen in range(DEEPEST_SCREEN):
                gaps[screen] = splat8(0)
            for roll in range(proof.ranking.rules.rolls):
                if listed.total[roll] > 1:
                    _raise_gaps(proof, listed.moves[roll], listed.total[roll], first, gaps)
            for screen in range(proof.screens):
                if not any_above8(gaps[screen], 0):
                    continue
                store8(each, gaps[screen])
                for column in range(first, min(first + 8, block.columns)):
                    if each[column - first] > 0:
                        position.you = with_rank(proof.ranking, bare.you, column)
                        _cover(proof, screen, position, each[column - first])


cdef inline Eight _values(const float* table, const RowMove* move, int first) noexcept nogil:
    # The values of a move for the side that makes it, in eight columns.
    return mul8(splat8(2 * move.again - 1), gather8(table + move.first + first * move.step, move.step))


cdef inline void _raise_gaps(const Proof* proof, const RowMove* moves, int total, int first,
                             Eight* gaps) noexcept nogil:
    # For one roll: gap = (the screening's highest value) - (the screening's value of the deep search's move), with the
    # same float32 operations as the search's own test. Of equal moves, a search takes the first.
    cdef Eight deep, screened, best, highest, chosen
    cdef float chances[8]
    cdef int screen, at
    for screen in range(proof.screens):
        best = highest = chosen = splat8(-INFINITY)
        for at in range(total):
            deep, screened = _values(proof.deep, &moves[at], first), _values(proof.shallow[screen], &moves[at], first)
            if proof.logits[screen]:
                store8(chances, screened)
                squash_eight(chances)
                screened = load8(chances)
            chosen = if_above8(deep, best, screened, chosen)
            best, highest = max8(deep, best), max8(screened, highest)
        gaps[screen] = max8(sub8(highest, chosen), gaps[screen])


cdef inline void _cover(const Proof* proof, int screen, Position position, float gap) noexcept nogil:
    cdef uint16_t rows[NET_WINDOWS + 1]
    cdef uint8_t code = margin_code(gap)
    cdef int window
    net_picks(proof.index, packed(position), rows)
    for window in range(NET_WINDOWS):
        proof.codes[screen][rows[window]] = max(proof.codes[screen][rows[window]], code)
