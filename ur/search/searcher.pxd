from libc.stdint cimport uint64_t

from .._core cimport Position
from ..evaluation.compiled cimport CompiledEvaluator, MoveValues
from ._leaves cimport LeafCache
from .walk cimport Goal, Node, Search


# One thread at a time may use a searcher.
cdef class Searcher:
    cdef Search search
    cdef CompiledEvaluator evaluator
    cdef LeafCache leaves        # made when a batched evaluator is first used
    cdef double deadline
    cdef public bint expired     # set from any thread: every time limit counts as reached
    cdef bint halted
    cdef double signals_due
    cdef bint interrupted        # by a signal, whose exception is pending
    cdef object failure          # what a user's function raised
    cdef bint busy
    cdef public bint selective     # whether `choose` is
    cdef public double time_limit  # of `choose`, in seconds, or 0 for none
    cdef readonly double seconds

    # Takes `evaluator`, and its variant as the rules.
    cpdef int use(self, CompiledEvaluator evaluator) except -1

    # The source square of the best move at `depth` (NO_MOVE for a pass), in an unfinished position, after `use`.
    cdef int choose(self, Position position, bint dark_turn, int roll, int depth) except -1 nogil

    # The chance at `depth` (0 is the evaluator's own) of the side about to roll in each of `keys`, after `use`.
    cdef int assess(self, const uint64_t* keys, Py_ssize_t total, int depth, double* found) except -1 nogil

    # Each build supplies these three. The first two are `deepen` and `position_value` of _root.pxi.
    cdef void deepen(self, Node node, int roll, int depth, bint timed, Goal goal, MoveValues* out) noexcept nogil
    cdef float value(self, Node node, int depth) noexcept nogil
    # The logits that `classic` or a net gives the sides about to roll in unfinished, `packed` positions.
    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil

    cdef int _raise_failure(self) except -1 nogil
