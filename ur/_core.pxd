# The rules of the game: packed positions, move generation, hit odds and dice. Everything is inline, so that each
# compiled module shares this one source and compiles it for its own processor. Nothing here checks its input.
#
# Positions are bitboards. Each side numbers the squares along its own path, so moving by a roll is a shift:
#
#     bit    30 29 28    27 ... 2 1     0
#            waiting     a piece on     unused in `Pieces`; in a set of source
#            (a count)   that square    squares, a piece that enters
#
# A tile is a place on the board. Where the paths share one, it is either square s of both sides ("straight"), or
# square s of one and 28 - s of the other ("crossed"). This holds on every path, and a bit reversal maps the latter.

from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef extern from "ur/bits.h" nogil:
    int lowest "ur_lowest"(uint64_t bits)    # the index of the lowest set bit; undefined for 0
    int highest "ur_highest"(uint32_t bits)  # the index of the highest set bit; undefined for 0
    int count "ur_count"(uint32_t bits)      # the population count
    uint32_t reverse "ur_reverse"(uint32_t bits)
    void prefetch "ur_prefetch"(const void* address)
    double now "ur_now"()


cdef enum:
    MAX_LENGTH = 27
    MAX_MOVES = 7
    ROLLS = 7           # rolls run from 0 to 6 at the most
    MAX_THROWS = 256    # the most equally likely outcomes that the dice may have
    NO_ROLL = -1
    NO_MOVE = 31        # the source square of a pass
    TRAY_SHIFT = 28
    TRAY = 0x10000000   # one waiting piece
    BOARD = 0x0ffffffe  # the bits of squares 1 to 27

# One side's pieces, as pictured above. Pieces that are home are not stored, so a side that has won is 0.
ctypedef uint32_t Pieces

# A set of squares, one bit each. Bit 0 is the waiting tray.
ctypedef uint32_t Squares

cdef struct Position:
    Pieces me   # the side whose turn it is
    Pieces you

cdef struct Step:
    Position after  # `me` is still the side that moved, so `after.me == 0` is a win
    bint capture
    bint again      # the same side rolls next; never after a win

cdef struct Rules:
    int length
    int pieces
    Squares rosettes
    Squares safe         # where a piece cannot be captured
    Squares again        # where landing gives another roll
    bint capture_rolls
    int repeat_rolls     # a bit for each roll with which any move gives another
    Squares straight     # my square s is on the tile of the opponent's s
    Squares crossed      # my square s is on the tile of the opponent's 28 - s
    Squares twice        # my squares s and 28 - s are on one tile
    Squares reach[ROLLS]                # by roll: the sources that may use it; empty for 0 or an impossible roll
    Pieces piece[MAX_LENGTH + ROLLS]    # by square: a piece's value in `Pieces` (TRAY for 0, and 0 for home)
    Squares clash[MAX_LENGTH + ROLLS]   # by square: the opponent's squares on the same tile
    int rolls                           # the highest roll plus one, and at least 5
    int throws                          # the number of equally likely outcomes of the dice
    int odds[ROLLS]                     # by roll: how many of those outcomes give it
    double chances[ROLLS]               # by roll: odds / throws
    uint8_t faces[MAX_THROWS]           # by outcome: the roll


# A variant's rules in compiled form: `(<CompiledRules?>variant._compiled).rules`. It lives as long as the process.
cdef class CompiledRules:
    cdef Rules rules
    cdef readonly object variant


cdef inline int waiting(Pieces side) noexcept nogil:
    return side >> TRAY_SHIFT


cdef inline int home(const Rules* rules, Pieces side) noexcept nogil:
    return rules.pieces - waiting(side) - count(side & BOARD)


cdef inline Position start(const Rules* rules) noexcept nogil:
    return Position(rules.pieces << TRAY_SHIFT, rules.pieces << TRAY_SHIFT)


cdef inline Position swapped(Position position) noexcept nogil:
    return Position(position.you, position.me)


cdef inline Position swapped_if(Position position, bint swap) noexcept nogil:
    # A branchless conditional swap, since the processor cannot predict whose turn it is.
    cdef Pieces change = (position.me ^ position.you) & -<Pieces>(swap != 0)
    return Position(position.me ^ change, position.you ^ change)


cdef inline uint64_t packed(Position position) noexcept nogil:
    return position.me | <uint64_t>position.you << 32


cdef inline bint finished(Position position) noexcept nogil:
    return position.me == 0 or position.you == 0


cdef inline Squares mirror(Squares squares) noexcept nogil:
    # Square s becomes 28 - s.
    return reverse(squares) >> 3


cdef inline Squares seen(const Rules* rules, Squares theirs) noexcept nogil:
    # Converts a set of the opponent's squares to my numbering, and drops those that are not on my path.
    if rules.crossed:
        return (theirs & rules.straight) | (mirror(theirs) & rules.crossed)
    return theirs & rules.straight


cdef inline Squares sources(Pieces side) noexcept nogil:
    # The squares from which the side has a piece to move, with bit 0 if one is waiting.
    return (side & BOARD) | (side >= TRAY)


cdef inline Squares barred(const Rules* rules, Position position) noexcept nogil:
    # Where the mover may not land: on its own piece, or on an opponent that is safe.
    cdef Squares squares = (position.me & BOARD) | (seen(rules, position.you) & rules.safe)
    if rules.twice:
        squares |= mirror(position.me) & rules.twice
    return squares


cdef inline Squares movable_past(const Rules* rules, Squares own, Squares closed, int roll) noexcept nogil:
    # As `movable`, with `own = sources(me)` and `closed = barred(position)` hoisted out of a loop over the rolls.
    return own & ~(closed >> roll) & rules.reach[roll]


cdef inline Squares movable(const Rules* rules, Position position, int roll) noexcept nogil:
    # The source squares of the legal moves. An empty set means a pass.
    return movable_past(rules, sources(position.me), barred(rules, position), roll)


cdef inline Step land(const Rules* rules, Position position, int source, int target) noexcept nogil:
    # The part of `step` that does not depend on the roll, for tables that list moves by the square that they reach.
    cdef Step made
    cdef Squares victim = position.you & rules.clash[target]
    made.capture = victim != 0
    made.after.me = position.me - rules.piece[source] + rules.piece[target]
    made.after.you = position.you - victim + (<Pieces>made.capture << TRAY_SHIFT)
    made.again = ((<uint64_t>rules.again >> target) & 1) | (made.capture & rules.capture_rolls)
    return made


cdef inline bint repeats(const Rules* rules, int roll) noexcept nogil:
    return (rules.repeat_rolls >> roll) & 1


cdef inline Step step(const Rules* rules, Position position, int source, int roll) noexcept nogil:
    # Makes the legal move from `source`.
    cdef Step made = land(rules, position, source, source + roll)
    if rules.repeat_rolls:
        made.again |= repeats(rules, roll) & (made.after.me != 0)
    return made


cdef inline int landing(const Rules* rules, int source, int roll) noexcept nogil:
    # The square that a legal move reaches. One past the end is home.
    return min(source + roll, rules.length + 1)


cdef inline Position to_roll(Step made) noexcept nogil:
    # The position after a move, as the side that rolls next sees it.
    return made.after if made.again else swapped(made.after)


cdef inline Squares hit_by(const Rules* rules, Pieces prey, Pieces hunter, int roll) noexcept nogil:
    # The squares of `prey` on which `hunter` can capture with `roll`.
    return seen(rules, (sources(hunter) & rules.reach[roll]) << roll) & prey & ~rules.safe


cdef inline int hit_odds(const Rules* rules, Pieces hunter, int square) noexcept nogil:
    # How many of the `rules.throws` outcomes let `hunter` capture a piece on the other side's `square`.
    cdef int roll, odds = 0
    for roll in range(1, rules.rolls):
        if hit_by(rules, 1u << square, hunter, roll):
            odds += rules.odds[roll]
    return odds


# A key holds light's pieces in bits 0-29 and dark's in 30-59 (each is `Pieces` without its unused bit 0), dark's turn
# in bit 60, and the roll plus one in bits 61-63. Users store keys, so this layout never changes.

cdef inline uint64_t make_key(Position position, bint dark_turn, int roll) noexcept nogil:
    cdef Position sides = swapped_if(position, dark_turn)
    return sides.me >> 1 | <uint64_t>(sides.you >> 1) << 30 | <uint64_t>dark_turn << 60 | <uint64_t>(roll + 1) << 61


cdef inline bint key_dark_turn(uint64_t key) noexcept nogil:
    return (key >> 60) & 1


cdef inline int key_roll(uint64_t key) noexcept nogil:
    return <int>(key >> 61) - 1


cdef inline Position key_position(uint64_t key) noexcept nogil:
    cdef Position sides = Position(<Pieces>(key << 1) & 0x7ffffffeu, <Pieces>(key >> 29) & 0x7ffffffeu)
    return swapped_if(sides, key_dark_turn(key))


cdef inline bint side_fits(const Rules* rules, Pieces side) noexcept nogil:
    # No piece is past the end of the path, there are not too many, and no two share a tile.
    return (side & BOARD) >> (rules.length + 1) == 0 and home(rules, side) >= 0 and not (
        rules.twice and side & mirror(side) & rules.twice
    )


cdef inline bint key_is_valid(const Rules* rules, uint64_t key) noexcept nogil:
    cdef Position position = key_position(key)
    cdef int roll = key_roll(key)
    if roll != NO_ROLL and (roll >= ROLLS or rules.odds[roll] == 0 or finished(position)):
        return False
    return (
        side_fits(rules, position.me)
        and side_fits(rules, position.you)
        and (position.me | position.you) != 0
        and position.me & seen(rules, position.you) == 0
    )


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    # The finaliser of SplitMix64.
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL
    return bits ^ (bits >> 31)


cdef inline uint64_t next_random(uint64_t* stream) noexcept nogil:
    # SplitMix64. Start a stream from `scramble(seed)`, so that near seeds give unrelated numbers.
    stream[0] += 0x9e3779b97f4a7c15ULL
    return scramble(stream[0])


cdef inline int throw_dice(const Rules* rules, uint64_t* stream) noexcept nogil:
    # Multiply-shift maps 32 random bits to an outcome in [0, throws) without a division.
    return rules.faces[(next_random(stream) >> 32) * rules.throws >> 32]
