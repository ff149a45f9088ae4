"""The expected visits to each position of a layer in perfect self-play.

This is _flow.pyx cut down to one case, for speed. Each roll has one move, so a cell is a record of fixed size:

    | the table index that each of the first side's rolls, from 1 up, leads to | the same for the second side |

A pass, and a move that leaves the layer, lead to a spare index past the end of the table, so the sweep has no branch.
One table serves twice: it holds a layer's pending mass until the layer is finished, and its visits from then on.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from .._core cimport NO_MOVE, ROLLS, Position, lowest, seen, swapped_if
from .._simd cimport Eight, add8, load8, splat8, sum8
from ..solver.block_moves cimport (
    MAX_ROWS, OWN, Block, BlockMove, Lister, Target, index_in, open_block, prepare_lister,
)
from ..solver.ranking cimport Ranker, Ranking
from ..solver.table cimport FULL_SCALE, Table
from ._cells cimport Cell, list_cells

from ..support.memory import allocate

cdef struct Pair:  # The two blocks that hold the same cells: the first side is to roll in one, the second in the other.
    uint32_t first[2]
    uint8_t rows, columns
    uint8_t passes[2][MAX_ROWS]  # by side and that side's row: a bit for each roll that has no move

cdef struct Exit:
    uint32_t node, index
    float chance

cdef enum:
    SPARES = 32  # Several spare indices take turns, so that an addition need not wait for the one before.

cdef extern from *:  # Constants too large for an enum.
    const uint32_t LEAVES "0x80000000u"  # This bit is set in the index of a move that leaves the layer.
    const uint32_t NO_TARGET "0xffffffffu"  # The index of a pass or a win.

SPARE_ENTRIES = 2 * SPARES  # What each `PerfectLayer` needs, so that no two share a cache line.

ctypedef uint32_t Moves[MAX_ROWS][MAX_ROWS]  # the move of each position of a block, for one roll


@cython.final
cdef class PerfectLayer:
    """Room for a layer of so many `cells`. Its spare indices in the table `visits` start at `spare`.

    `offset` is added to the index of a position in which the second side is to roll.
    """

    cdef Ranker ranker
    cdef Table solved
    cdef float[::1] table
    cdef uint32_t offset, spare
    cdef int rolls                    # those above 0
    cdef float chance_of[1 << ROLLS]  # by a set of rolls
    cdef Cell orders[MAX_ROWS + 1][MAX_ROWS + 1][MAX_ROWS * MAX_ROWS]  # of a block's cells, by its rows and columns
    cdef object memory
    cdef Pair* pairs
    cdef uint32_t* records
    cdef float* visits  # two for each cell
    cdef Exit* exits
    cdef size_t total_pairs, total_cells, total_exits

    def __cinit__(self, Table solved not None, size_t cells, float[::1] visits, uint32_t offset, uint32_t spare):
        cdef int rolls, rows, columns
        self.ranker, self.solved, self.table = solved.ranker, solved, visits
        self.offset, self.spare = offset, spare
        self.rolls = self.ranker.ranking.rules.rolls - 1
        for rolls in range(1, 2 << self.rolls):
            self.chance_of[rolls] = self.chance_of[rolls & (rolls - 1)] + solved.lookup.rules.chances[lowest(rolls)]
        for rows in range(1, MAX_ROWS + 1):
            for columns in range(1, MAX_ROWS + 1):
                list_cells(rows, columns, self.orders[rows][columns])
        cdef size_t moves = 2 * self.rolls * cells
        cdef uint8_t[::1] memory = allocate(4 * moves + cells * (8 + sizeof(Pair)) + (moves + 1) * sizeof(Exit))
        self.memory, self.records = memory, <uint32_t*>&memory[0]
        self.visits = <float*>(self.records + moves)
        self.pairs = <Pair*>(self.visits + 2 * cells)
        self.exits = <Exit*>(self.pairs + cells)

    def add(self, const uint32_t[::1] firsts, const uint32_t[::1] seconds):
        """Adds a part of a layer."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef Lister lister
        cdef Block block
        cdef Pair* pair
        cdef Py_ssize_t one, other
        cdef int side
        with nogil:
            prepare_lister(ranking, &lister)
            for one in range(firsts.shape[0]):
                for other in range(seconds.shape[0]):
                    if firsts[one] & seen(ranking.rules, seconds[other]):
                        continue
                    pair = &self.pairs[self.total_pairs]
                    for side in range(2):
                        open_block(&lister, swapped_if(Position(firsts[one], seconds[other]), side), &block)
                        if not side:
                            pair.rows, pair.columns = block.rows, block.columns
                        self._add_side(&block, pair, side)
                    memset(self.visits + 2 * self.total_cells, 0, 2 * pair.rows * pair.columns * sizeof(float))
                    self.total_pairs += 1
                    self.total_cells += pair.rows * pair.columns

    cdef void _add_side(self, const Block* block, Pair* pair, int side) noexcept nogil:
        cdef const Cell* order = self.orders[pair.rows][pair.columns]
        cdef const BlockMove* last
        cdef Exit* exit = self.exits + self.total_exits
        cdef uint32_t* record
        cdef Moves chosen
        cdef uint32_t move, away, spare = self.spare, node = 2 * self.total_cells + side
        cdef size_t at, place, words = 2 * self.rolls, size = pair.rows * pair.columns
        cdef size_t row_step = 1 if side else MAX_ROWS, column_step = MAX_ROWS if side else 1
        cdef int roll, row
        cdef float chance
        cdef uint32_t slots = self.ranker.ranking.slots
        cdef uint32_t offsets[2]  # by whether the side rolls again
        offsets[side], offsets[1 - side] = self.offset, 0
        pair.first[side] = block.targets[OWN].first + offsets[True]
        memset(pair.passes[side], 1, MAX_ROWS)
        for roll in range(1, self.rolls + 1):
            last = &block.moves[roll][block.total_moves[roll] - 1]
            if last.source == NO_MOVE:
                for row in range(block.rows):
                    pair.passes[side][row] |= (last.rows >> row & 1) << roll
            if self.solved.lookup.shift == 1:
                _choose(<const uint16_t*>self.solved.lookup.values, slots, offsets, block, roll, chosen)
            else:
                _choose(<const double*>self.solved.lookup.values, slots, offsets, block, roll, chosen)
            chance, place = self.chance_of[1 << roll], side * self.rolls + roll - 1
            record = self.records + self.total_cells * words + place
            for at in range(size):
                move = (&chosen[0][0])[order[at].row * row_step + order[at].column * column_step]
                away = -<uint32_t>(move >= LEAVES)  # A mask, since a branch could not be predicted.
                record[at * words] = (move & ~away) | ((spare + (at * words + place) % SPARES) & away)
                # The exit is always written, and is kept by stepping past it, which needs no branch either.
                exit[0] = Exit(node + 2 * at, move - LEAVES, chance)
                exit += (move >= LEAVES) & (move != NO_TARGET)
        self.total_exits = exit - self.exits

    def push(self, float least):
        """As `_flow.push`, but it skips whole blocks: those whose cells hold no more than `least` on average."""
        cdef double left = 0, counted = 0
        cdef size_t at, size, cell = 0
        cdef const Pair* pair
        cdef int rolls = self.rolls
        with nogil:
            for at in range(self.total_pairs):
                pair = &self.pairs[at]
                size = pair.rows * pair.columns
                if self._pending_in(pair) > least * size:
                    counted += self._push_pair(pair, cell, 4) if rolls == 4 else self._push_pair(pair, cell, rolls)
                cell += size
            for at in range(self.total_pairs):
                left += self._pending_in(&self.pairs[at])
        return left, counted

    cdef inline float _pending_in(self, const Pair* pair) noexcept nogil:
        cdef size_t size = pair.rows * pair.columns
        return _sum(&self.table[pair.first[0]], size) + _sum(&self.table[pair.first[1]], size)

    cdef inline float _push_pair(self, const Pair* pair, size_t cell, int rolls) noexcept nogil:
        # Returns the visits that it counted. A constant number of `rolls` unrolls the loops.
        cdef const Cell* order = self.orders[pair.rows][pair.columns]
        cdef const uint32_t* record = self.records + cell * 2 * rolls
        cdef float* pending = &self.table[0]
        cdef float* visits = self.visits + 2 * cell
        cdef float chances[ROLLS]
        cdef float a, b, a_passes, b_passes, total = 0
        cdef size_t at, row, column, rows = pair.rows, columns = pair.columns
        cdef float* ones = pending + pair.first[0]
        cdef float* others = pending + pair.first[1]
        cdef int roll
        for roll in range(rolls):
            chances[roll] = self.chance_of[2 << roll]
        for at in range(rows * columns):
            row, column = order[at].row, order[at].column
            a_passes, b_passes = self.chance_of[pair.passes[0][row]], self.chance_of[pair.passes[1][column]]
            a, ones[column * rows + row] = ones[column * rows + row], 0
            b, others[row * columns + column] = others[row * columns + column], 0
            a = (a + b_passes * b) * (<float>1 / (<float>1 - a_passes * b_passes))  # A solved game has no deadlock.
            b += a_passes * a
            for roll in range(rolls):
                pending[record[roll]] += chances[roll] * a
                pending[record[rolls + roll]] += chances[roll] * b
            visits[2 * at] += a
            visits[2 * at + 1] += b
            total, record = total + (a + b), record + 2 * rolls
        return total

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


cdef inline void _choose(const Solved* solved, uint32_t slots, const uint32_t* offsets, const Block* block, int roll,
                         Moves chosen) noexcept nogil:
    # The best move of each position for this roll; of equal moves, the first.
    # The loops over all 16 columns, whatever the block's width, are for the compiler to vectorise.
    cdef Solved best[MAX_ROWS][MAX_ROWS]
    cdef Solved values[MAX_ROWS]
    cdef uint32_t steps[MAX_ROWS]
    cdef uint32_t left, index, move, keep, met = 0
    cdef const BlockMove* listed
    cdef Target target
    cdef int at, row, column
    cdef bint moves, choice, better
    memset(values, 0, sizeof(values))
    for at in range(block.total_moves[roll]):
        listed = &block.moves[roll][at]
        target, left = block.targets[listed.target], listed.rows
        moves = listed.source != NO_MOVE and target.column_step != 0
        for column in range(MAX_ROWS):
            steps[column] = <uint16_t>column * <uint16_t>(target.column_step * moves)
        while left:
            row, left = lowest(left), left & (left - 1)
            index = index_in(&target, listed.lands[row], 0)
            move = NO_TARGET
            if moves:
                move = (index + offsets[target.again]) | (LEAVES if target.leaves else 0)
            choice = block.choice_rows[roll] >> row & 1
            if choice and not target.again and index + MAX_ROWS <= slots:
                for column in range(MAX_ROWS):
                    values[column] = _for_mover(solved[<size_t>index + column], False)
            elif choice:
                for column in range(block.columns):
                    values[column] = _for_mover(solved[index + steps[column]], target.again)
            if not met >> row & 1:
                for column in range(MAX_ROWS):
                    best[row][column], chosen[row][column] = values[column], move + steps[column]
                continue
            for column in range(MAX_ROWS):
                better = values[column] > best[row][column]
                keep = <uint32_t>better - 1  # A mask with every bit set where the earlier move stays.
                chosen[row][column] = (chosen[row][column] & keep) | ((move + steps[column]) & ~keep)
                best[row][column] = max(best[row][column], values[column])
        met |= listed.rows


cdef inline Solved _for_mover(Solved value, bint again) noexcept nogil:
    # Turns a table's value, which is for the side to roll next, into a score for the side that moved. Only the order
    # of scores matters. They are rounded as in `Graph`, so that both break ties alike.
    if Solved is double:
        return value - 0.5 if again else 0.5 - value
    else:
        return value if again else FULL_SCALE - value


cdef inline float _sum(const float* values, size_t size) noexcept nogil:
    cdef Eight eights = splat8(0)
    cdef float rest = 0
    cdef size_t at
    for at in range(size // 8):
        eights = add8(eights, load8(values + 8 * at))
    for at in range(size - size % 8, size):
        rest += values[at]
    return sum8(eights) + rest
