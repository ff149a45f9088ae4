# Compiles a variant into the tables that the move generator in `_core.pxd` reads. It needs no Python, so the npm
# package and the C library compile their rules with it too.

from libc.string cimport memset, strcmp

from ._core cimport MAX_LENGTH, ROLLS, TRAY, Rules, Squares, seen

# A variant's checked settings. Sets of rolls are bits, as those of squares are.
cdef struct RuleBook:
    int length, pieces
    const char* const* light_tiles  # the tile of square 1, 2, ...
    const char* const* dark_tiles
    const int* odds           # for each of the ROLLS
    Squares rosettes, safe_squares
    int entry_rolls, repeat_rolls
    bint safe_rosettes, rosette_rolls, capture_rolls, exact_exit


cdef inline Squares _shared(const char* const* these, const char* const* those, int length,
                            bint crossing) noexcept nogil:
    # The squares s of the path `these` that share a tile with square s of `those`, or with 28 - s if `crossing`.
    cdef int square, other
    cdef Squares found = 0
    for square in range(1, length + 1):
        other = MAX_LENGTH + 1 - square if crossing else square
        if other <= length and not (crossing and other == square) and strcmp(these[square - 1], those[other - 1]) == 0:
            found |= 1u << square
    return found


cdef inline void compile_rules(Rules* rules, RuleBook book) noexcept nogil:
    cdef int square, roll
    memset(rules, 0, sizeof(Rules))
    rules.length, rules.pieces, rules.rosettes = book.length, book.pieces, book.rosettes
    rules.safe = book.safe_squares | (book.rosettes if book.safe_rosettes else 0)
    rules.again = book.rosettes if book.rosette_rolls else 0
    rules.capture_rolls, rules.repeat_rolls = book.capture_rolls, book.repeat_rolls
    rules.straight = _shared(book.light_tiles, book.dark_tiles, book.length, False)
    rules.crossed = _shared(book.light_tiles, book.dark_tiles, book.length, True)
    rules.twice = _shared(book.light_tiles, book.light_tiles, book.length, True)
    rules.piece[0] = TRAY
    for square in range(1, rules.length + 1):
        rules.piece[square] = 1u << square
        rules.clash[square] = seen(rules, 1u << square)
    for roll in range(ROLLS):
        rules.odds[roll] = book.odds[roll]
        memset(rules.faces + rules.throws, roll, book.odds[roll])
        rules.throws += book.odds[roll]
        if book.odds[roll]:
            rules.rolls = max(roll + 1, 5)
        if roll and book.odds[roll]:  # Sources 0 to length + 1 - roll, or all of them if a piece may overshoot.
            rules.reach[roll] = (1u << (rules.length + 2 - (roll if book.exact_exit else 1))) - 1
            if not (book.entry_rolls >> roll) & 1:
                rules.reach[roll] -= 1  # Bit 0 is the tray.
    for roll in range(ROLLS):
        rules.chances[roll] = rules.odds[roll] / <double>rules.throws
