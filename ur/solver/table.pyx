"""A variant's values in memory, and the questions that they answer."""

from cpython.buffer cimport Py_buffer
from cpython.memoryview cimport PyMemoryView_GET_BUFFER

from .._core cimport NO_ROLL
from ..evaluation.compiled cimport SOLVED, choices
from ..rules.state cimport State, move_from

from ..errors import UrError
from .ranking import ranker

BLOCK_BYTES = 1 << BLOCK_SHIFT


def checksums(values, uint64_t first_block=0):
    """The checksums of a run of blocks, as a table file stores them."""
    cdef object view = memoryview(values).cast("B")
    cdef const Py_buffer* buffer = PyMemoryView_GET_BUFFER(view)
    cdef uint64_t block, start, size = buffer.len, whole = 1 << BLOCK_SHIFT, blocks = (size + whole - 1) // whole
    cdef bytearray found = bytearray(blocks * sizeof(uint64_t))
    cdef uint64_t* sums = <uint64_t*><char*>found
    with nogil:
        for block in range(blocks):
            start = block << BLOCK_SHIFT
            sums[block] = checksum(<char*>buffer.buf + start, min(size - start, whole), first_block + block)
    return bytes(found)


cdef class Table(CompiledEvaluator):
    """The value of every position of `variant`, in the order of its ranking. Without `sums`, they are trusted.

    The methods that take a state rely on its having these rules.
    """

    def __cinit__(self, variant, values, bytes sums=None):
        cdef Lookup* lookup = &self.lookup
        self.kind, self.ranker = SOLVED, ranker(variant)
        self.values = memoryview(values).cast("B")
        lookup.ranking = &self.ranker.ranking
        lookup.rules = lookup.ranking.rules
        lookup.values = <const uint8_t*>PyMemoryView_GET_BUFFER(self.values).buf
        lookup.size = len(self.values)
        lookup.shift = 1 if lookup.size == 2 * lookup.ranking.slots else 3
        self.sums = checksums(values) if sums is None else sums
        blocks = (lookup.size + BLOCK_BYTES - 1) // BLOCK_BYTES
        if lookup.size != lookup.ranking.slots << lookup.shift or len(self.sums) != blocks * sizeof(uint64_t):
            raise UrError(f"the table has the wrong size for {variant}")
        self.sound = bytearray([sums is None]) * blocks
        lookup.sums = <const uint64_t*><const char*>self.sums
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
        """Compares every block with its checksum, for `check` to report on."""
        cdef uint64_t block, blocks = len(self.sound)
        with nogil:
            for block in range(blocks):
                if not self.lookup.sound[block] and not block_is_sound(&self.lookup, block):
                    break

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
