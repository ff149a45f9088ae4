"""Compiles a variant into the tables that the move generator in `_core.pxd` reads."""

cdef extern from "ur/bits.h":
    bint ur_has_v3()


def has_x86_64_v3():
    """Whether this processor runs the x86-64-v3 modules."""
    return ur_has_v3()


cdef Squares _bits(tuple numbers) except? 0:
    return sum([1 << number for number in numbers])


cdef Squares _shared(tuple these, tuple those, bint crossing) except? 0:
    """The squares s of the path `these` that share a tile with square s of `those`, or with 28 - s if `crossing`."""
    cdef int square, other
    cdef Squares found = 0
    for square in range(1, len(these) + 1):
        other = MAX_LENGTH + 1 - square if crossing else square
        if other <= len(those) and not (crossing and other == square) and these[square - 1] == those[other - 1]:
            found |= 1u << square
    return found


cdef class CompiledRules:
    """A variant's rules in compiled form."""

    def __cinit__(self, variant, tuple light_tiles, tuple dark_tiles, tuple odds):
        cdef Rules* rules = &self.rules
        cdef int square, roll, face
        self.variant = variant
        rules.length = variant.length
        rules.pieces = variant.pieces
        rules.rosettes = _bits(variant.rosettes)
        rules.safe = _bits(variant._safe)
        rules.again = rules.rosettes if variant.rosette_rolls else 0
        rules.capture_rolls = variant.capture_rolls
        rules.repeat_rolls = _bits(variant.repeat_rolls)
        rules.straight = _shared(light_tiles, dark_tiles, False)
        rules.crossed = _shared(light_tiles, dark_tiles, True)
        rules.twice = _shared(light_tiles, light_tiles, True)
        rules.piece[0] = TRAY
        for square in range(1, rules.length + 1):
            rules.piece[square] = 1u << square
            rules.clash[square] = seen(rules, 1u << square)
        rules.rolls, rules.throws = len(odds), sum(odds)
        for roll in range(rules.rolls):
            rules.odds[roll], rules.chances[roll] = odds[roll], variant.roll_chances[roll]
            if roll and odds[roll]:  # Sources 0 to length + 1 - roll, or all of them if a piece may overshoot.
                rules.reach[roll] = (1u << (rules.length + 2 - (roll if variant.exact_exit else 1))) - 1
                if roll not in variant.entry_rolls:
                    # `take_rules` takes the count of bits for a width, so the tray's moves to one that no piece has.
                    rules.reach[roll] ^= 1u | 1u << NO_MOVE
        for face, roll in enumerate([value for value, times in enumerate(odds) for _ in range(times)]):
            rules.faces[face] = roll
