# A ribbon (Dillinger and Walzer, 2021) stores one bit for each of many keys in about 1.04 bits, without the keys.
#
# It is the solution of a system of linear equations over GF(2). An equation is a 64-bit hash: its lowest bit is the
# right-hand side, and the rest picks a random subset of 256 consecutive bits of the ribbon, whose parity is the left.
# An equation that was not in the system holds half of the time. exact/_ribbon.pyx solves the system.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .._core cimport count, next_random

cdef enum:
    WORDS = 4
    WINDOW_BYTES = 8 * WORDS  # A ribbon is at least this long.


cdef inline uint32_t window_of(uint64_t equation, uint32_t size, uint64_t* subset) noexcept nogil:
    # Fills in the subset, and returns its first byte in a ribbon of `size` bytes. That rises with the hash.
    cdef uint64_t stream = equation >> 1
    cdef int word
    for word in range(WORDS):
        subset[word] = next_random(&stream)
    return (equation >> 32) * (size - WINDOW_BYTES + 1) >> 32


cdef inline bint parity(const uint64_t* subset, const uint64_t* bits) noexcept nogil:
    cdef uint64_t total = 0
    cdef int word
    for word in range(WORDS):
        total ^= subset[word] & bits[word]
    return count(<uint32_t>(total ^ total >> 32)) & 1


cdef inline bint holds(const uint8_t* ribbon, uint32_t size, uint64_t equation) noexcept nogil:
    cdef uint64_t subset[WORDS]
    cdef uint64_t bits[WORDS]
    memcpy(bits, ribbon + window_of(equation, size, subset), WINDOW_BYTES)
    return parity(subset, bits) == <bint>(equation & 1)
