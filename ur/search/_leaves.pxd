from libc.stdint cimport uint16_t, uint64_t

from .._core cimport Rules

cdef struct Leaf:
    uint64_t key
    float value
    uint16_t epoch  # The slot is empty unless this is the cache's.
    uint16_t depth  # Every position within so many moves of this one is in the cache too.


cdef class LeafCache:
    cdef object memory  # what the pointers point into
    cdef Leaf* slots
    cdef uint16_t epoch
    cdef int used
    cdef int pending  # the positions that the last `gather` added, which have no values yet
    cdef uint64_t* pending_keys
    cdef float* pending_values

    # Adds the positions within `depth` moves of `keys`, as far as there is room. Returns how many of them are new.
    cdef int gather(self, const Rules* rules, const uint64_t* keys, int total, int depth) noexcept nogil
    # Takes in `pending_values`.
    cdef void store(self) noexcept nogil
    # Fills in the values of `keys`, or returns False if any is missing.
    cdef bint read(self, const uint64_t* keys, int total, float* values) noexcept nogil
    cdef void clear(self) noexcept nogil
