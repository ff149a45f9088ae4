"""The Bellman residual of a table: how far its values are from their own updates. In a solved one, that is rounding."""

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from ..._core cimport TRAY_SHIFT, Pieces, Position, count
from ..block_moves cimport (
    ENTRY_SQUARES, OWN, Block, Lister, RowMove, RowMoves, index_in, list_row, open_block, prepare_lister,
)
from ..ranking cimport Ranking, position_at
from ..table cimport Lookup, Table, chance_at


def largest_residual(Table table not None, uint64_t start, uint64_t stop):
    """Over the blocks that hold the indices in this range. The path must not cross itself."""
    cdef const Ranking* ranking = table.lookup.ranking
    cdef double largest = 0
    cdef Position position
    cdef Lister lister
    cdef Block block
    cdef int row
    if not ranking.lane:
        raise ValueError("the ranking has no blocks")
    with nogil:
        prepare_lister(ranking, &lister)
        while start < min(stop, ranking.slots):
            position = position_at(ranking, start)
            open_block(&lister, Position(_bare(position.me), _bare(position.you)), &block)
            for row in range(block.rows):
                largest = max(largest, _in_row(&table.lookup, &block, row))
            start = block.targets[OWN].first + block.rows * block.columns
    return largest


cdef inline Pieces _bare(Pieces side) noexcept nogil:
    # The side with the pieces on its entry squares put back in the tray.
    return (side & ~<Pieces>ENTRY_SQUARES) + (<Pieces>count(side & ENTRY_SQUARES) << TRAY_SHIFT)


cdef double _in_row(Lookup* lookup, const Block* block, int row) noexcept nogil:
    cdef RowMoves listed
    cdef const RowMove* move
    cdef double value, best, update, largest = 0
    cdef int column, roll, at
    list_row(block, lookup.rules.rolls, row, &listed)
    for column in range(block.columns):
        update = 0
        for roll in range(lookup.rules.rolls):
            best = 0
            for at in range(listed.total[roll]):
                move = &listed.moves[roll][at]
                value = chance_at(lookup, move.first + column * move.step) if move.step else 1
                best = max(best, value if move.again else 1 - value)
            update += lookup.rules.chances[roll] * best
        largest = max(largest, fabs(update - chance_at(lookup, index_in(&block.targets[OWN], row, column))))
    return largest
