# Builds the tables of classic.h from the weights that classic.py describes. It needs no Python, so the npm package and
# the C library build theirs with it too.

from .._core cimport BOARD, Pieces, Rules, hit_odds, lowest, waiting
from .compiled cimport CLASSIC_LONG, CLASSIC_SHORT, ClassicTables, Kind

cdef enum:
    MIDDLE_SQUARE = 8  # The middle rosette, on every path, unless house rules have moved it.

cdef struct ClassicWeights:  # in the order of `Classic.weights`
    double progress, entered, home, middle, open_middle, tempo, attack, danger


cdef inline double _worth(const Rules* rules, const ClassicWeights* weights, int square) noexcept nogil:
    # Of a piece on any square but the waiting tray, which is worth 0.
    cdef double worth = weights.progress * square + weights.entered
    if square > rules.length:
        worth += weights.home
    if square == MIDDLE_SQUARE and (rules.rosettes >> square) & 1:
        worth += weights.middle if (rules.safe >> square) & 1 else weights.open_middle
    return worth


cdef inline Kind fill_classic(ClassicTables* tables, const Rules* rules, const ClassicWeights* weights) noexcept nogil:
    # Fills zeroed `tables`, and returns the kind that reads them.
    cdef double total, home = _worth(rules, weights, rules.length + 1)
    cdef double attack = weights.attack / rules.throws, danger = weights.danger / rules.throws
    cdef Pieces pieces
    cdef int part, byte, square, element
    cdef int first_shared = lowest(rules.straight | rules.crossed)
    cdef bint by_table = rules.length <= 16 and first_shared >= rules.rolls and rules.throws < 128
    for part in range(4):
        for byte in range(64 if part == 3 else 256):
            pieces = <Pieces>byte << (8 * part + 1)
            # Worth is counted relative to a side that is half way home. The offset cancels between the sides, and
            # smaller sums round less.
            total = home * ((rules.pieces / 2.0 if part == 3 else 0) - waiting(pieces))
            for square in range(1, rules.length + 1):
                if (pieces & BOARD) >> square & 1:
                    total += _worth(rules, weights, square) - home
            tables.worth[part][byte] = total
            if part < 2 and by_table:
                for square in range(1, rules.length + 1):
                    tables.rows[part][byte].threat[square - 1] = hit_odds(rules, pieces, square)
                    tables.rows[part][byte].stake[square - 1] = square * ((pieces >> square) & 1)
    tables.tempo[False], tables.tempo[True] = -weights.tempo, weights.tempo
    for element in range(4):
        tables.risk[True][element], tables.risk[True][element + 4] = attack, -danger
        tables.risk[False][element], tables.risk[False][element + 4] = danger, -attack
    return CLASSIC_SHORT if by_table else CLASSIC_LONG
