"""Builds the tables by which `ranking.pxd` numbers positions."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from .._core cimport key_is_valid, key_position, lowest, make_key, seen, side_fits

from collections import Counter

from ..rules import Side

# The tail squares in the order of their distance from home: none taken, the last, the one before it, both.
TAIL_ORDER = (0, 2, 1, 3)

cdef object BOARD_BITS = BOARD
cdef dict _rankers = {}


def ranker(variant):
    """The one `Ranker` of `variant`."""
    return _rankers.get(variant) or _rankers.setdefault(variant, Ranker(variant))


# The settings that block_moves.pxd and the block kernel support. Any other is left to the general kernel.
_BLOCK_SETTINGS = (
    "path pieces dice safe_rosettes rosette_rolls capture_rolls exact_exit rosettes "
    "safe_squares entry_rolls repeat_rolls"
)


cdef class Ranker:
    """A variant's numbering of positions."""

    def __cinit__(self, variant):
        cdef Ranking* ranking = &self.ranking
        self.compiled = variant._compiled
        self.arrays = []
        ranking.rules = &self.compiled.rules
        self.rank_sides()
        if not ranking.rules.twice and variant._uses_only(_BLOCK_SETTINGS):
            ranking.lane = count(ranking.rules.straight | ranking.rules.crossed)
            self.rank_lanes()
            self.rank_groups()

    @property
    def slots(self):
        """How many values a table holds."""
        return self.ranking.slots

    @property
    def lane(self):
        """The length of the shared lane, or 0 on a path that crosses itself."""
        return self.ranking.lane

    @property
    def positions(self):
        """The number of unfinished positions with a given side to roll."""
        in_play = range(1, self.ranking.rules.pieces + 1)
        return sum([self.positions_with(mine, theirs) for mine in in_play for theirs in in_play])

    def positions_with(self, mine, theirs):
        """How many of them leave the sides so many pieces that are not home."""
        if self.boards is None:
            self.boards = _count_boards(self.compiled.variant)
        return sum([ways for (lights, darks), ways in self.boards.items() if lights <= mine and darks <= theirs])

    def index(self, uint64_t key):
        """The number of the valid, unfinished position with this key."""
        return index_of(&self.ranking, key_position(key))

    def phases(self):
        """Every phase, nearest to winning first, as (its number, pieces before the tail, tail squares).

        A phase is the part of a side's progress that no capture can undo.
        """
        cdef const Rules* rules = self.ranking.rules
        tails = TAIL_ORDER if 0 < self.ranking.lane <= rules.length - LANE_SHIFT else (0,)
        return [
            (before * TAILS + place, before, tail)
            for before in range(rules.pieces + 1)
            for place, tail in enumerate(tails)
            if 0 < before + tail.bit_count() <= rules.pieces
        ]

    def placings(self):
        """By the number of its phase, every way to place a side with its entry squares empty, by rising squares.

        On a path that crosses itself no square counts as an entry square.
        """
        cdef const Ranking* ranking = &self.ranking
        cdef uint32_t rank
        cdef Pieces side
        found = {}
        for rank in range(ranking.sides):
            side = side_at(ranking, rank)
            if side_fits(ranking.rules, side) and not (ranking.lane and side >> 1 & 15):
                found.setdefault(phase_of(ranking, side), []).append(side)
        return {phase: sorted(sides, key=BOARD_BITS.__and__) for phase, sides in found.items()}

    def phases_at(self, uint64_t key):
        """The numbers of the mover's phase and the other side's."""
        return phase_of(&self.ranking, key_position(key).me), phase_of(&self.ranking, key_position(key).you)

    def layers(self):
        """The pairs of phases, each with its higher one first, in an order where no move leads to a later pair."""
        phases = self.phases()
        pairs = sorted([(one[0] + other[0], one, other) for one in phases for other in phases if one >= other])
        return [(one[1:], other[1:]) for _, one, other in pairs]

    cdef void* allocate(self, size_t size) except NULL:
        cdef bytearray array = bytearray(size)
        self.arrays.append(array)
        return <char*>array

    cdef void rank_sides(self):
        cdef Ranking* ranking = &self.ranking
        cdef int squares, pieces
        for squares in range(MAX_LENGTH + 1):
            ranking.subsets[squares][0] = 1
            for pieces in range(1, COUNTS):
                ranking.subsets[squares][pieces] = ranking.subsets[squares][pieces - 1] + _choose(squares, pieces)
        for pieces in range(1, ranking.rules.pieces + 1):
            ranking.first_side[pieces + 1] = ranking.first_side[pieces] + ranking.subsets[ranking.rules.length][pieces]
        ranking.sides = ranking.first_side[ranking.rules.pieces + 1]
        ranking.slots = ranking.sides * ranking.sides

    cdef void rank_lanes(self):
        cdef Ranking* ranking = &self.ranking
        cdef Squares squares, mine, theirs, free, whole = (1u << ranking.lane) - 1
        cdef Squares mirrored[1 << MAX_LANE]  # one side's lane squares as the other numbers them
        cdef uint32_t code_mask = (1 << CODE_BITS) - 1, total = 0, rank
        cdef int my_count, their_count, pieces = ranking.rules.pieces
        cdef uint32_t powers[MAX_LANE + 1]
        powers = [3 ** square for square in [*range(MAX_LANE + 1)]]
        for squares in range(1, whole + 1):
            ranking.my_code[squares] = (
                ranking.my_code[squares & (squares - 1)] + powers[lowest(squares)] + (1 << CODE_BITS)
            )
        for squares in range(whole + 1):
            mirrored[squares] = seen(ranking.rules, squares << LANE_SHIFT) >> LANE_SHIFT
            ranking.their_code[squares] = (
                ranking.my_code[mirrored[squares]] + (ranking.my_code[mirrored[squares]] & code_mask)
            )
        for my_count in range(pieces + 1):
            for their_count in range(pieces + 1):
                ranking.first_lane[my_count][their_count] = total
                total += _choose(ranking.lane, my_count) * _choose(ranking.lane - my_count, their_count)

        cdef uint16_t* lane_rank = <uint16_t*>self.allocate(powers[ranking.lane] * sizeof(uint16_t))
        cdef uint32_t* lanes = <uint32_t*>self.allocate(total * sizeof(uint32_t))
        ranking.lane_rank, ranking.lanes = lane_rank, lanes
        for mine in range(whole + 1):
            my_count = ranking.my_code[mine] >> CODE_BITS
            if my_count > pieces:
                continue
            free = whole & ~mirrored[mine]
            theirs = 0
            while True:
                their_count = ranking.their_code[theirs] >> CODE_BITS
                if their_count <= pieces:
                    rank = ranking.arrangements[my_count][their_count]
                    ranking.arrangements[my_count][their_count] += 1
                    lane_rank[lane_code(ranking, mine, theirs)] = rank
                    lanes[ranking.first_lane[my_count][their_count] + rank] = mine | theirs << MAX_LANE
                if theirs == free:
                    break
                theirs = (theirs - free) & free  # The next subset.

    cdef void rank_groups(self):
        cdef Ranking* ranking = &self.ranking
        cdef int rank, squares, spare, mine, theirs, my_before, their_before, my_tail, their_tail, my_group, their_group
        cdef uint32_t total = 0
        for rank, (spare, squares) in enumerate(sorted([(count(squares), squares) for squares in range(16)])):
            ranking.entry_rank[squares], ranking.entry_squares[rank] = rank, squares
            ranking.entry_count[squares] = spare
        for spare in range(COUNTS):
            ranking.entry_ways[spare] = ranking.subsets[4][spare]

        cdef uint32_t* run_first = <uint32_t*>self.allocate(GROUPS * GROUPS // 4 * sizeof(uint32_t))
        cdef uint16_t* run_groups = <uint16_t*>self.allocate(GROUPS * GROUPS // 4 * sizeof(uint16_t))
        ranking.run_first, ranking.run_groups = run_first, run_groups
        for one, other in self.layers():
            for (my_before, my_tail), (their_before, their_tail) in dict.fromkeys([(one, other), (other, one)]):
                for mine in range(my_before + 1):
                    for theirs in range(min(their_before, ranking.lane - mine) + 1):
                        my_group = group(my_tail, my_before - mine, mine)
                        their_group = group(their_tail, their_before - theirs, theirs)
                        ranking.first[my_group][their_group] = run_first[ranking.runs] = total
                        run_groups[ranking.runs] = my_group * GROUPS + their_group
                        ranking.runs += 1
                        total += (
                            ranking.arrangements[mine][theirs]
                            * ranking.entry_ways[my_before - mine] * ranking.entry_ways[their_before - theirs]
                        )
        ranking.slots = total


def _count_boards(variant):
    light, dark = [Counter([variant.tile(side, square + 1) for square in range(variant.length)]) for side in Side]
    boards = Counter({(0, 0): 1})
    for tile in light.keys() | dark.keys():
        for (lights, darks), ways in list(boards.items()):
            if lights < variant.pieces:
                boards[lights + 1, darks] += ways * light[tile]
            if darks < variant.pieces:
                boards[lights, darks + 1] += ways * dark[tile]
    return boards


cdef uint32_t _choose(int total, int taken) noexcept:
    cdef int done
    cdef uint32_t ways = 1
    if taken > total:
        return 0
    for done in range(taken):
        ways = ways * (total - done) // (done + 1)
    return ways


cdef Pieces side_at(const Ranking* ranking, uint32_t rank) noexcept nogil:
    cdef int square, pieces = 1
    cdef Pieces side = 0
    while rank >= ranking.first_side[pieces + 1]:
        pieces += 1
    rank -= ranking.first_side[pieces]
    for square in range(ranking.rules.length, 0, -1):
        if rank >= ranking.subsets[square - 1][pieces]:
            rank -= ranking.subsets[square - 1][pieces]
            side |= 1u << square
            pieces -= 1
    return side | <Pieces>pieces << TRAY_SHIFT


cdef inline Pieces _assemble(const Ranking* ranking, int side_group, int entry_rank, Squares lane) noexcept nogil:
    cdef Squares entry = ranking.entry_squares[entry_rank], tail = side_group // (COUNTS * COUNTS)
    cdef Pieces tray = side_group // COUNTS % COUNTS - ranking.entry_count[entry]
    return entry << 1 | lane << LANE_SHIFT | tail << (LANE_SHIFT + ranking.lane) | tray << TRAY_SHIFT


cdef Position position_at(const Ranking* ranking, uint64_t index) noexcept nogil:
    cdef Position position
    if not ranking.lane:
        position = Position(side_at(ranking, index // ranking.sides), side_at(ranking, index % ranking.sides))
        return position if key_is_valid(ranking.rules, make_key(position, False, -1)) else Position(0, 0)

    cdef int half, run = 0, left = ranking.runs
    while left > 1:
        half = left // 2
        run += half * (ranking.run_first[run + half] <= index)
        left -= half
    cdef int my_group = ranking.run_groups[run] // GROUPS, their_group = ranking.run_groups[run] % GROUPS
    cdef uint32_t columns = ranking.entry_ways[my_group // COUNTS % COUNTS]
    cdef uint32_t rows = ranking.entry_ways[their_group // COUNTS % COUNTS]
    cdef uint32_t offset = index - ranking.run_first[run], row = offset // columns
    cdef uint32_t lane = ranking.lanes[ranking.first_lane[my_group % COUNTS][their_group % COUNTS] + row // rows]
    return Position(
        _assemble(ranking, my_group, offset % columns, lane & ((1 << MAX_LANE) - 1)),
        _assemble(ranking, their_group, row % rows, lane >> MAX_LANE),
    )
