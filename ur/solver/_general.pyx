"""The general kernel: any path, one position at a time, through the ordinary move generator and in doubles.

A side's phase is how many of its pieces are not yet home. A layer is a pair of phases: a row for each way to place the
first side, a column for each way to place the second, and in each cell the chance of either when it is about to roll.
Rows are swept from the most progress to the least, so only the second side's captures lead to a row not yet passed.
"""

from libc.math cimport fabs
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from .._core cimport (
    BOARD, ROLLS, Pieces, Position, Rules, Squares, Step, barred, count, lowest, movable_past, seen, side_fits, sources,
    step,
)
from ._layer cimport EXPORT, SWEEP, Layer, Task
from ._ranking cimport COUNTS, Ranker, Ranking, index_of, rank_of_squares, side_at
from ._table cimport FULL_SCALE

from ._ranking import ranker

cdef enum:
    LOW_BITS = 14  # A side's number is the sum of those of its near and far squares.
    HALF = 1 << LOW_BITS

cdef struct Numbering:
    uint32_t far[COUNTS][HALF]   # by the pieces in play
    uint16_t near[COUNTS][HALF]  # by those that are not on the far squares

cdef struct Grid:
    double* cells
    size_t steps[2]  # from one placing of each side to the next
    int turns[2]     # which half of a cell is each side's

cdef struct Plan:
    const Rules* rules
    const Numbering* numbering
    int pieces[2]
    Grid here
    Grid after[2]  # the layer once that side has borne off a piece


cdef class Kernel:
    """The layers of a variant. They take no memory until they are opened."""

    cdef Ranker ranker
    cdef Numbering numbering
    cdef bint double
    cdef readonly dict layers
    cdef readonly size_t overhead
    cdef readonly double tolerance

    def __cinit__(self, variant, bint double):
        self.ranker = ranker(variant)
        self.double = double
        self.tolerance = 2e-13 if double else 5e-7  # In long games a slow error can hide behind a quick one.
        self.overhead = 200 * self.ranker.ranking.sides
        pieces = range(1, variant.pieces + 1)
        keys = sorted([(one, other) for one in pieces for other in pieces if one >= other], key=sum)
        self.layers = {key: GridLayer(self, key) for key in keys}

    def prepare(self):
        """Builds what all the layers share."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef Squares squares
        cdef int pieces
        for pieces in range(ranking.rules.pieces + 1):
            for squares in range(<Squares>HALF):
                if count(squares) <= pieces:
                    self.numbering.near[pieces][squares] = rank_of_squares(ranking, squares & BOARD, pieces)
                    self.numbering.far[pieces][squares] = rank_of_squares(ranking, squares << LOW_BITS, pieces)


cdef class GridLayer(Layer):
    cdef Ranker ranker
    cdef Plan plan
    cdef size_t ways[2]
    cdef Pieces* placings[2]  # by number; 0 where a side's pieces clash with each other
    cdef uint32_t* rows       # by chunk
    cdef char* table
    cdef bint double

    def __init__(self, Kernel kernel, key):
        self.key, self.ranker, self.double = key, kernel.ranker, kernel.double
        self.plan.rules, self.plan.numbering, self.plan.pieces = kernel.ranker.ranking.rules, &kernel.numbering, key
        self.ways = [kernel.ranker.ranking.subsets[self.plan.rules.length][pieces] for pieces in key]
        self.positions = kernel.ranker.positions_with(key[0], key[1]) * len(set(key))
        self.bytes = self.ways[0] * self.ways[1] * 2 * sizeof(double)
        self.best_boost = 0.04
        self.needs = sorted({_after(key, side) for side in range(2) if key[side] > 1})

    def open(self, Kernel kernel, values, table):
        """Takes `values`, zeroed memory, to work in, and links it to the layers that it needs, which are solved."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef int side
        cdef size_t rank
        cdef Pieces placing
        cdef Grid grid
        self.memory["kernel"] = kernel
        self.values = <char*>self.hold("values", values)
        self.table = <char*>self.hold("table", table)
        self.plan.here = Grid(<double*>self.values, [2 * self.ways[1], 2], [0, 1])
        for side in range(2):
            self.placings[side] = <Pieces*>self.hold(f"side {side}", bytearray(self.ways[side] * sizeof(Pieces)))
            for rank in range(self.ways[side]):
                placing = side_at(ranking, ranking.first_side[self.plan.pieces[side]] + rank)
                self.placings[side][rank] = placing if side_fits(ranking.rules, placing) else 0
            if self.plan.pieces[side] > 1:
                grid = (<GridLayer>kernel.layers[_after(self.key, side)]).plan.here
                if side == 0 and self.key[0] == self.key[1]:  # There, the side with more pieces is the first.
                    grid = Grid(grid.cells, [grid.steps[1], grid.steps[0]], [1, 0])
                self.plan.after[side] = grid
        self.list_rows()

    cdef void list_rows(self):
        """Makes each row a chunk. No move joins two rows of equal progress, so those can be swept at once."""
        cdef int chunks = 0, stage_start
        cdef size_t row
        cdef int* waits = <int*>self.hold("waits", bytearray(self.ways[0] * sizeof(int)))
        self.rows = <uint32_t*>self.hold("rows", bytearray(self.ways[0] * sizeof(uint32_t)))
        stages = {}
        for row in range(self.ways[0]):
            if self.placings[0][row]:
                stages.setdefault(_progress(self.placings[0][row]), []).append(row)
        for progress in sorted(stages, reverse=True):
            stage_start = chunks
            for row in stages[progress]:
                self.rows[chunks], waits[chunks] = row, stage_start
                chunks += 1
        self.divide(chunks, waits)

    cdef void do_chunk(self, Task task, int chunk) noexcept nogil:
        cdef size_t row = self.rows[chunk]
        cdef double* cells = self.plan.here.cells + row * self.plan.here.steps[0]
        if task == SWEEP:
            self.changes[chunk] = _sweep_row(
                &self.plan, self.placings[0][row], self.placings[1], self.ways[1], cells, self.boost
            )
        elif task == EXPORT:
            self.export_row(self.placings[0][row], cells)

    cdef void export_row(self, Pieces first, const double* cells) noexcept nogil:
        cdef size_t column
        cdef Pieces second
        for column in range(self.ways[1]):
            second = self.placings[1][column]
            if second and not first & seen(self.plan.rules, second):
                self.export_value(Position(first, second), cells[2 * column])
                if self.plan.pieces[0] != self.plan.pieces[1]:
                    self.export_value(Position(second, first), cells[2 * column + 1])

    cdef void export_value(self, Position position, double value) noexcept nogil:
        cdef uint64_t index = index_of(&self.ranker.ranking, position)
        cdef double chance = min(max(value + 0.5, 0), 1)
        if self.double:
            (<double*>self.table)[index] = chance
        else:
            (<uint16_t*>self.table)[index] = <uint16_t>(chance * FULL_SCALE + 0.5)


def _after(key, side):
    return tuple(sorted([key[side] - 1, key[1 - side]], reverse=True))


cdef int _progress(Pieces side) noexcept:
    cdef Squares left = side & BOARD
    cdef int total = 0
    while left:
        total += lowest(left)
        left &= left - 1
    return total


cdef inline size_t _number(const Numbering* numbering, Pieces side, int pieces) noexcept nogil:
    cdef Squares far = (side & BOARD) >> LOW_BITS
    return numbering.far[pieces][far] + numbering.near[pieces - count(far)][side & (HALF - 1)]


cdef inline double _moving(const Plan* plan, Position position, int side, double* passing) noexcept nogil:
    # The part of the mover's value that comes from its moves. `passing` gets the chance that it has none.
    cdef const Rules* rules = plan.rules
    cdef const Grid* grid
    cdef Squares left, own = sources(position.me), closed = barred(rules, position)
    cdef Step made
    cdef int roll, source, pieces, passes = rules.odds[0]
    cdef size_t theirs, unharmed = _number(plan.numbering, position.you, plan.pieces[1 - side])
    cdef double value, best, total = 0
    for roll in range(1, ROLLS):
        left = movable_past(rules, own, closed, roll)
        if not left:
            passes += rules.odds[roll]
            continue
        best = -1
        while left:
            source = lowest(left)
            left &= left - 1
            made = step(rules, position, source, roll)
            if made.after.me == 0:
                best = 0.5
                break
            pieces = plan.pieces[side] - (source + roll > rules.length)
            grid = &plan.here if pieces == plan.pieces[side] else &plan.after[side]
            theirs = _number(plan.numbering, made.after.you, plan.pieces[1 - side]) if made.capture else unharmed
            value = grid.cells[
                _number(plan.numbering, made.after.me, pieces) * grid.steps[side] + theirs * grid.steps[1 - side]
                + grid.turns[side ^ (not made.again)]
            ]
            best = max(best, value * (2 * made.again - 1))
        total += rules.odds[roll] * best
    passing[0] = passes / 16.0
    return total / 16


cdef double _sweep_row(
    const Plan* plan, Pieces first, const Pieces* seconds, size_t columns, double* cells, double boost
) noexcept nogil:
    # Values are chances less one half, so that a pass changes their sign. The two of a cell are solved together.
    cdef Py_ssize_t column
    cdef Pieces second
    cdef double first_moves, second_moves, first_passes, second_passes, value, first_moved, second_moved, change = 0
    for column in range(columns - 1, -1, -1):
        second = seconds[column]
        if not second or first & seen(plan.rules, second):
            continue
        first_moves = _moving(plan, Position(first, second), 0, &first_passes)
        second_moves = _moving(plan, Position(second, first), 1, &second_passes)
        value = (first_moves - first_passes * second_moves) / (1 - first_passes * second_passes)
        first_moved = value - cells[2 * column]
        second_moved = second_moves - second_passes * value - cells[2 * column + 1]
        cells[2 * column] += first_moved * (1 + boost)
        cells[2 * column + 1] += second_moved * (1 + boost)
        change = max(change, fabs(first_moved), fabs(second_moved))
    return change
