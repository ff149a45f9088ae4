# One layer of the Markov chain that the game becomes once the players' moves are fixed.
#
#     nodes   | first to roll, second to roll | first, second | ...      two for each cell (see _cells.pxd)
#     edges   | those of node 0 | those of node 1 | ...                  the moves that stay in the layer
#     exits   | those of node 0 | those of node 1 | ...                  the moves that leave it
#
# A pass leads from one node of a cell to the other, and has no edge. Every edge leads to a later cell, except the
# second side's captures, which are why a layer takes several sweeps.
#
# A node's slot is its index in the ranking, plus `offset` where the second side is to roll. Slot `2 * slots` stands for
# a win of the first side, and the next for a win of the second.
#
# A probability is held as a weight: a whole number, out of `whole`. A node's weights add up exactly, whereas rounded
# probabilities would leak 1e-8 of the games at each ply, and some games last 10,000 plies.

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from ..solver.ranking cimport Ranker
from ..solver.table cimport Table

cdef struct Edge:
    uint32_t slot
    float weight  # 0 if the move is an alternative to that of the next edge, for a side whose choice is open

cdef struct Node:
    uint32_t slot
    uint8_t edges, exits    # how many it has
    float passes, captures  # the weights of those moves
    double visits           # the expected number in a game
    double earlier_plies    # the sum over those visits of the plies played before each

cdef struct Choices:  # The expected amounts in one visit to a node.
    float decisions, loss, mistakes, extra_rolls, lead_changes


@cython.final
cdef class Graph:
    cdef Ranker ranker
    cdef Table solved
    cdef uint32_t offset
    cdef bint first_dark, responding
    cdef int whole
    cdef object memory
    cdef Node* nodes
    cdef Choices* choices  # by node
    cdef Edge* edges
    cdef Edge* exits
    cdef size_t total, total_edges, total_exits


cdef inline double double_passes(double one, double other) noexcept nogil:
    # In a cell whose sides pass with these chances, how often both pass in a row, on average, before either moves:
    # p + p^2 + ... = p / (1 - p) for p = one * other. It is -1 if neither side can ever move.
    cdef double both = one * other
    return both / (1 - both) if both < 1 - 1e-9 else -1
