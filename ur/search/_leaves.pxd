from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .walk cimport Search


cdef class LeafCache:
    cdef object memory  # what the pointers point into
    # The positions, numbered from 1 in the order in which they came.
    cdef int used
    cdef uint64_t* keys
    cdef float* values
    cdef uint8_t* depths  # Every position within so many moves of this one is in the cache too.
    # A hash table of those numbers, with 0 for an empty slot. Only the first 2 ** bits slots are in use.
    cdef uint32_t* slots
    cdef int bits
    cdef uint32_t* queue

    # Adds the positions within `depth` moves of `keys`, as far as there is room. Returns how many of them are new. They
    # come last, and the caller fills in their values.
    cdef int gather(self, const Search* search, const uint64_t* keys, int total, int depth) noexcept nogil
    # Fills in the values of `keys`, or returns False if any is missing.
    cdef bint read(self, const uint64_t* keys, int total, float* values) noexcept nogil
    cdef void clear(self) noexcept nogil
