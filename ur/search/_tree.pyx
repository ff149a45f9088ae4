"""The tree walk as a Python class. It is compiled once for each build."""

from .searcher cimport Searcher

include "_root.pxi"


cdef class TreeSearch(Searcher):
    """A searcher with this build of the tree walk."""

    cdef void deepen(self, Node node, int roll, int depth, bint timed, Goal goal, MoveValues* out) noexcept nogil:
        deepen(&self.search, node, roll, depth, timed, goal, out)

    cdef float value(self, Node node, int depth) noexcept nogil:
        return position_value(&self.search, node, depth)

    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil:
        logits_of(&self.search, positions, total, found)
