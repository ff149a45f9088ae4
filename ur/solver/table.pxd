# Look-ups in a solved table, for any compiled module:
#
#     cdef Table table = solution.compiled_for(variant)   # holding it keeps the values mapped, even after close()
#     with nogil:
#         value = chance(&table.lookup, position)
#     table.check()                                        # before any result is used
#
# Threads may share a table. A block of values is compared with its checksum on first use. If that fails, the look-up
# gives one half, `lookup.damaged` is set for good, and `check` raises a UrError.

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from .._core cimport (
    MAX_MOVES, NO_MOVE, Position, Rules, Squares, Step, finished, lowest, movable, next_random, prefetch, step, swapped,
    to_roll,
)
from ..evaluation.compiled cimport CompiledEvaluator, MoveValues
from .ranking cimport Ranker, Ranking, index_of, position_at


cdef enum:
    BLOCK_SHIFT = 16   # a checksum covers 64 KiB
    FULL_SCALE = 65535  # certainty, as a 16-bit value
    BATCH = 64

cdef struct Lookup:
    const Ranking* ranking
    const Rules* rules
    const uint8_t* values
    uint64_t size          # of the values, in bytes
    int shift              # a value takes 1 << shift bytes: a 16-bit fraction, or a double
    const uint8_t* sums    # as in a table file
    int version            # of that file
    uint8_t* sound         # for each block, whether it has matched its checksum
    bint damaged
    bint (*check_block)(Lookup*, uint64_t) noexcept nogil  # sets `sound` or `damaged`; it may take the GIL


cdef class Table(CompiledEvaluator):
    cdef Lookup lookup
    cdef readonly Ranker ranker
    cdef readonly object values   # a memoryview of bytes
    cdef bytes sums
    cdef bytearray sound
    cdef public object on_damage  # gives the error to raise

    cpdef check(self)
    cdef int check_nogil(self) except -1 nogil


cdef inline double chance_at(Lookup* lookup, uint64_t index) noexcept nogil:
    # The value with this number; see `position_at(lookup.ranking, index)` and `lookup.ranking.slots`.
    cdef uint64_t block = index << lookup.shift >> BLOCK_SHIFT
    if not lookup.sound[block] and (lookup.damaged or not lookup.check_block(lookup, block)):
        return 0.5
    if lookup.shift == 1:
        return (<const uint16_t*>lookup.values)[index] / <double>FULL_SCALE
    return (<const double*>lookup.values)[index]


cdef inline double chance(Lookup* lookup, Position position) noexcept nogil:
    # The chance that the side about to roll, `position.me`, wins. The position must be valid, and may be finished.
    if finished(position):
        return position.me == 0
    return chance_at(lookup, index_of(lookup.ranking, position))


cdef inline void chances(Lookup* lookup, const Position* positions, double* found, Py_ssize_t total) noexcept nogil:
    # `chance` of many positions. It prefetches a batch at a time, so that the cache misses overlap.
    cdef uint64_t indices[BATCH]
    cdef Py_ssize_t at, size
    while total > 0:
        size = min(total, BATCH)
        for at in range(size):
            indices[at] = 0 if finished(positions[at]) else index_of(lookup.ranking, positions[at])
            prefetch(lookup.values + (indices[at] << lookup.shift))
        for at in range(size):
            found[at] = positions[at].me == 0 if finished(positions[at]) else chance_at(lookup, indices[at])
        positions += size
        found += size
        total -= size


cdef inline void rank_moves(Lookup* lookup, Position position, int roll, MoveValues* out) noexcept nogil:
    # Every move of `roll` with the mover's chance after it. The position must be unfinished.
    cdef Position after[MAX_MOVES]
    cdef bint again[MAX_MOVES]
    cdef Squares left = movable(lookup.rules, position, roll)
    cdef Step made
    cdef int at
    out.count, out.best, out.sources[0], after[0], again[0] = left == 0, 0, NO_MOVE, swapped(position), False
    while left:
        made = step(lookup.rules, position, lowest(left), roll)
        out.sources[out.count], after[out.count], again[out.count] = lowest(left), to_roll(made), made.again
        out.count += 1
        left &= left - 1
    chances(lookup, after, out.chances, out.count)
    for at in range(out.count):
        out.chances[at] = out.chances[at] if again[at] else 1 - out.chances[at]
        out.best = at if out.chances[at] > out.chances[out.best] else out.best


cdef inline Position random_position(const Ranking* ranking, uint64_t* stream) noexcept nogil:
    # An unfinished position, each as likely as the others.
    cdef Position position = Position(0, 0)
    while position.me == 0:
        position = position_at(ranking, next_random(stream) % ranking.slots)
    return position
