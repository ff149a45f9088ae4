# A perfect hash: it numbers the unfinished positions, as the side about to roll sees them. Table files hold their
# values in this order, so it never changes.
#
# On the Bell, Masters and Aseb paths a side has four private entry squares, then the shared lane, then (on Bell's) two
# private tail squares. Its `spare` pieces are those waiting or on the entry squares. The positions that differ only in
# the entry squares form a block. A side's `group` is (tail squares, spare pieces, pieces on the lane), and an
# arrangement says which side stands on each square of the lane. No number goes unused:
#
#     row = (the arrangement's rank) * (their entry_ways) + (their entry_rank)
#     index = first[my group][their group] + row * (my entry_ways) + (my entry_rank)
#
# On the paths that cross themselves each side is numbered alone, and the pairs that clash leave holes.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .._core cimport (
    BOARD, MAX_LENGTH, TRAY_SHIFT, CompiledRules, Pieces, Position, Rules, Squares, count, highest, waiting,
)


cdef enum:
    COUNTS = 8       # a side has 0 to 7 pieces anywhere
    LANE_SHIFT = 5   # the lane's first square
    MAX_LANE = 12
    TAILS = 4        # the ways to fill the tail squares
    GROUPS = TAILS * COUNTS * COUNTS
    CODE_BITS = 20   # 3 ** MAX_LANE fits

cdef struct Ranking:
    const Rules* rules
    uint64_t slots  # the numbers in use, holes included
    int lane        # the length of the lane, or 0 on a path that crosses itself

    # With a lane. An arrangement's code has a base-3 digit for each of my lane squares: 1 is mine and 2 is theirs.
    uint32_t my_code[1 << MAX_LANE]     # by one side's lane squares; its number of pieces is above CODE_BITS
    uint32_t their_code[1 << MAX_LANE]
    const uint16_t* lane_rank           # by code, the place among the arrangements with as many pieces of each side
    uint32_t arrangements[COUNTS][COUNTS]
    uint8_t entry_rank[16]              # fewest pieces first, so the ways to place the spare pieces are a prefix
    uint8_t entry_count[16]
    uint8_t entry_ways[COUNTS]          # by spare pieces
    uint32_t first[GROUPS][GROUPS]      # by my group and theirs

    # Without a lane.
    uint32_t subsets[MAX_LENGTH + 1][COUNTS]  # the ways to put at most so many pieces on so many squares
    uint32_t first_side[COUNTS + 1]           # by the pieces that are not home
    uint64_t sides

    # For the inverse, from a number to a position. A run is the consecutive numbers of one pair of groups.
    int runs
    const uint32_t* run_first           # where each run begins, rising
    const uint16_t* run_groups          # my group * GROUPS + theirs
    const uint32_t* lanes               # my lane squares, and theirs above MAX_LANE, by counts and then by rank
    uint32_t first_lane[COUNTS][COUNTS]
    uint8_t entry_squares[16]


cdef class Ranker:
    cdef Ranking ranking
    cdef readonly CompiledRules compiled
    cdef object boards  # by each side's pieces on the board, the ways to place them
    cdef list arrays  # what the pointers in `ranking` point into

    cdef void* allocate(self, size_t size) except NULL
    cdef void rank_lanes(self)
    cdef void rank_groups(self)
    cdef void rank_sides(self)


# The side that `rank_of_side` gives this number.
cdef Pieces side_at(const Ranking* ranking, uint32_t rank) noexcept nogil

# The position with this number, which is below `slots`. A hole gives Position(0, 0).
cdef Position position_at(const Ranking* ranking, uint64_t index) noexcept nogil


cdef inline Squares lane_of(const Ranking* ranking, Pieces side) noexcept nogil:
    return (side >> LANE_SHIFT) & ((1u << ranking.lane) - 1)


cdef inline Squares tail_of(const Ranking* ranking, Pieces side) noexcept nogil:
    return (side >> (LANE_SHIFT + ranking.lane)) & (TAILS - 1)


cdef inline int group(Squares tail, int spare, int on_lane) noexcept nogil:
    return (tail * COUNTS + spare) * COUNTS + on_lane


cdef inline uint32_t lane_code(const Ranking* ranking, Squares mine, Squares theirs) noexcept nogil:
    return (ranking.my_code[mine] + ranking.their_code[theirs]) & ((1 << CODE_BITS) - 1)


cdef inline int in_play(Pieces side) noexcept nogil:
    return waiting(side) + count(side & BOARD)


cdef inline uint32_t rank_of_squares(const Ranking* ranking, Squares squares, int pieces) noexcept nogil:
    # The place of `squares` among the sets of at most `pieces` squares, in rising order (a combinadic).
    cdef uint32_t rank = 0
    cdef int square
    while squares:
        square = highest(squares)
        rank += ranking.subsets[square - 1][pieces]
        squares ^= 1u << square
        pieces -= 1
    return rank


cdef inline uint64_t rank_of_side(const Ranking* ranking, Pieces side) noexcept nogil:
    return ranking.first_side[in_play(side)] + rank_of_squares(ranking, side & BOARD, in_play(side))


cdef inline uint64_t index_of(const Ranking* ranking, Position position) noexcept nogil:
    # The number of a valid, unfinished position.
    if not ranking.lane:
        return rank_of_side(ranking, position.me) * ranking.sides + rank_of_side(ranking, position.you)
    cdef Squares my_entry = (position.me >> 1) & 15, their_entry = (position.you >> 1) & 15
    cdef Squares mine = lane_of(ranking, position.me), theirs = lane_of(ranking, position.you)
    cdef int my_spare = waiting(position.me) + ranking.entry_count[my_entry]
    cdef int their_spare = waiting(position.you) + ranking.entry_count[their_entry]
    cdef int my_group = group(tail_of(ranking, position.me), my_spare, ranking.my_code[mine] >> CODE_BITS)
    cdef int their_group = group(tail_of(ranking, position.you), their_spare, ranking.their_code[theirs] >> CODE_BITS)
    cdef uint32_t row = ranking.lane_rank[lane_code(ranking, mine, theirs)] * ranking.entry_ways[their_spare]
    row += ranking.entry_rank[their_entry]
    return ranking.first[my_group][their_group] + row * ranking.entry_ways[my_spare] + ranking.entry_rank[my_entry]


cdef inline int phase_of(const Ranking* ranking, Pieces side) noexcept nogil:
    # The side's phase, as the number that `Ranker.phases` gives it. A move keeps it or lowers it.
    cdef Squares tail = tail_of(ranking, side) if ranking.lane else 0
    return (in_play(side) - count(tail)) * TAILS + (tail >> 1 | (tail & 1) << 1)


cdef inline int entry_ways(const Ranking* ranking, Pieces side) noexcept nogil:
    # How many ways the side's spare pieces can fill its entry squares. They have consecutive ranks.
    return ranking.entry_ways[waiting(side) + ranking.entry_count[side >> 1 & 15]] if ranking.lane else 1


cdef inline Pieces with_entry(const Ranking* ranking, Pieces side, Squares entry) noexcept nogil:
    # A side whose entry squares are empty, with these filled from its tray.
    return side + (entry << 1) - (<Pieces>ranking.entry_count[entry] << TRAY_SHIFT)
