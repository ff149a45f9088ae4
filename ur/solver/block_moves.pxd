# Lists the moves of a block of positions, with the move generator of _core.pxd. block_moves.h has the picture.
#
#     prepare_lister(ranking, &lister)        # once
#     open_block(&lister, bare, &block)       # `bare` is the block's position with no piece on an entry square
#     list_row(&block, rolls, row, &moves)    # for code that takes a position at a time

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from .._core cimport (
    MAX_MOVES, NO_MOVE, ROLLS, Pieces, Position, Rules, Squares, Step, barred, land, lowest, movable_past, repeats,
    sources, step, swapped_if, waiting,
)
from .ranking cimport COUNTS, LANE_SHIFT, Ranking, entry_ways, index_of, phase_of, with_entry


cdef extern from "ur/solver/block_moves.h" nogil:
    enum:
        MAX_ROWS
        OWN
        PASSED
        SHARED

    ctypedef struct Target:
        uint32_t first
        uint8_t row_step, column_step, rows, again, capture, leaves

    ctypedef struct BlockMove:
        const uint8_t* lands
        uint16_t rows
        uint8_t target, source

    ctypedef struct Block:
        int rows, columns, total_targets
        Target targets[1]
        int total_moves[7]
        BlockMove moves[7][13]
        uint16_t choice_rows[7]


cdef enum:
    ENTRY_SQUARES = 0b11110

# The moves from the tray and the entry squares, which are the same in every block, unless the lane is blocked.
cdef struct Lister:
    const Ranking* ranking
    uint16_t rows[COUNTS][ROLLS][LANE_SHIFT]  # by spare pieces, roll and source, as in `BlockMove`
    uint8_t lands[ROLLS][LANE_SHIFT][16]
    uint8_t same_row[16]

# One move of one row. From column c it leads to the table index `first + c * step`.
cdef struct RowMove:
    uint32_t first
    uint8_t step, source, again, capture, leaves  # `step` is 0 for a win, and `source` NO_MOVE for a pass

cdef struct RowMoves:
    int total[ROLLS]  # by roll; a pass counts as a move
    RowMove moves[ROLLS][MAX_MOVES + 1]


cdef inline Pieces with_rank(const Ranking* ranking, Pieces side, int rank) noexcept nogil:
    # `side`, whose entry squares are empty, with them filled as in this row or column.
    return with_entry(ranking, side, ranking.entry_squares[rank])


cdef inline uint32_t index_in(const Target* target, int row, int column) noexcept nogil:
    return target.first + row * target.row_step + column * target.column_step


cdef inline void prepare_lister(const Ranking* ranking, Lister* lister) noexcept nogil:
    cdef const Rules* rules = ranking.rules
    cdef int row, roll, spare, source, rows = MAX_ROWS if ranking.lane else 1
    cdef Squares taken, left
    memset(lister, 0, sizeof(Lister))
    lister.ranking = ranking
    for row in range(rows):
        lister.same_row[row], taken = row, ranking.entry_squares[row] << 1
        for roll in range(1, rules.rolls):
            left = movable_past(rules, taken | 1, taken, roll)
            while left:
                source = lowest(left)
                lister.lands[roll][source][row] = ranking.entry_rank[
                    ((taken ^ (1u << source) ^ (1u << source << roll)) & ENTRY_SQUARES) >> 1
                ]
                for spare in range(ranking.entry_count[taken >> 1] + (source == 0), COUNTS):
                    lister.rows[spare][roll][source] |= 1 << row
                left &= left - 1


cdef inline void _aim(Target* target, const Ranking* ranking, int phase, Step made) noexcept nogil:
    # Fills in the target of a move from a block in which the mover has this phase.
    target.rows, target.capture = entry_ways(ranking, made.after.me), made.capture
    target.again, target.leaves = made.again, phase_of(ranking, made.after.me) != phase
    if made.after.me == 0:
        target.first, target.row_step, target.column_step, target.again = ranking.slots, 0, 0, True
        return
    target.first = index_of(ranking, swapped_if(made.after, not made.again))
    target.row_step = 1 if made.again else entry_ways(ranking, made.after.you)
    target.column_step = target.rows if made.again else 1


cdef inline int _aim_spares(Block* block, int targets, const Ranking* ranking, int phase, Position bare, Squares closed,
                            bint repeating, uint8_t* onto) noexcept nogil:
    # Fills in `onto` for the squares that a spare piece can reach. Returns the block's new number of `targets`.
    cdef const Rules* rules = ranking.rules
    cdef Step made
    cdef int square
    for square in range(1, LANE_SHIFT):
        onto[square] = OWN if repeating or rules.again >> square & 1 else PASSED
    for square in range(LANE_SHIFT, LANE_SHIFT + rules.rolls - 1):
        onto[square] = targets
        if not closed >> square & 1:
            made = land(rules, bare, 0, square)
            made.again |= repeating
            _aim(&block.targets[targets], ranking, phase, made)
            targets += 1
    return targets


cdef inline void open_block(const Lister* lister, Position bare, Block* block) noexcept nogil:
    cdef const Ranking* ranking = lister.ranking
    cdef const Rules* rules = ranking.rules
    cdef int spare = waiting(bare.me) if ranking.lane else 0, phase = phase_of(ranking, bare.me)
    cdef Squares left, closed = barred(rules, bare), on_board = sources(bare.me) - (spare > 0)
    cdef uint8_t onto[2][LANE_SHIFT + ROLLS]  # a spare piece's target, by whether its roll repeats and where it lands
    cdef const uint8_t* lands_on
    cdef uint16_t rows, every_row, moving, choosing
    cdef int roll, source, targets = PASSED + 1
    cdef BlockMove* move
    block.rows, block.columns = entry_ways(ranking, bare.me), entry_ways(ranking, bare.you)
    _aim(&block.targets[OWN], ranking, phase, Step(bare, False, True))
    _aim(&block.targets[PASSED], ranking, phase, Step(bare, False, False))
    every_row = (1 << block.rows) - 1
    if spare:
        targets = _aim_spares(block, targets, ranking, phase, bare, closed, False, onto[False])
        if rules.repeat_rolls:
            targets = _aim_spares(block, targets, ranking, phase, bare, closed, True, onto[True])
    for roll in range(rules.rolls):
        move, moving, choosing = block.moves[roll], 0, 0
        if spare and roll:
            lands_on = onto[repeats(rules, roll)]
            for source in range(LANE_SHIFT):
                rows = 0 if closed >> (source + roll) & 1 else lister.rows[spare][roll][source]
                move[0] = BlockMove(&lister.lands[roll][source][0], rows, lands_on[source + roll], source)
                move += rows != 0
                moving, choosing = moving | rows, choosing | (moving & rows)
        left = movable_past(rules, on_board, closed, roll)
        while left:
            _aim(&block.targets[targets], ranking, phase, step(rules, bare, lowest(left), roll))
            move[0] = BlockMove(&lister.same_row[0], every_row, targets, lowest(left))
            move, targets, left = move + 1, targets + 1, left & (left - 1)
            moving, choosing = every_row, choosing | moving
        move[0] = BlockMove(&lister.same_row[0], every_row & ~moving, PASSED, NO_MOVE)
        block.total_moves[roll], block.choice_rows[roll] = move - block.moves[roll] + (moving != every_row), choosing
    block.total_targets = targets


cdef inline void list_row(const Block* block, int rolls, int row, RowMoves* out) noexcept nogil:
    cdef const BlockMove* move
    cdef const Target* target
    cdef int roll, at, total
    for roll in range(rolls):
        total = 0
        for at in range(block.total_moves[roll]):
            move = &block.moves[roll][at]
            target = &block.targets[move.target]
            out.moves[roll][total] = RowMove(
                index_in(target, move.lands[row], 0), target.column_step, move.source, target.again, target.capture,
                target.leaves,
            )
            total += move.rows >> row & 1
        out.total[roll] = total
