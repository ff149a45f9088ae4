"""How far a table's values are from their own updates. In a solved table, that is only rounding.

A block of the ranking has a column for each way to fill my entry squares, and a row for each way to fill the
opponent's. Those never bear on my moves, so a column's moves are found once, and lead to evenly spaced values.
"""

from libc.math cimport fabs
from libc.stdint cimport uint64_t
from libc.string cimport memset

from ..._core cimport ROLLS, Pieces, Position, Squares, Step, lowest, movable, step, swapped, to_roll
from ..ranking cimport Ranking, entry_ways, index_of, position_at
from ..table cimport Lookup, Table, chance_at

cdef enum:
    MAX_ROWS = 16


def largest_residual(Table table not None, uint64_t start, uint64_t stop):
    """Over the blocks that hold the numbers in this range. The path must not cross itself."""
    cdef const Ranking* ranking = table.lookup.ranking
    cdef double largest = 0
    cdef Position position
    cdef int column, columns
    if not ranking.lane:
        raise ValueError("the ranking has no blocks")
    with nogil:
        while start < min(stop, ranking.slots):
            position = position_at(ranking, start)
            columns = entry_ways(ranking, position.me)
            start -= ranking.entry_rank[_entry(position.you)] * columns + ranking.entry_rank[_entry(position.me)]
            for column in range(columns):
                largest = max(largest, _in_column(&table.lookup, start + column, table.lookup.rules.chances))
            start += columns * entry_ways(ranking, position.you)
    return largest


cdef inline Squares _entry(Pieces side) noexcept nogil:
    return (side >> 1) & 15


cdef double _in_column(Lookup* lookup, uint64_t top, const double* odds) noexcept nogil:
    cdef Position position = position_at(lookup.ranking, top)
    cdef int roll, row, rows = entry_ways(lookup.ranking, position.you)
    cdef int columns = entry_ways(lookup.ranking, position.me)
    cdef double best[MAX_ROWS]
    cdef double update[MAX_ROWS]
    cdef double largest = 0
    cdef Squares left
    cdef Step made
    memset(update, 0, sizeof(update))
    for roll in range(ROLLS):
        if not odds[roll]:
            continue
        memset(best, 0, sizeof(best))
        left = movable(lookup.rules, position, roll)
        if not left:
            _improve(lookup, swapped(position), False, best, rows)
        while left:
            made = step(lookup.rules, position, lowest(left), roll)
            _improve(lookup, to_roll(made), made.again, best, rows)
            left &= left - 1
        for row in range(rows):
            update[row] += odds[roll] * best[row]
    for row in range(rows):
        largest = max(largest, fabs(update[row] - chance_at(lookup, top + row * columns)))
    return largest


cdef inline void _improve(Lookup* lookup, Position after, bint again, double* best, int rows) noexcept nogil:
    # Raises each row's best to the worth of a move, which takes the first row to `after`.
    cdef int row, stride = entry_ways(lookup.ranking, after.me) if again else 1
    cdef uint64_t first = index_of(lookup.ranking, after) if after.you else 0
    cdef double value
    for row in range(rows):
        value = chance_at(lookup, first + row * stride) if after.you else 0
        best[row] = max(best[row], value if again else 1 - value)
