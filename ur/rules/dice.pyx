# cython: binding=True
"""Seeded dice."""

from cpython.object cimport PyTypeObject
from libc.stdint cimport uint64_t

from .._core cimport CompiledRules, throw_dice

import os

from ..support.checks import integer
from .variant import Variant


def seed_stream(seed):
    """The start of the random stream for a user's seed: any integer, or None for a fresh one."""
    if seed is None:
        return int.from_bytes(os.urandom(8), "little")
    seed = integer(seed, "seed")
    cdef uint64_t stream = seed < 0  # Hash the sign, and then the magnitude 64 bits at a time.
    seed = abs(seed)
    for shift in range(0, seed.bit_length() or 1, 64):
        stream = absorb_seed(stream, (seed >> shift) & 0xffffffffffffffff)
    return stream


cdef class Dice:
    """Dice(variant='finkel', seed=None)\n--\n
    A variant's dice, with the exact odds and a random stream of their own.

    Seeded or not, a copy or a pickle rolls as the original will, so give each worker its own.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    seed : int, optional
        Any integer. It gives the same rolls on every machine.

    Examples
    --------
    >>> dice = ur.Dice("finkel", seed=1)
    >>> [dice.roll() for _ in range(5)]
    [2, 1, 4, 1, 2]
    """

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


(<PyTypeObject*>Dice).tp_name = "ur.Dice"  # Its `__module__`, for pickles and tracebacks.
