"""The block kernel, for the paths with one shared lane. See shelves.h for its data and sweep.h for its arithmetic.

A side's phase is how many of its pieces have yet to leave the lane, and which tail squares it holds. A layer is a pair
of phases, with either side to roll.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .._core cimport ROLLS, Position, Rules, Squares, Step, lowest, movable, step
from ._lanes cimport (
    AGAIN, BLOCKED, CAPTURE, ENTER, KINDS, LEAVE, NO_WAY, PANEL, TAIL, Blocks, Lane, Lanes, LayerSide, Shelf, Sweep,
)
from ._layer cimport EXPORT, EXTRAPOLATE, GUESS, REMEMBER, SWEEP, Layer, Task, extend, real
from ._ranking cimport COUNTS, LANE_SHIFT, MAX_LANE, Ranker, Ranking, group, rank_of_lane, tail_of
from ._table cimport FULL_SCALE

import os
from array import array

from ._memory import allocate
from ._ranking import TAIL_ORDER, ranker


cdef extern from "ur/solver/blocks.h" nogil:
    double sweep_lanes_float(const Sweep* sweep, const Lane* lanes, size_t total)
    double sweep_lanes_double(const Sweep* sweep, const Lane* lanes, size_t total)


cdef enum:
    BLOCK = 16 * 16  # the most values in a block
    LINE = 64        # the bytes in a line of the cache

WON = (0, 0)  # The phase of a side with every piece home.


cdef class Kernel:
    """The layers of a variant. They take no memory until they are opened."""

    cdef Ranker ranker
    cdef Lanes lanes
    cdef bint double
    cdef size_t width      # of a value, in bytes
    cdef object constants  # a block of moves that cannot be made, then one of moves that win
    cdef dict exits        # by phase
    cdef readonly dict layers
    cdef readonly size_t overhead

    def __cinit__(self, variant, bint double):
        self.ranker = ranker(variant)
        self.double = double
        self.width = 8 if double else 4
        self.overhead = 200 * 3 ** <object>self.ranker.ranking.lane  # The lanes, their moves and the layers' lists.
        self.constants = allocate(2 * BLOCK * self.width)
        self.constants[:] = array("d" if double else "f", [NO_WAY] * BLOCK + [0.5] * BLOCK).tobytes()
        self.exits = {phase[1:]: self.exits_from(phase[1], phase[2]) for phase in self.ranker.phases()}
        self.layers = {key: BlockLayer(self, key) for key in self.ranker.layers()}

    @property
    def is_double(self):
        """Whether it works in doubles."""
        return self.double

    def prepare(self):
        """Builds what all the layers share."""
        self.lanes = Lanes(self.ranker.book.variant)

    cdef list exits_from(self, int before, Squares tail):
        """The moves that change a side's phase: (kind, roll, the next phase, whether it rolls again)."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef int source, roll, last = LANE_SHIFT + ranking.lane - 1, tail_moves = 0
        cdef Position position = Position(tail << (last + 1) | (before > 0) << last, 0)
        cdef Squares left
        cdef Step made
        exits = []
        for roll in range(1, ROLLS):
            left = movable(ranking.rules, position, roll)
            while left:
                source = lowest(left)
                left &= left - 1
                made = step(ranking.rules, position, source, roll)
                phase = before - (source == last), tail_of(ranking, made.after.me)
                exits.append((LEAVE + roll - 1 if source == last else TAIL + tail_moves, roll, phase, made.again))
                tail_moves += source != last
        return exits


cdef class BlockLayer(Layer):
    """Its memory is both sides' `ended` blocks, then their `again` blocks. Sides in one phase share theirs."""

    cdef Ranker ranker
    cdef size_t width
    cdef int before[2]
    cdef int tail[2]
    cdef int sides
    cdef size_t offsets[2][COUNTS][COUNTS]  # of each shelf's `ended` blocks
    cdef Sweep* sweep_data
    cdef Lane* lanes
    cdef uint32_t* starts                   # of each chunk's lanes
    cdef char* table
    cdef const char* models[3]              # solved layers of the same shape; see `find_models`

    def __init__(self, Kernel kernel, key):
        cdef const Ranking* ranking = &kernel.ranker.ranking
        cdef int side, mine, theirs
        cdef size_t size = 0
        self.key, self.ranker, self.width = key, kernel.ranker, kernel.width
        self.before, self.tail = [phase[0] for phase in key], [phase[1] for phase in key]
        self.sides = 1 if key[0] == key[1] else 2
        for side in range(self.sides):
            for mine in range(self.before[side] + 1):
                for theirs in range(self.before[1 - side] + 1):
                    self.offsets[side][mine][theirs] = size
                    size += ranking.arrangements[mine][theirs] * self.block_bytes(side, mine, theirs)
                    size += -size % LINE
                    self.positions += (
                        ranking.arrangements[mine][theirs] * ranking.entry_ways[self.before[side] - mine]
                        * ranking.entry_ways[self.before[1 - side] - theirs]
                    )
        self.bytes = 2 * size
        needs = [
            _key(phase, key[1 - side])
            for side in range(2) for _, _, phase, _ in kernel.exits[key[side]] if phase != WON
        ]
        self.needs = list(dict.fromkeys(needs + _models(key)))

    cdef int panels(self, int side, int theirs) noexcept nogil:
        return (self.ranker.ranking.entry_ways[self.before[1 - side] - theirs] + PANEL - 1) // PANEL

    cdef size_t block_bytes(self, int side, int mine, int theirs) noexcept nogil:
        return self.ranker.ranking.entry_ways[self.before[side] - mine] * self.panels(side, theirs) * PANEL * self.width

    cdef Blocks blocks(self, int side, int mine, int theirs, bint again) noexcept nogil:
        return Blocks(
            self.values + again * (self.bytes // 2) + self.offsets[side % self.sides][mine][theirs],
            self.block_bytes(side, mine, theirs),
        )

    def open(self, Kernel kernel, values, table):
        """Takes `values`, zeroed memory, to work in, and links it to the layers that it needs, which are solved."""
        cdef const Rules* rules = self.ranker.ranking.rules
        cdef int roll, at
        self.values = <char*>self.hold("values", values)
        self.table = <char*>self.hold("table", table)
        self.sweep_data = <Sweep*>self.hold("sweep", bytearray(sizeof(Sweep)))
        self.memory["lanes"] = kernel.lanes
        self.sweep_data.moves = kernel.lanes.moves
        self.sweep_data.entry_rolls = rules.again >> (LANE_SHIFT - 1) & 1
        self.sweep_data.rounds = int(os.environ.get("ROUNDS", 4))
        for roll in range(ROLLS):
            self.sweep_data.odds[roll] = rules.odds[roll] / 16.0
        self.link(kernel, 0)
        self.link(kernel, 1)
        self.list_lanes(kernel.lanes)
        for at, key in enumerate(_models(self.key)):
            self.models[at] = (<BlockLayer>kernel.layers[key]).values

    cdef void link(self, Kernel kernel, int side):
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef LayerSide* linked = &self.sweep_data.sides[side]
        cdef char* constants = <char*>self.hold("constants", kernel.constants)
        cdef Shelf* shelf
        cdef BlockLayer later
        cdef int mine, theirs, kind, roll, mine_after, theirs_after, later_side
        cdef bint again
        linked.always_again = ranking.rules.capture_rolls or (
            self.tail[side] << (LANE_SHIFT + ranking.lane) & ranking.rules.again
        )
        for mine in range(self.before[side] + 1):
            for theirs in range(self.before[1 - side] + 1):
                shelf = &linked.shelves[mine][theirs]
                shelf.spare, shelf.panels = self.before[side] - mine, self.panels(side, theirs)
                for kind in range(KINDS):
                    mine_after, theirs_after = mine + (kind & ENTER != 0), theirs - (kind & CAPTURE != 0)
                    if kind < LEAVE and mine_after <= self.before[side] and theirs_after >= 0:
                        shelf.targets[kind] = self.blocks(side, mine_after, theirs_after, kind & AGAIN)
                    else:
                        shelf.targets[kind] = Blocks(constants, 0)

        for kind, roll, phase, again in kernel.exits[self.key[side]]:
            if kind >= TAIL:
                linked.tail_rolls[linked.tail_moves] = roll - 1
                linked.tail_moves += 1
            later = None if phase == WON else kernel.layers[_key(phase, self.key[1 - side])]
            later_side = later is not None and later.key[0] != phase
            for mine in range(kind < BLOCKED, self.before[side] + 1):
                for theirs in range(self.before[1 - side] + 1):
                    linked.shelves[mine][theirs].targets[kind] = (
                        Blocks(constants + BLOCK * self.width, 0) if later is None
                        else later.blocks(later_side, mine - (kind < BLOCKED), theirs, again)
                    )

    cdef void list_lanes(self, Lanes every):
        """Lists the arrangements for which the sides have enough pieces, chunk by chunk."""
        cdef int mine, theirs, chunk, stage_start, chunks = 0
        cdef uint32_t at, total = 0
        for mine in range(self.before[0] + 1):
            for theirs in range(self.before[1] + 1):
                total += self.ranker.ranking.arrangements[mine][theirs]
        self.lanes = <Lane*>self.hold("list", bytearray((total + 1) * sizeof(Lane)))
        self.starts = <uint32_t*>self.hold("starts", bytearray((every.chunks + 1) * sizeof(uint32_t)))
        cdef int* waits = <int*>self.hold("waits", bytearray(every.chunks * sizeof(int)))
        total = 0
        for stage in every.schedule(self.sides == 1):
            stage_start = chunks
            for chunk in stage:
                for at in range(every.starts[chunk], every.starts[chunk + 1]):
                    self.lanes[total] = every.lanes[at]
                    total += (
                        (every.lanes[at].sides[0].pieces <= self.before[0])
                        & (every.lanes[at].sides[1].pieces <= self.before[1])
                        & (every.leads[at] | (self.sides == 2))
                    )
                if total > self.starts[chunks]:
                    waits[chunks] = stage_start
                    chunks += 1
                    self.starts[chunks] = total
        self.divide(chunks, waits)

    cdef void do_chunk(self, Task task, int chunk) noexcept nogil:
        cdef const Lane* lanes = self.lanes + self.starts[chunk]
        cdef size_t total = self.starts[chunk + 1] - self.starts[chunk]
        cdef size_t start = self.bytes // LINE * chunk // self.chunks * LINE
        cdef size_t size = self.bytes // LINE * (chunk + 1) // self.chunks * LINE - start
        if task == SWEEP:
            self.changes[chunk] = (sweep_lanes_float if self.width == 4 else sweep_lanes_double)(
                self.sweep_data, lanes, total
            )
        elif task == REMEMBER:
            memcpy(self.remembered + start, self.values + start, size)
        elif self.width == 4:
            _do_part(self, task, chunk, <float*>(self.values + start), start, size // 4)
        else:
            _do_part(self, task, chunk, <double*>(self.values + start), start, size // 8)


cdef void _do_part(BlockLayer layer, Task task, int chunk, real* values, size_t start, size_t total) noexcept nogil:
    # `values` is the chunk's share of the memory, `start` bytes in.
    cdef int side, mine, theirs
    if task == EXTRAPOLATE:
        extend(values, <const real*>(layer.remembered + start), total, layer.factor)
    elif task == GUESS:
        _guess(values, layer.models, start, total)
    elif task == EXPORT:
        for side in range(layer.sides):
            for mine in range(layer.before[side] + 1):
                for theirs in range(layer.before[1 - side] + 1):
                    _export(layer, chunk, side, mine, theirs, <real*>layer.blocks(side, mine, theirs, False).first)


cdef void _guess(real* values, const char** models, size_t start, size_t total) noexcept nogil:
    cdef size_t at
    if models[2]:
        for at in range(total):
            values[at] = (
                (<const real*>(models[0] + start))[at] + (<const real*>(models[1] + start))[at]
                - (<const real*>(models[2] + start))[at]
            )
    elif models[0]:
        memcpy(values, models[0] + start, total * sizeof(real))


cdef void _export(BlockLayer layer, int chunk, int side, int mine, int theirs, const real* shelf) noexcept nogil:
    # Writes the chunk's share of a shelf. Once this side's turn has ended, it is the other that is about to roll.
    cdef const Ranking* ranking = &layer.ranker.ranking
    cdef int spare = layer.before[side] - mine, their_spare = layer.before[1 - side] - theirs
    cdef int row, column, rows = ranking.entry_ways[spare], columns = ranking.entry_ways[their_spare]
    cdef int panels = layer.panels(side, theirs)
    cdef uint64_t at, index, total = ranking.arrangements[mine][theirs]
    cdef uint64_t first = ranking.first[group(layer.tail[1 - side], their_spare, theirs)][
        group(layer.tail[side], spare, mine)
    ]
    cdef uint32_t lane
    cdef const real* block
    cdef real chance
    for at in range(total * chunk // layer.chunks, total * (chunk + 1) // layer.chunks):
        lane = ranking.lanes[ranking.first_lane[theirs][mine] + at]
        block = shelf + rank_of_lane(ranking, lane >> MAX_LANE, lane & ((1 << MAX_LANE) - 1)) * rows * panels * PANEL
        index = first + at * rows * columns
        for row in range(rows):
            for column in range(columns):
                chance = min(max(<real>0.5 - block[(column // PANEL * rows + row) * PANEL + column % PANEL], 0), 1)
                if real is float:
                    (<uint16_t*>layer.table)[index] = <uint16_t>(chance * <real>FULL_SCALE + <real>0.5)
                else:
                    (<double*>layer.table)[index] = chance
                index += 1


def _key(one, other):
    """The layer of two phases."""
    return tuple(sorted([one, other], key=lambda phase: (phase[0], TAIL_ORDER.index(phase[1])), reverse=True))


def _models(key):
    """Solved layers of the same shape, to guess from: none, one, or three that add up as a + b - c."""
    return []
