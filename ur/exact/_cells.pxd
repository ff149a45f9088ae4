# A cell is a placing of the first side and one of the second. It holds two positions, as either may be about to roll.
# Its row and column are those of the first side's block (see solver/block_moves.h).

from libc.stdint cimport uint8_t

cdef struct Cell:
    uint8_t row, column


cdef inline int list_cells(int rows, int columns, Cell* cells) noexcept nogil:
    # Lists a block's cells so that every move inside it leads to a later one, and returns their number. They go by
    # anti-diagonals, within which no move joins two cells, so that the processor can overlap their work.
    cdef int diagonal, row, total = 0
    for diagonal in range(rows + columns - 1):
        for row in range(max(diagonal - columns + 1, 0), min(diagonal + 1, rows)):
            cells[total] = Cell(row, diagonal - row)
            total += 1
    return total
