# cython: binding=True
"""Seeded dice."""

from libc.stdint cimport uint64_t

from .._core cimport CompiledRules, next_random, scramble, throw_dice

import os

from ..support.checks import integer
from .variant import Variant


def seed_stream(seed):
    """The start of the random stream for a user's seed: any integer, or None for a fresh one."""
    if seed is None:
        return int.from_bytes(os.urandom(8), "little")
    seed = integer(seed, "seed")
    cdef uint64_t stream = seed < 0
    seed = abs(seed)
    for shift in range(0, seed.bit_length() or 1, 64):
        stream = scramble(next_random(&stream) ^ <uint64_t>((seed >> shift) & 0xffffffffffffffff))
    return stream


cdef class Dice:
    """A variant's dice, with the exact odds. A seed gives the same rolls on every machine, and so does a copy."""

    cdef CompiledRules compiled
    cdef uint64_t stream

    def __cinit__(self, variant="finkel", seed=None):
        self.compiled = Variant.named(variant)._compiled
        self.stream = seed_stream(seed)

    @property
    def variant(self):
        """The rules whose dice these are."""
        return self.compiled.variant

    def roll(self):
        """The next roll."""
        return throw_dice(&self.compiled.rules, &self.stream)

    def __reduce__(self):
        return Dice, (self.compiled.variant, 0), (self.stream,)

    def __setstate__(self, saved):
        (self.stream,) = saved

    def __repr__(self):
        return f"<ur.Dice for {self.compiled.variant}>"
