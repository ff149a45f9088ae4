"""The expected visits to each position of a layer in perfect self-play.

This is _flow.pyx cut down to one case, for speed. Each roll has one move, so a cell is a record of fixed size:

    | Header | the index that each of the first side's rolls leads to | the same for the second side |

A pass, and a move that leaves the layer, lead to a spare index past the end of the table, so the sweep has no branch.
One table serves twice: it holds a layer's pending mass until the layer is finished, and its visits from then on.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from .._core cimport NO_MOVE, ROLLS, Position, lowest, seen, swapped
from ..solver.block_moves cimport (
    MAX_ROWS, OWN, Block, BlockMove, Lister, Target, index_in, open_block, prepare_lister,
)
from ..solver.ranking cimport Ranker, Ranking
from ..solver.table cimport Table
from ._cells cimport Cell, list_cells
from ._graph cimport double_passes

from ..support.memory import allocate


cdef extern from "ur/simd.h" nogil:
    ctypedef struct Eight:
        pass

    Eight splat8(float a)
    Eight load8(const float* values)
    Eight add8(Eight a, Eight b)
    float sum8(Eight a)


cdef struct Header:  # Each has a bit for each roll from 1 up that leads to it.
    uint8_t passes[2]
    uint8_t captures[2]

cdef struct Pair:  # The two blocks that hold the same cells: the first side is to roll in one, the second in the other.
    uint32_t first[2]
    int rows, columns

cdef struct Exit:
    uint32_t node, index
    float chance

cdef enum:
    SPARES = 16  # Several spare indices take turns, so that an addition need not wait for the one before.
    # A move is a table index, with these flags above it.
    PASSES = 32
    CAPTURES = 33
    LEAVES = 34

SPARE_ENTRIES = 4 * SPARES  # What each `PerfectLayer` needs, so that no two share a cache line.


@cython.final
cdef class PerfectLayer:
    """Room for a layer of so many `cells`. Its spare indices in the table `visits` start at `spare`."""

    cdef Ranker ranker
    cdef Table solved
    cdef float[::1] table
    cdef uint32_t spare
    cdef int rolls  # those above 0
    cdef float chance_of[1 << ROLLS]  # by a set of them
    cdef Cell orders[MAX_ROWS + 1][MAX_ROWS + 1][MAX_ROWS * MAX_ROWS]  # of a block's cells, by its rows and columns
    cdef object memory
    cdef Pair* pairs
    cdef uint32_t* records
    cdef float* visits  # two for each cell
    cdef Exit* exits
    cdef size_t total_pairs, total_cells, total_exits

    def __cinit__(self, Table solved not None, size_t cells, float[::1] visits not None, uint32_t spare):
        cdef int rolls, rows, columns
        self.ranker, self.solved, self.table, self.spare = solved.ranker, solved, visits, spare
        self.rolls = self.ranker.ranking.rules.rolls - 1
        for rolls in range(1, 1 << self.rolls):
            self.chance_of[rolls] = (
                self.chance_of[rolls & (rolls - 1)] + self.ranker.ranking.rules.chances[1 + lowest(rolls)]
            )
        for rows in range(1, MAX_ROWS + 1):
            for columns in range(1, MAX_ROWS + 1):
                list_cells(rows, columns, self.orders[rows][columns])
        cdef size_t words = 1 + 2 * self.rolls
        cdef uint8_t[::1] memory = allocate(cells * (sizeof(Pair) + 4 * (words + 2) + words * sizeof(Exit)))
        self.memory, self.records = memory, <uint32_t*>&memory[0]
        self.visits = <float*>(self.records + cells * words)
        self.pairs = <Pair*>(self.visits + 2 * cells)
        self.exits = <Exit*>(self.pairs + cells)

    def add(self, const uint32_t[::1] firsts, const uint32_t[::1] seconds):
        """Adds a part of a layer."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef uint8_t numbers[2][MAX_ROWS][MAX_ROWS]  # each cell's place in the order, by either side's row and column
        cdef const Cell* order
        cdef Lister lister
        cdef Block block
        cdef Position bare
        cdef Pair* pair
        cdef Py_ssize_t one, other
        cdef int at, size, side
        with nogil:
            prepare_lister(ranking, &lister)
            for one in range(firsts.shape[0]):
                for other in range(seconds.shape[0]):
                    bare, pair = Position(firsts[one], seconds[other]), &self.pairs[self.total_pairs]
                    if bare.me & seen(ranking.rules, bare.you):
                        continue
                    open_block(&lister, bare, &block)
                    pair.rows, pair.columns, size = block.rows, block.columns, block.rows * block.columns
                    order = self.orders[pair.rows][pair.columns]
                    for at in range(size):
                        numbers[0][order[at].row][order[at].column] = numbers[1][order[at].column][order[at].row] = at
                        self.records[(self.total_cells + at) * (1 + 2 * self.rolls)] = 0
                    memset(self.visits + 2 * self.total_cells, 0, 2 * size * sizeof(float))
                    for side in range(2):
                        if side:
                            open_block(&lister, swapped(bare), &block)
                        pair.first[side] = block.targets[OWN].first
                        self._add_moves(&block, side, numbers[side])
                    self.total_pairs, self.total_cells = self.total_pairs + 1, self.total_cells + size

    cdef void _add_moves(self, const Block* block, int side, uint8_t (*numbers)[MAX_ROWS]) noexcept nogil:
        cdef uint64_t chosen[MAX_ROWS][MAX_ROWS]
        cdef uint64_t move
        cdef size_t words = 1 + 2 * self.rolls, cell, cells = self.total_cells
        cdef uint32_t* records = self.records
        cdef uint32_t* record
        cdef Exit* exit = self.exits + self.total_exits
        cdef uint32_t spare = self.spare
        cdef int roll, row, column, place, columns = block.columns
        cdef float chance
        for roll in range(self.rolls):
            if self.solved.lookup.shift == 1:
                _choose(<const uint16_t*>self.solved.lookup.values, block, 1 + roll, chosen)
            else:
                _choose(<const double*>self.solved.lookup.values, block, 1 + roll, chosen)
            chance, place = self.chance_of[1 << roll], 1 + side * self.rolls + roll
            for row in range(block.rows):
                for column in range(columns):
                    move, cell = chosen[row][column], cells + numbers[row][column]
                    record = records + cell * words
                    record[place] = spare + cell % SPARES if move >> PASSES & 1 | move >> LEAVES else <uint32_t>move
                    (<Header*>record).passes[side] |= (move >> PASSES & 1) << roll
                    (<Header*>record).captures[side] |= (move >> CAPTURES & 1) << roll
                    exit[0] = Exit(2 * cell + side, <uint32_t>move, chance)
                    exit += move >> LEAVES
        self.total_exits = exit - self.exits

    def push(self, float least):
        """As `_flow.push`, but it skips whole blocks: those whose cells hold no more than `least` on average."""
        cdef double left = 0, counted = 0
        cdef size_t at, size, cell = 0
        cdef const Pair* pair
        cdef float mass
        with nogil:
            for at in range(self.total_pairs):
                pair = &self.pairs[at]
                size = pair.rows * pair.columns
                mass = _sum(&self.table[pair.first[0]], size) + _sum(&self.table[pair.first[1]], size)
                if mass <= least * size:
                    left += mass
                elif self.rolls == 4:  # A constant unrolls the loops.
                    left += self._push_pair(pair, cell, 4, &counted)
                else:
                    left += self._push_pair(pair, cell, self.rolls, &counted)
                cell += size
        return left, counted

    cdef inline float _push_pair(self, const Pair* pair, size_t cell, int rolls, double* counted) noexcept nogil:
        cdef const Cell* order = self.orders[pair.rows][pair.columns]
        cdef const uint32_t* record = self.records + cell * (1 + 2 * rolls)
        cdef const float* chance_of = self.chance_of
        cdef float* pending = &self.table[0]
        cdef float* visits = self.visits + 2 * cell
        cdef float chances[ROLLS]
        cdef float a, b, a_passes, b_passes, repeats, left = 0, total = 0, zero = self.ranker.ranking.rules.chances[0]
        cdef size_t one, other
        cdef Header header
        cdef int at, roll
        for roll in range(rolls):
            chances[roll] = chance_of[1 << roll]
        for at in range(pair.rows * pair.columns):
            header = (<const Header*>record)[0]
            one = pair.first[0] + order[at].column * pair.rows + order[at].row
            other = pair.first[1] + order[at].row * pair.columns + order[at].column
            a_passes, b_passes = zero + chance_of[header.passes[0]], zero + chance_of[header.passes[1]]
            repeats = double_passes(a_passes, b_passes)
            a, pending[one] = pending[one], 0
            b, pending[other] = pending[other], 0
            a = (a + b_passes * b) * (1 + repeats)
            b += a_passes * a
            for roll in range(rolls):
                pending[record[1 + roll]] += chances[roll] * a
                pending[record[1 + rolls + roll]] += chances[roll] * b
            visits[2 * at] += a
            visits[2 * at + 1] += b
            left, total = left + b * chance_of[header.captures[1]], total + (a + b)
            record += 1 + 2 * rolls
        counted[0] += total
        return left

    def store(self):
        """Replaces the layer's pending mass in the table with its visits."""
        cdef const float* visits = self.visits
        cdef const Cell* order
        cdef const Pair* pair
        cdef size_t at
        cdef int cell, side
        with nogil:
            for at in range(self.total_pairs):
                pair = &self.pairs[at]
                for side in range(2):
                    memset(&self.table[pair.first[side]], 0, pair.rows * pair.columns * sizeof(float))
            for at in range(self.total_pairs):  # Where both sides are in one phase, a position is in two cells.
                pair = &self.pairs[at]
                order = self.orders[pair.rows][pair.columns]
                for cell in range(pair.rows * pair.columns):
                    self.table[pair.first[0] + order[cell].column * pair.rows + order[cell].row] += visits[0]
                    self.table[pair.first[1] + order[cell].row * pair.columns + order[cell].column] += visits[1]
                    visits += 2

    def finish(self):
        """Passes the visits along the moves that leave the layer, and makes room for another."""
        cdef size_t at
        with nogil:
            for at in range(self.total_exits):
                self.table[self.exits[at].index] += self.exits[at].chance * self.visits[self.exits[at].node]
        self.total_pairs = self.total_cells = self.total_exits = 0


ctypedef fused Solved:
    uint16_t
    double


cdef inline void _choose(const Solved* solved, const Block* block, int roll,
                         uint64_t (*chosen)[MAX_ROWS]) noexcept nogil:
    # The best move of each position for this roll; of equal moves, the first.
    cdef int64_t best[MAX_ROWS][MAX_ROWS]
    cdef int64_t value, sign
    cdef uint64_t move, flags
    cdef uint32_t left, index, step, met = 0
    cdef const BlockMove* listed
    cdef const Target* target
    cdef int at, row, column, columns = block.columns
    for at in range(block.total_moves[roll]):
        listed = &block.moves[roll][at]
        target = &block.targets[listed.target]
        left = listed.rows
        flags = (
            <uint64_t>(listed.source == NO_MOVE) << PASSES | <uint64_t>target.capture << CAPTURES
            | <uint64_t>target.leaves << LEAVES
        )
        sign, step = 2 * target.again - 1, target.column_step
        while left:
            row, left = lowest(left), left & (left - 1)
            index = index_in(target, listed.lands[row], 0)
            if not block.choice_rows[roll] >> row & 1:
                for column in range(columns):
                    chosen[row][column] = flags | index + column * step
            elif not met >> row & 1:
                for column in range(columns):
                    best[row][column] = sign * _centred(solved[index + column * step])
                    chosen[row][column] = flags | index + column * step
            else:
                for column in range(columns):
                    value, move = sign * _centred(solved[index + column * step]), flags | index + column * step
                    chosen[row][column] ^= (chosen[row][column] ^ move) & -<uint64_t>(value > best[row][column])
                    best[row][column] = max(best[row][column], value)
        met |= listed.rows


cdef inline int64_t _centred(Solved value) noexcept nogil:
    # The chance less one half, scaled to a whole number without rounding.
    if Solved is double:
        return <int64_t>((value - 0.5) * 2.0 ** 60)
    else:
        return 2 * value - 65535


cdef inline float _sum(const float* values, size_t size) noexcept nogil:
    cdef Eight eights = splat8(0)
    cdef float rest = 0
    cdef size_t at
    for at in range(size // 8):
        eights = add8(eights, load8(values + 8 * at))
    for at in range(size - size % 8, size):
        rest += values[at]
    return sum8(eights) + rest
