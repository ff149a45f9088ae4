"""A variant's values in memory, and the questions that they answer."""

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory, PyMemoryView_GET_BUFFER
from libc.stdint cimport uint32_t
from libc.string cimport memcmp, memcpy

from .._core cimport NO_ROLL
from ..evaluation.compiled cimport SOLVED, choices
from ..rules.state cimport State, move_from
from ..support.interrupt cimport check_interrupt
from .ranking cimport GROUPS

from zlib import crc32

from ..errors import UrError
from ..support.memory import allocate
from .ranking import ranker


cdef extern from "ur/solver/checksum_v1.h" nogil:
    uint64_t checksum_v1 "ur_checksum_v1"(const void* data, size_t size, uint64_t seed)

BLOCK_BYTES = 1 << BLOCK_SHIFT
CHECKSUM_BYTES = {1: 8, 2: 4}  # by the version of the format


def checksums(values):
    """The CRC-32 of each block of a memoryview of bytes, as a table file stores them."""
    blocks = [values[start:start + BLOCK_BYTES] for start in range(0, len(values), BLOCK_BYTES)]
    return b"".join([crc32(block).to_bytes(4, "little") for block in blocks])


cdef bint _check_block(Lookup* lookup, uint64_t block) noexcept nogil:
    cdef uint64_t start = block << BLOCK_SHIFT, whole = 1 << BLOCK_SHIFT, size = min(lookup.size - start, whole), old
    cdef uint32_t crc
    cdef bint sound
    if lookup.version == 1:
        old = checksum_v1(lookup.values + start, size, block)
        sound = memcmp(&old, lookup.sums + block * sizeof(old), sizeof(old)) == 0
    else:
        with gil:
            crc = crc32(PyMemoryView_FromMemory(<char*>lookup.values + start, size, PyBUF_READ))
        sound = memcmp(&crc, lookup.sums + block * sizeof(crc), sizeof(crc)) == 0
    lookup.sound[block] = sound
    if not sound:
        lookup.damaged = True
    return sound


cdef class Table(CompiledEvaluator):
    """The value of every position of `variant`, in the order of its ranking.

    `sums` are as in that `version` of the file format; without them the values are trusted. The methods that take a
    state rely on its having these rules.
    """

    def __cinit__(self, variant, values, bytes sums=None, int version=2):
        cdef Lookup* lookup = &self.lookup
        self.kind, self.ranker = SOLVED, ranker(variant)
        self.values = memoryview(values).cast("B")
        lookup.ranking = &self.ranker.ranking
        lookup.rules = lookup.ranking.rules
        lookup.values = <const uint8_t*>PyMemoryView_GET_BUFFER(self.values).buf
        lookup.size = len(self.values)
        lookup.shift = 1 if lookup.size == 2 * lookup.ranking.slots else 3
        blocks = (lookup.size + BLOCK_BYTES - 1) // BLOCK_BYTES
        summed = sums is None or len(sums) == blocks * CHECKSUM_BYTES[version]
        if lookup.size != lookup.ranking.slots << lookup.shift or not summed:
            raise UrError(f"the table has the wrong size for {variant}")
        self.sums, self.sound = sums or b"", bytearray([sums is None]) * blocks
        lookup.sums, lookup.version, lookup.check_block = self.sums, version, _check_block
        lookup.sound = <uint8_t*><char*>self.sound

    @property
    def variant(self):
        return self.compiled.variant

    @property
    def precision(self):
        return "single" if self.lookup.shift == 1 else "double"

    cpdef check(self):
        """Raises a UrError if a block has failed its checksum."""
        if self.lookup.damaged:
            raise self.on_damage() if self.on_damage else UrError(f"the table of {self.variant} is damaged")

    def verify(self):
        """Compares every block with its checksum, and then does as `check`."""
        cdef uint64_t block, blocks = len(self.sound)
        cdef double due = 0
        for block in range(blocks):
            if not self.lookup.sound[block] and not _check_block(&self.lookup, block):
                break
            check_interrupt(&due)
        self.check()

    def part_for(self, variant):
        """A new table of `variant`, which has these rules with fewer pieces, on a path with a lane.

        Both rankings order the positions within a pair of groups alike, so the values are copied a run at a time.
        """
        cdef Ranker smaller = ranker(variant)
        cdef const Ranking* ranking = &smaller.ranking
        cdef int run, groups, shift = self.lookup.shift
        cdef uint64_t first, end, source, size, block
        values = allocate(ranking.slots << shift)
        cdef uint8_t[::1] out = values
        for run in range(ranking.runs):
            first, groups = ranking.run_first[run], ranking.run_groups[run]
            end = ranking.run_first[run + 1] if run + 1 < ranking.runs else ranking.slots
            source = self.lookup.ranking.first[groups // GROUPS][groups % GROUPS]
            source, size = source << shift, (end - first) << shift
            for block in range(source >> BLOCK_SHIFT, ((source + size - 1) >> BLOCK_SHIFT) + 1):
                if not self.lookup.sound[block]:
                    _check_block(&self.lookup, block)
            memcpy(&out[first << shift], self.lookup.values + source, size)
        self.check()
        return Table(variant, values)

    cdef int check_nogil(self) except -1 nogil:
        return _fail(self) if self.lookup.damaged else 0

    cdef int rank(self, Position position, int roll, MoveValues* out) except -1 nogil:
        if roll == NO_ROLL:
            out.best, out.chances[0] = 0, chance(&self.lookup, position)
        else:
            rank_moves(&self.lookup, position, roll, out)
        return self.check_nogil()

    cdef int look_up(self, const Position* positions, double* found, Py_ssize_t total) except -1 nogil:
        chances(&self.lookup, positions, found, total)
        return self.check_nogil()

    def win_chance(self, State state not None):
        """For the side whose turn it is."""
        cdef MoveValues moves
        self.rank(state.position, state.rolled, &moves)
        return moves.chances[moves.best]

    def best_move(self, State state not None):
        cdef MoveValues moves
        self.rank(state.position, state.rolled, &moves)
        return move_from(state, moves.sources[moves.best])

    def analyse(self, State state not None):
        cdef MoveValues moves
        self.rank(state.position, state.rolled, &moves)
        return choices(state, &moves)


cdef int _fail(Table table) except -1 with gil:
    table.check()
    return 0
