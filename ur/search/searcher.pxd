# What a search needs besides the tree walk: its table, its limits and its counters. The walk itself is in _tree.pyx,
# which is compiled once for each build.
#
# A value here is the mover's chance of winning less one half, so that a change of turn negates it without rounding.

from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .._core cimport ROLLS, Pieces, Position, Rules, Squares
from ..evaluation.compiled cimport CompiledEvaluator, Kind, MoveValues

cdef enum:
    EPOCH_SHIFT = 20

cdef enum Goal:
    BEST_MOVE
    LIKELY_MOVE  # the selective search's
    BEST_VALUE
    EVERY_VALUE  # with any other goal, the chances of the moves that are not best may be only bounds

cdef struct Entry:
    uint64_t position
    float value
    uint32_t note  # the epoch from EPOCH_SHIFT up; below it, what _tree.pyx records

cdef struct HashTable:
    Entry* entries
    uint64_t slots  # those in use, 0 for no table

# The moves of up to four rolls as the bits of one word, so that one loop takes them all.
cdef struct MoveBit:
    Pieces change  # what the move adds to its side
    uint8_t source, roll, again, target

cdef struct MoveWord:
    Squares reach[4]
    uint8_t rolls[4]
    uint8_t shifts[4]
    MoveBit bits[64]

cdef struct Search:
    const Rules* rules
    float chances[ROLLS]
    int words
    MoveWord moves[3]
    Kind kind
    const void* weights
    HashTable shallow  # positions one move from the leaves
    HashTable deeper   # all the others
    uint32_t epoch     # entries of another epoch belong to other rules or another evaluator
    bint prune
    bint settled       # a selective search has one move left, so deeper would change nothing
    bint stopped       # by the clock or an exception; from then on values mean nothing, and none is stored
    uint64_t nodes
    uint64_t hits
    uint64_t next_poll
    PyObject* searcher


cdef inline Entry* slot(const HashTable* table, uint64_t position, int depth) noexcept nogil:
    # With no table this is a spare entry, to which nothing is written.
    cdef uint64_t mixed = (position ^ position >> 29) * 0x9e3779b97f4a7c15ULL + depth * 0xbf58476d1ce4e5b9ULL
    return &table.entries[(mixed >> 32) * table.slots >> 32]


# One thread at a time may use a searcher.
cdef class Searcher:
    cdef Search search
    cdef CompiledEvaluator evaluator
    cdef Entry* memory
    cdef uint64_t capacity       # of `shallow`, and of `deeper`
    cdef double deadline
    cdef public bint expired     # set from any thread: every time limit counts as reached
    cdef double signals_due
    cdef bint interrupted        # by a signal, whose exception is pending
    cdef object failure          # what a user's function raised
    cdef bint busy
    cdef public bint selective   # whether `choose` is
    cdef readonly int depth
    cdef readonly double seconds

    # Takes `evaluator`, and its variant as the rules.
    cpdef int use(self, CompiledEvaluator evaluator) except -1

    # The source square of the best move at `depth` (NO_MOVE for a pass), in an unfinished position, after `use`.
    cdef int choose(self, Position position, bint dark_turn, int roll, int depth) except -1 nogil

    # The chance at `depth` (0 is the evaluator's own) of the side about to roll in each of `keys`, after `use`.
    cdef int assess(self, const uint64_t* keys, Py_ssize_t total, int depth, double* found) except -1 nogil

    # For the tree walk to call: now and then, and for the score that a user's function gives the side about to roll.
    cdef void poll(self) noexcept nogil
    cdef float ask(self, Position position, bint dark_turn) noexcept nogil

    # What each build supplies.
    cdef void rank(self, Position position, bint dark_turn, int roll, int depth, Goal goal,
                   MoveValues* out) noexcept nogil
    cdef float value(self, Position position, bint dark_turn, int depth) noexcept nogil
    # The logits that `classic` or a net gives the sides about to roll in unfinished, `packed` positions.
    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil

    cdef void _forget(self) noexcept
    cdef void _begin(self, int depth) noexcept nogil
    cdef int _raise_failure(self) except -1 nogil
    cdef int _run(self, CompiledEvaluator evaluator, object state, int depth, double seconds, Goal goal,
                  MoveValues* out) except -1
    cdef void _deepen(self, Position position, bint dark_turn, int roll, int depth, double deadline, Goal goal,
                      MoveValues* out) noexcept nogil
