"""Makes a ribbon (see evaluation/ribbon.pxd), by Gaussian elimination of its banded system."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._core cimport lowest
from ..evaluation.ribbon cimport WINDOW_BYTES, WORDS, parity, window_of
from ..support.interrupt cimport check_interrupt

import numpy as np


def ribbon_for(equations):
    """The shortest ribbon found in which all these equations hold. It sorts the array."""
    equations.sort()  # Elimination then moves through memory in order.
    for spare in np.arange(0.02, 0.2, 0.0025):
        if ribbon := _solved(equations, WINDOW_BYTES + int(len(equations) * (1 + spare) / 8)):
            return ribbon
    raise ArithmeticError("two equations of a ribbon contradict each other")


cdef bytes _solved(const uint64_t[::1] equations, uint32_t size):
    """A ribbon of `size` bytes, or None if there is none."""
    # The system in echelon form: for each bit of the ribbon, the equation whose subset starts there, or zeros.
    cdef uint64_t[:, ::1] subsets = np.zeros((8 * <size_t>size, WORDS), np.uint64)
    cdef uint8_t[::1] sides = np.zeros(8 * <size_t>size, np.uint8)
    cdef bytearray ribbon = bytearray(size)
    cdef uint64_t following[WORDS]  # the ribbon's bits from the one that is being worked out
    cdef Py_ssize_t at
    cdef double due = 0
    cdef int word, bit
    for at in range(equations.shape[0]):
        if not _insert(equations[at], size, &subsets[0, 0], &sides[0]):
            return None
        if at % 65536 == 0:
            check_interrupt(&due)
    memset(following, 0, WINDOW_BYTES)
    for at in reversed(range(sides.shape[0])):  # Back substitution.
        for word in reversed(range(1, WORDS)):
            following[word] = following[word] << 1 | following[word - 1] >> 63
        following[0] <<= 1
        bit = parity(&subsets[at, 0], following) ^ sides[at]
        following[0] |= bit
        ribbon[at // 8] |= bit << at % 8
    return bytes(ribbon)


cdef inline bint _insert(uint64_t equation, uint32_t size, uint64_t* subsets, uint8_t* sides) noexcept:
    # Reduces an equation by those before it until it starts at a free bit. Returns False if it contradicts them.
    cdef uint64_t subset[WORDS + 1]
    cdef size_t start = 8 * <size_t>window_of(equation, size, subset)
    cdef int word, shift, side = equation & 1
    subset[WORDS] = 0
    while subset[0] | subset[1] | subset[2] | subset[3]:
        if not subset[0] & 1:
            shift = lowest(subset[0] | 1ULL << 63)
            for word in range(WORDS):
                subset[word] = subset[word] >> shift | subset[word + 1] << (64 - shift)
            start += shift
        elif subsets[start * WORDS]:
            for word in range(WORDS):
                subset[word] ^= subsets[start * WORDS + word]
            side ^= sides[start]
        else:
            memcpy(&subsets[start * WORDS], subset, WINDOW_BYTES)
            sides[start] = side
            return True
    return side == 0
