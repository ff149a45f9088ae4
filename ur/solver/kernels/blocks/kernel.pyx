"""The block kernel's layers: their memory, their links to solved layers, their first values and their export.

layout.h pictures the data, and sweep.h has the arithmetic. A side's phase is (how many of its pieces have yet to leave
the lane, which tail squares it holds). A layer is a pair of phases, with either side to roll.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ...._core cimport Position, Rules, Squares, Step, barred, land, landing, movable, step
from ._arrangements cimport (
    AGAIN, BLOCKED, CAPTURE, ENTER, ILLEGAL, KINDS, LEAVE, TAIL, WIDEST_PANEL, Arrangement, Arrangements, BlockGroup,
    Blocks, LayerSide, Sweep, Sweeper,
)
from .._layer cimport GUESS, SWEEP, Layer, Task
from ...ranking cimport COUNTS, LANE_SHIFT, MAX_LANE, Ranker, Ranking, group, tail_of
from ...table cimport FULL_SCALE

from array import array

from ....support import cpu
from ....support.memory import allocate
from ...ranking import TAIL_ORDER, ranker


ctypedef fused real:
    float
    double

cdef enum:
    ROW = 16         # the most values in a row
    CACHE_LINE = 64  # in bytes
    MIN_CHUNK = 64   # Chunks with fewer arrangements are joined.

_LOPSIDED = 0.7
_LIKE = (0, 2, 0, 1)  # For each set of tail squares, the most similar set that is nearer home.
WON = (0, 0)  # The phase of a side with every piece home.


cdef class BlockKernel:
    """The layers of a variant. They take no memory until they are opened."""

    cdef Ranker ranker
    cdef Arrangements arrangements
    cdef Sweeper sweeper
    cdef size_t width      # of a value in the layers, in bytes
    cdef bint double       # whether the table holds doubles
    cdef object constants  # a row of ILLEGAL, then a row with the value of a win
    cdef dict exits        # by phase
    cdef readonly dict layers
    cdef readonly size_t overhead
    cdef readonly double tolerance

    def __cinit__(self, variant, bint double, build=None):
        # Dice that nearly always give one roll make long cycles of captures, over which floats' rounding adds up.
        wide = double or max(variant.roll_chances) > _LOPSIDED
        self.sweeper = cpu.load("ur.solver.kernels.blocks._sweep", build).sweeper(wide)
        self.ranker = ranker(variant)
        self.width, self.double = 8 if wide else 4, double
        self.tolerance = 2e-12 if double else 5e-7 if wide else 5e-6
        # An estimate of the bytes in the arrangements, their moves and the layers' lists of them.
        self.overhead = 40 * len(variant.roll_chances) * 3 ** <object>self.ranker.ranking.lane
        self.constants = allocate(2 * ROW * self.width)
        self.constants[:] = array("d" if wide else "f", [ILLEGAL] * ROW + [0.5] * ROW).tobytes()
        self.exits = {phase[1:]: self.exits_from(phase[1], phase[2]) for phase in self.ranker.phases()}
        self.layers = {key: BlockLayer(self, key) for key in self.ranker.layers()}

    def prepare(self, threads):
        """Builds what all the layers share."""
        self.arrangements = Arrangements(self.ranker.compiled.variant, threads)

    cdef list exits_from(self, int before, Squares tail):
        """The moves that change a side's phase: (kind, roll, the next phase). Only those from the tail have AGAIN."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef const Rules* rules = ranking.rules
        cdef int source, roll, kind, last = LANE_SHIFT + ranking.lane - 1
        cdef Position position = Position(tail << (last + 1) | (before > 0) << last, 0)
        cdef Step made
        exits = []
        for roll in range(1, rules.length + 2 - last):
            if before and not barred(rules, position) >> (last + roll) & 1:
                made = land(rules, position, last, last + roll)  # The lane's last square stands for every source.
                exits.append((LEAVE + 2 * (roll - 1), roll, (before - 1, tail_of(ranking, made.after.me))))
        for source in range(last + 1, rules.length + 1):
            for roll in range(1, rules.rolls):
                if movable(rules, position, roll) >> source & 1:
                    made = step(rules, position, source, roll)
                    kind = TAIL + 2 * (source + landing(rules, source, roll) - 2 * last - 3) + AGAIN * made.again
                    exits.append((kind, roll, (before, tail_of(ranking, made.after.me))))
        return exits


cdef class BlockLayer(Layer):
    """Its memory is both sides' `ended` blocks, then their `again` blocks. Sides in one phase share theirs."""

    cdef Ranker ranker
    cdef Arrangements every
    cdef Sweeper sweeper
    cdef size_t width
    cdef bint double
    cdef int before[2]                      # each side's pieces that have yet to leave the lane
    cdef int tail[2]
    cdef int sides                          # 1 if both have the same phase, and otherwise 2
    cdef size_t offsets[2][COUNTS][COUNTS]  # of each group's `ended` blocks
    cdef Sweep* sweep_data
    cdef Arrangement* listed                # those that occur in this layer
    cdef uint32_t* starts                   # of each chunk in `listed`
    cdef char* table
    cdef const char* models[2][2][3]        # each side's `ended` and `again` blocks in the layers of `_models`

    def __init__(self, BlockKernel kernel, key):
        cdef const Ranking* ranking = &kernel.ranker.ranking
        cdef int side, mine, theirs
        cdef size_t size = 0
        self.key, self.ranker, self.width, self.double = key, kernel.ranker, kernel.width, kernel.double
        self.before, self.tail = [phase[0] for phase in key], [phase[1] for phase in key]
        self.sides = 1 if key[0] == key[1] else 2
        for side in range(self.sides):
            for mine in range(self.before[side] + 1):
                for theirs in range(self.before[1 - side] + 1):
                    self.offsets[side][mine][theirs] = size
                    size += ranking.arrangements[mine][theirs] * self.block_bytes(side, mine, theirs)
                    size += -size % CACHE_LINE
                    self.positions += (
                        ranking.arrangements[mine][theirs] * ranking.entry_ways[self.before[side] - mine]
                        * ranking.entry_ways[self.before[1 - side] - theirs]
                    )
        self.bytes = 2 * size
        # Over-relaxation pays when many pieces can still be captured and the first guess is poor. Where both sides have
        # the same phase, part of the error changes sign at each sweep, and over-relaxation makes that part worse.
        most = 0.02 if self.sides == 1 else 0.05 if len(_models(key)) == 3 else 0.09
        self.best_boost = min(0.04 * self.before[1], most)
        needs = [
            _key(phase, key[1 - side])
            for side in range(2) for _, _, phase in kernel.exits[key[side]] if phase != WON
        ]
        self.needs = list(dict.fromkeys(needs + [_key(*model) for model in _models(key)]))

    cdef int columns(self, int side, int theirs) noexcept nogil:
        return self.ranker.ranking.entry_ways[self.before[1 - side] - theirs]

    cdef size_t block_bytes(self, int side, int mine, int theirs) noexcept nogil:
        # With padding, since the last panel of the last row may run past the block's end.
        cdef int columns = self.columns(side, theirs), rows = self.columns(1 - side, mine)
        return (rows * columns + (ROW - columns) % WIDEST_PANEL) * self.width

    cdef Blocks blocks(self, int side, int mine, int theirs, bint again) noexcept nogil:
        return Blocks(
            self.values + again * (self.bytes // 2) + self.offsets[side % self.sides][mine][theirs],
            self.block_bytes(side, mine, theirs),
            self.columns(side, theirs),
        )

    def open(self, BlockKernel kernel, values, table):
        cdef const Rules* rules = self.ranker.ranking.rules
        cdef int roll, at, side, again
        cdef BlockLayer model
        self.values = <char*>self.hold("values", values)
        self.table = <char*>self.hold("table", table)
        self.sweep_data = <Sweep*>self.hold("sweep", bytearray(sizeof(Sweep)))
        self.every, self.sweeper = kernel.arrangements, kernel.sweeper
        self.sweep_data.moves = kernel.arrangements.moves
        self.sweep_data.again_squares = rules.again & (1 << LANE_SHIFT) - 1
        self.sweep_data.repeat_rolls = rules.repeat_rolls
        self.sweep_data.top_roll = rules.rolls - 1
        for roll in range(rules.rolls):
            self.sweep_data.odds[roll] = rules.chances[roll]
            if rules.reach[roll] and not rules.reach[roll] & 1:
                self.sweep_data.no_entry |= 1 << roll
        self.link(kernel, 0)
        self.link(kernel, 1)
        self.list_arrangements(kernel.arrangements)
        for at, phases in enumerate(_models(self.key)):
            model = kernel.layers[_key(*phases)]
            for side in range(self.sides):
                for again in range(2):
                    self.models[side][again][at] = model.blocks(model.key[0] != phases[side], 0, 0, again).first

    cdef void link(self, BlockKernel kernel, int side):
        """Fills in where each kind of move leads from each group: first within this layer, then out of it."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef LayerSide* linked = &self.sweep_data.sides[side]
        cdef char* constants = <char*>self.hold("constants", kernel.constants)
        cdef BlockGroup* block_group
        cdef BlockLayer later
        cdef int mine, theirs, kind, roll, mine_after, theirs_after, later_side, tail_set, again
        linked.always_again = ranking.rules.capture_rolls or ranking.rules.repeat_rolls or (
            self.tail[side] << (LANE_SHIFT + ranking.lane) & ranking.rules.again
        )
        for mine in range(self.before[side] + 1):
            for theirs in range(self.before[1 - side] + 1):
                block_group = &linked.groups[mine][theirs]
                block_group.spare, block_group.columns = self.before[side] - mine, self.columns(side, theirs)
                for kind in range(KINDS):
                    mine_after, theirs_after = mine + (kind & ENTER != 0), theirs - (kind & CAPTURE != 0)
                    if kind < LEAVE and mine_after <= self.before[side] and theirs_after >= 0:
                        block_group.targets[kind] = self.blocks(side, mine_after, theirs_after, kind & AGAIN)
                    else:
                        block_group.targets[kind] = Blocks(constants, 0, 0)

        memset(linked.tail_kinds, BLOCKED, sizeof(linked.tail_kinds))
        for kind, roll, phase in kernel.exits[self.key[side]]:
            if kind >= TAIL:
                tail_set = linked.tail_kinds[0][roll - 1] != BLOCKED
                linked.tail_kinds[tail_set][roll - 1] = kind
                linked.tail_sets = max(linked.tail_sets, tail_set + 1)
            later = None if phase == WON else kernel.layers[_key(phase, self.key[1 - side])]
            later_side = later is not None and later.key[0] != phase
            for mine in range(kind < BLOCKED, self.before[side] + 1):
                for theirs in range(self.before[1 - side] + 1):
                    for again in range(2):
                        linked.groups[mine][theirs].targets[kind & ~AGAIN | again] = (
                            Blocks(constants + ROW * self.width, 0, 0) if later is None
                            else later.blocks(later_side, mine - (kind < BLOCKED), theirs, again)
                        )

    cdef void list_arrangements(self, Arrangements every):
        """Lists the arrangements for which the sides have enough pieces, in the order of the schedule."""
        cdef int mine, theirs, chunk, needed, chunks = 0
        cdef uint32_t at, total = 0
        for mine in range(self.before[0] + 1):
            for theirs in range(self.before[1] + 1):
                total += self.ranker.ranking.arrangements[mine][theirs]
        self.listed = <Arrangement*>self.hold("list", bytearray((total + 1) * sizeof(Arrangement)))
        self.starts = <uint32_t*>self.hold("starts", bytearray((every.chunks + 1) * sizeof(uint32_t)))
        cdef int* waits = <int*>self.hold("waits", bytearray(every.chunks * sizeof(int)))
        total = 0
        joined = [0]  # The schedule's first n chunks lie within this layer's first joined[n].
        for chunk, needed in every.schedule(self.sides == 1):
            for at in range(every.starts[chunk], every.starts[chunk + 1]):
                self.listed[total] = every.listed[at]  # It is kept only if `total` then advances.
                total += (
                    (every.listed[at].sides[0].pieces <= self.before[0])
                    & (every.listed[at].sides[1].pieces <= self.before[1])
                    & (every.leads[at] | (self.sides == 2))
                )
            waits[chunks] = max(waits[chunks], min(<int>joined[needed], chunks))
            joined.append(chunks + 1)
            if total - self.starts[chunks] >= MIN_CHUNK:
                chunks += 1
                self.starts[chunks] = total
        if total > self.starts[chunks]:
            chunks += 1
            self.starts[chunks] = total
        self.divide(chunks, waits)

    cdef void do_chunk(self, Task task, int chunk) noexcept nogil:
        cdef int side, mine, theirs
        cdef const char* block_group
        if task == SWEEP:
            self.changes[chunk] = self.sweeper.run(
                self.sweep_data, self.listed + self.starts[chunk], self.starts[chunk + 1] - self.starts[chunk],
                self.boost,
            )
            return
        for side in range(self.sides):
            if task == GUESS:
                self.guess_side(chunk, side)
                continue
            for mine in range(self.before[side] + 1):
                for theirs in range(self.before[1 - side] + 1):
                    block_group = self.blocks(side, mine, theirs, False).first
                    if self.width == 4:
                        _export(self, chunk, side, mine, theirs, <const float*>block_group)
                    else:
                        _export(self, chunk, side, mine, theirs, <const double*>block_group)

    cdef void guess_side(self, int chunk, int side) noexcept nogil:
        cdef size_t first = self.offsets[side][0][0]
        cdef size_t last = self.offsets[1][0][0] if side + 1 < self.sides else self.bytes // 2
        cdef uint64_t total = (last - first) // self.width  # Its product with a chunk's number may pass 32 bits.
        cdef size_t start = total * chunk // self.chunks, end = total * (chunk + 1) // self.chunks
        cdef const Rules* rules = self.ranker.ranking.rules
        # Only a capture that is followed by another roll reads an `again` block before the sweep has written it.
        cdef bint reads_again = rules.capture_rolls or rules.repeat_rolls or rules.again & ~rules.safe
        cdef int again
        cdef char* values
        for again in range(1 + reads_again):
            values = self.blocks(side, 0, 0, again).first
            if self.width == 4:
                _guess(<float*>values, <const float**>self.models[side][again], start, end)
            else:
                _guess(<double*>values, <const double**>self.models[side][again], start, end)


cdef void _guess(real* values, const real** models, size_t start, size_t end) noexcept nogil:
    cdef size_t at
    if models[2]:
        for at in range(start, end):
            values[at] = models[0][at] + models[1][at] - models[2][at]
    elif models[0]:
        memcpy(values + start, models[0] + start, (end - start) * sizeof(real))
    else:
        memset(values + start, 0, (end - start) * sizeof(real))


cdef void _export(BlockLayer layer, int chunk, int side, int mine, int theirs, const real* block_group) noexcept nogil:
    # Writes the chunk's share of a group into the table, which holds the chance of the side about to roll. In an
    # `ended` block that is the other side, so chance = 1/2 - value.
    cdef const Ranking* ranking = &layer.ranker.ranking
    cdef int spare = layer.before[side] - mine, their_spare = layer.before[1 - side] - theirs
    cdef size_t cell, cells = ranking.entry_ways[spare] * ranking.entry_ways[their_spare]
    cdef char* table = layer.table
    cdef size_t stride = layer.block_bytes(side, mine, theirs) // sizeof(real)
    cdef uint64_t at, index, total = ranking.arrangements[mine][theirs]
    cdef uint64_t first = ranking.first[group(layer.tail[1 - side], their_spare, theirs)][
        group(layer.tail[side], spare, mine)
    ]
    cdef uint32_t lane
    cdef const real* block
    cdef real chance
    for at in range(total * chunk // layer.chunks, total * (chunk + 1) // layer.chunks):
        lane = ranking.lanes[ranking.first_lane[theirs][mine] + at]
        block = block_group + layer.every.rank(lane >> MAX_LANE, lane & ((1 << MAX_LANE) - 1)) * stride
        index = first + at * cells
        for cell in range(cells):
            chance = min(max(<real>0.5 - block[cell], 0), 1)
            if real is float or not layer.double:
                (<uint16_t*>table)[index + cell] = <uint16_t><int>(chance * <real>FULL_SCALE + <real>0.5)
            else:
                (<double*>table)[index + cell] = chance


def _key(one, other):
    """The layer of two phases."""
    return tuple(sorted([one, other], key=lambda phase: (phase[0], TAIL_ORDER.index(phase[1])), reverse=True))


def _models(key):
    """Solved pairs of phases with this layer's shape, from which its first values are guessed.

    There may be none, or one to copy, or three: a and b, which differ in one side's tail each, and c, which differs in
    both. The guess is then the linear extrapolation a + b - c.
    """
    return [(mine, theirs) for mine in _with_like(*key[0]) for theirs in _with_like(*key[1])][1:]


def _with_like(before, tail):
    return [phase for phase in dict.fromkeys([(before, tail), (before, _LIKE[tail])]) if phase != WON]
