"""The general kernel's layers: Gauss-Seidel value iteration over a grid of positions, in doubles.

A side's phase is how many of its pieces are not yet home, and a placing is one way for them to stand. A layer is a pair
of phases: a row for each placing of the first side, a column for each of the second, and in each cell two values, one
for each side when it is about to roll. Rows are swept from the most progress to the least, so only the second side's
captures lead to a row that the sweep has not yet passed.

A value is the chance of winning less one half, so the opponent's value is its negative.
"""

from libc.math cimport fabs
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from ...._core cimport (
    BOARD, MAX_LENGTH, Pieces, Position, Rules, Squares, Step, lowest, movable, seen, side_fits, step,
)
from .._layer cimport GUESS, SWEEP, Layer, Task
from ...ranking cimport Ranker, Ranking, in_play, index_of, rank_of_squares, side_at
from ...table cimport FULL_SCALE

from ...ranking import ranker

cdef enum:
    UNHARMED = MAX_LENGTH + 1

cdef double WIN = 0.5, ILLEGAL = -2

# A row or column of a grid. A move's value is `sign * line[step * n]`, where n numbers the other side's placing.
cdef struct Successor:
    const double* line
    int step
    float sign

cdef struct GridMove:
    Squares victims          # the other side's squares on the tile where it lands
    Successor successors[2]  # without a capture, and with one

cdef struct Placing:
    Pieces pieces  # 0 if two of them would stand on one tile
    uint32_t numbers[UNHARMED + 1]  # its number after losing the piece on each square; at UNHARMED, its own

cdef struct GridSide:
    int pieces
    size_t ways
    Placing* placings
    GridMove* moves  # by placing, roll and piece


cdef class GeneralKernel:
    """The layers of a variant. They take no memory until they are opened."""

    cdef Ranker ranker
    cdef bint double
    cdef readonly dict layers
    cdef readonly size_t overhead
    cdef readonly double tolerance

    def __cinit__(self, variant, bint double):
        self.ranker = ranker(variant)
        self.double = double
        self.tolerance = 2e-13 if double else 5e-7  # Strict, as slowly decaying errors can hide behind quick ones.
        each = sizeof(Placing) + (len(variant.roll_chances) - 1) * variant.pieces * sizeof(GridMove)
        self.overhead = 4 * self.ranker.ranking.sides * each
        pieces = range(1, variant.pieces + 1)
        keys = sorted([(one, other) for one in pieces for other in pieces if one >= other], key=sum)
        self.layers = {key: GridLayer(self, key) for key in keys}

    def prepare(self, threads):
        """These layers share nothing."""


cdef class GridLayer(Layer):
    cdef Ranker ranker
    cdef GridSide sides[2]
    cdef uint32_t* rows  # by chunk
    cdef char* table
    cdef bint double

    def __init__(self, GeneralKernel kernel, key):
        cdef const Ranking* ranking = &kernel.ranker.ranking
        cdef int side
        self.key, self.ranker, self.double = key, kernel.ranker, kernel.double
        for side in range(2):
            self.sides[side].pieces = key[side]
            self.sides[side].ways = ranking.subsets[ranking.rules.length][self.sides[side].pieces]
        self.positions = kernel.ranker.positions_with(key[0], key[1]) * len(set(key))
        self.bytes = self.sides[0].ways * self.sides[1].ways * 2 * sizeof(double)
        self.best_boost = 0.04
        self.needs = sorted({_after(key, side) for side in range(2) if key[side] > 1})

    def open(self, GeneralKernel kernel, values, table):
        self.values = <char*>self.hold("values", values)
        self.table = <char*>self.hold("table", table)
        self.list_placings(0, kernel.layers.get(_after(self.key, 0)))
        self.list_placings(1, kernel.layers.get(_after(self.key, 1)))
        self.list_rows()

    cdef void list_placings(self, int side, GridLayer later):
        """Lists a side's placings and their moves. `later` is the layer once it has borne off a piece."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef GridSide* listed = &self.sides[side]
        cdef size_t number, each = (ranking.rules.rolls - 1) * listed.pieces
        cdef int roll, _piece, source
        cdef Squares left
        cdef Pieces pieces
        cdef GridMove* move
        listed.placings = <Placing*>self.hold(f"placings {side}", bytearray(listed.ways * sizeof(Placing)))
        listed.moves = <GridMove*>self.hold(f"moves {side}", bytearray(listed.ways * each * sizeof(GridMove)))
        for number in range(listed.ways):
            pieces = side_at(ranking, ranking.first_side[listed.pieces] + number)
            if not side_fits(ranking.rules, pieces):
                continue
            listed.placings[number].pieces = pieces
            for source in range(1, UNHARMED + 1):
                left = pieces & BOARD & ~(1u << source)
                listed.placings[number].numbers[source] = rank_of_squares(ranking, left, listed.pieces)
            move = listed.moves + number * each
            for roll in range(1, ranking.rules.rolls):
                left = movable(ranking.rules, Position(pieces, 0), roll)
                for _piece in range(listed.pieces):
                    move.successors[0] = move.successors[1] = Successor(&ILLEGAL, 0, 1)
                    if left:
                        source = lowest(left)
                        left &= left - 1
                        move.victims = ranking.rules.clash[source + roll]
                        move.successors[0] = self.successor(side, Position(pieces, 0), source, roll, later)
                        move.successors[1] = self.successor(side, Position(pieces, move.victims), source, roll, later)
                    move += 1

    cdef Successor successor(self, int side, Position position, int source, int roll, GridLayer later) noexcept:
        cdef const Ranking* ranking = &self.ranker.ranking
        if not movable(ranking.rules, position, roll) >> source & 1:
            return Successor(&ILLEGAL, 0, 1)
        cdef Step made = step(ranking.rules, position, source, roll)
        cdef int pieces = in_play(made.after.me)
        if not pieces:
            return Successor(&WIN, 0, 1)
        cdef GridLayer layer = self if pieces == self.sides[side].pieces else later
        if layer is later and pieces < self.sides[1 - side].pieces:  # The side with more pieces is the first.
            side = 1
        cdef size_t steps[2]
        steps[:] = [2 * layer.sides[1].ways, 2]
        cdef size_t number = rank_of_squares(ranking, made.after.me & BOARD, pieces)
        cdef const double* line = <double*>layer.values + number * steps[side] + (side if made.again else 1 - side)
        return Successor(line, steps[1 - side], 1 if made.again else -1)

    cdef void list_rows(self):
        """Makes each row a chunk. No move joins two rows of equal progress, so those can be swept at once."""
        cdef int chunks = 0, stage_start
        cdef size_t row, ways = self.sides[0].ways
        cdef int* waits = <int*>self.hold("waits", bytearray(ways * sizeof(int)))
        self.rows = <uint32_t*>self.hold("rows", bytearray(ways * sizeof(uint32_t)))
        stages = {}
        for row in range(ways):
            if self.sides[0].placings[row].pieces:
                stages.setdefault(_progress(self.sides[0].placings[row].pieces), []).append(row)
        for progress in sorted(stages, reverse=True):
            stage_start = chunks
            for row in stages[progress]:
                self.rows[chunks], waits[chunks] = row, stage_start
                chunks += 1
        self.divide(chunks, waits)

    cdef void do_chunk(self, Task task, int chunk) noexcept nogil:
        cdef size_t row = self.rows[chunk], size = 2 * self.sides[1].ways
        cdef double* cells = <double*>self.values + row * size
        if task == SWEEP:
            self.changes[chunk] = _sweep_row(self.ranker.ranking.rules, self.sides, row, cells, self.boost)
        elif task == GUESS:
            memset(cells, 0, size * sizeof(double))
        else:
            self.export_row(self.sides[0].placings[row].pieces, cells)

    cdef void export_row(self, Pieces first, const double* cells) noexcept nogil:
        cdef size_t column
        cdef Pieces second
        for column in range(self.sides[1].ways):
            second = self.sides[1].placings[column].pieces
            if second and not first & seen(self.ranker.ranking.rules, second):
                self.export_value(Position(first, second), cells[2 * column])
                if self.sides[0].pieces != self.sides[1].pieces:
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


cdef inline double _moving(
    const Rules* rules, const GridSide* mover, size_t number, const Placing* other, double* passing
) noexcept nogil:
    # The Bellman update without the passes: the sum of P(roll) * (the best move's value) over the rolls that have a
    # move. `passing` gets the chance of the other rolls.
    cdef const GridMove* move = mover.moves + number * (rules.rolls - 1) * mover.pieces
    cdef const Successor* successor
    cdef Squares victim
    cdef int roll, _piece, passes = rules.odds[0]
    cdef size_t theirs
    cdef bint stuck
    cdef double best, total = 0
    for roll in range(1, rules.rolls):
        best = ILLEGAL
        for _piece in range(mover.pieces):
            victim = other.pieces & move.victims
            successor = &move.successors[victim != 0]
            theirs = other.numbers[lowest(victim | 1u << UNHARMED)]
            best = max(best, successor.sign * successor.line[successor.step * theirs])
            move += 1
        stuck = best == ILLEGAL
        passes += rules.odds[roll] * stuck
        total += rules.odds[roll] * (1 - stuck) * best
    passing[0] = passes / <double>rules.throws
    return total / rules.throws


cdef double _sweep_row(
    const Rules* rules, const GridSide* sides, size_t row, double* cells, double boost
) noexcept nogil:
    # A pass leads from either value of a cell to the other, so the two are solved together. With m and p from
    # `_moving`, v1 = m1 - p1 v2 and v2 = m2 - p2 v1, which gives v1 = (m1 - p1 m2) / (1 - p1 p2).
    cdef const Placing* first = &sides[0].placings[row]
    cdef const Placing* second
    cdef Squares taken = seen(rules, first.pieces)
    cdef Py_ssize_t column
    cdef double first_moves, second_moves, first_passes, second_passes, value, first_moved, second_moved, change = 0
    for column in range(<Py_ssize_t>sides[1].ways - 1, -1, -1):
        second = &sides[1].placings[column]
        if not second.pieces or second.pieces & taken:
            continue
        first_moves = _moving(rules, &sides[0], row, second, &first_passes)
        second_moves = _moving(rules, &sides[1], column, first, &second_passes)
        value = (first_moves - first_passes * second_moves) / (1 - first_passes * second_passes)
        first_moved = value - cells[2 * column]
        second_moved = second_moves - second_passes * value - cells[2 * column + 1]
        cells[2 * column] += first_moved * (1 + boost)
        cells[2 * column + 1] += second_moved * (1 + boost)
        change = max(change, fabs(first_moved), fabs(second_moved))
    return change
