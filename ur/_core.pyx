"""Gives each variant the compiled rules that the move generator in `_core.pxd` reads."""

from ._rule_tables cimport RuleBook, compile_rules


cdef extern from "ur/bits.h":
    bint ur_has_v3()


def has_x86_64_v3():
    """Whether this processor runs the x86-64-v3 modules."""
    return ur_has_v3()


cdef Squares _bits(tuple numbers) except? 0:
    return sum([1 << number for number in numbers])


cdef class CompiledRules:
    """A variant's rules in compiled form."""

    def __cinit__(self, variant, tuple light_tiles, tuple dark_tiles, tuple odds):
        cdef const char* tiles[2][MAX_LENGTH]
        cdef int padded_odds[ROLLS]
        cdef int at
        names = [(light.encode(), dark.encode()) for light, dark in zip(light_tiles, dark_tiles)]
        for at, (light, dark) in enumerate(names):  # `names` keeps the text alive.
            tiles[0][at], tiles[1][at] = light, dark
        padded_odds = odds + (0,) * (ROLLS - len(odds))
        self.variant = variant
        compile_rules(&self.rules, RuleBook(
            length=variant.length, light_tiles=&tiles[0][0], dark_tiles=&tiles[1][0], odds=&padded_odds[0],
            pieces=variant.pieces, rosettes=_bits(variant.rosettes), safe_squares=_bits(variant.safe_squares),
            entry_rolls=_bits(variant.entry_rolls), repeat_rolls=_bits(variant.repeat_rolls),
            safe_rosettes=variant.safe_rosettes, rosette_rolls=variant.rosette_rolls,
            capture_rolls=variant.capture_rolls, exact_exit=variant.exact_exit,
        ))
