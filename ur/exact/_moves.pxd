# The moves of a row: the positions that differ only in the entry squares of the side that is not to roll. A move cannot
# touch those, so it leads from a whole row to a whole row. On a path that crosses itself a row is one position.

from libc.stdint cimport uint8_t, uint32_t

from .._core cimport (
    MAX_LENGTH, NO_MOVE, Pieces, Position, Rules, Squares, Step, barred, lowest, movable_past, sources, step,
    swapped_if, waiting,
)
from ..solver.ranking cimport LANE_SHIFT, Ranking, entry_ways, index_of, phase_of, with_entry


cdef extern from "ur/exact/row.h" nogil:
    ctypedef struct Lead:
        uint32_t first, step
        float sign
        uint8_t source, capture, leaves, across

    ctypedef struct Row:
        Lead own
        int size
        int moves[7]
        Lead leads[7][7]


# The rows that differ only in the mover's entry squares share their moves, which are worked out once.
cdef struct Block:
    Position bare  # with both sides' entry squares empty
    Squares closed
    int rows, size
    Lead own, passing
    Lead leads[8 * (MAX_LENGTH + 1)]  # by `_place`, for the mover's entry squares of rank 0


cdef inline Pieces with_rank(const Ranking* ranking, Pieces side, int rank) noexcept nogil:
    # A side whose entry squares are empty, with them filled in the way that has this rank.
    return with_entry(ranking, side, ranking.entry_squares[rank])


cdef inline int _place(const Ranking* ranking, int source, int roll) noexcept nogil:
    # The moves from the tray and the entry squares to one square all lead to one block.
    return source + roll if (source < LANE_SHIFT) & (ranking.lane > 0) else 8 * source + roll


cdef inline Lead _lead(const Ranking* ranking, Pieces before, Step made) noexcept nogil:
    if made.after.me == 0:
        return Lead(ranking.slots, 0, 1, NO_MOVE, False, True, 0)
    return Lead(
        index_of(ranking, swapped_if(made.after, not made.again)),
        entry_ways(ranking, made.after.me) if made.again else 1,
        2 * made.again - 1, NO_MOVE, made.capture, phase_of(ranking, made.after.me) != phase_of(ranking, before),
        1 if made.again else entry_ways(ranking, made.after.you),
    )


cdef inline void open_block(const Ranking* ranking, Position bare, Block* block) noexcept nogil:
    cdef const Rules* rules = ranking.rules
    cdef bint entering = ranking.lane and waiting(bare.me)
    cdef Squares left
    cdef int roll, target
    block.bare, block.closed = bare, barred(rules, bare)
    block.rows, block.size = entry_ways(ranking, bare.me), entry_ways(ranking, bare.you)
    block.own = _lead(ranking, bare.me, Step(bare, False, True))
    block.passing = _lead(ranking, bare.me, Step(bare, False, False))
    for target in range(1, LANE_SHIFT + rules.rolls - 1 if entering else 0):
        if target < LANE_SHIFT:
            block.leads[target] = block.own if rules.again >> target & 1 else block.passing
        elif not block.closed >> target & 1:
            block.leads[target] = _lead(ranking, bare.me, step(rules, bare, 0, target))
    for roll in range(1, rules.rolls):
        left = movable_past(rules, sources(bare.me) ^ entering, block.closed, roll)
        while left:
            block.leads[_place(ranking, lowest(left), roll)] = _lead(
                ranking, bare.me, step(rules, bare, lowest(left), roll)
            )
            left &= left - 1


cdef inline void list_moves(const Ranking* ranking, const Block* block, int rank, Row* row) noexcept nogil:
    # For the row in which the mover's entry squares have this rank.
    cdef Pieces me = with_rank(ranking, block.bare.me, rank)
    cdef Squares left, entry = me ^ block.bare.me, own = sources(me), closed = block.closed | (entry & 30)
    cdef Squares entry_squares = 30 if ranking.lane else 0
    cdef Lead* lead
    cdef int roll, source
    row.own, row.size = block.own, block.size
    row.own.first += rank
    for roll in range(ranking.rules.rolls):
        left, lead = movable_past(ranking.rules, own, closed, roll), row.leads[roll]
        lead[0] = block.passing
        lead.first += rank * lead.across
        while left:
            source = lowest(left)
            lead[0] = block.leads[_place(ranking, source, roll)]
            lead.first += lead.across * ranking.entry_rank[
                ((entry ^ (1u << source) ^ (1u << source << roll)) & entry_squares) >> 1
            ]
            lead.source = source
            lead += 1
            left &= left - 1
        row.moves[roll] = max(lead - row.leads[roll], 1)
