from libc.stdint cimport uint64_t

from .._core cimport next_random, scramble


cdef inline uint64_t absorb_seed(uint64_t stream, uint64_t word) noexcept nogil:
    # Hashes 64 more bits of a seed into a random stream.
    return scramble(next_random(&stream) ^ word)
