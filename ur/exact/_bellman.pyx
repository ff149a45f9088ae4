"""Value iteration on the graph of a layer in which the first side's choices are open."""

from libc.math cimport fabs

from ._graph cimport Edge, Graph, Node, double_passes


def pull(Graph graph, float[::1] values, double boost):
    """One Gauss-Seidel sweep of Bellman updates, from the last cell to the first. Returns the largest change.

    `values` has the first side's win chance, less one half, for each slot. Each change is over-relaxed by `boost`.
    """
    cdef const Edge* edge = graph.edges + graph.total_edges
    cdef const Node* one
    cdef const Node* other
    cdef size_t cell
    cdef double a, b, a_passes, b_passes, change = 0, unit = 1.0 / graph.whole
    with nogil:
        for cell in reversed(range(graph.total // 2)):
            one, other = &graph.nodes[2 * cell], &graph.nodes[2 * cell + 1]
            edge -= one.edges + other.edges
            a_passes, b_passes = unit * one.passes, unit * other.passes
            # Passes join the two nodes: a = a_moves + a_passes * b, and b = b_moves + b_passes * a.
            b = unit * _weighted_sum(edge + one.edges, other.edges, &values[0])
            a = unit * _weighted_sum(edge, one.edges, &values[0])
            a = (a + a_passes * b) * (1 + double_passes(a_passes, b_passes))
            a, b = <float>a - values[one.slot], <float>(b + b_passes * a) - values[other.slot]
            values[one.slot] += (1 + boost) * a
            values[other.slot] += (1 + boost) * b
            change = max(change, fabs(a), fabs(b))
    return change


cdef inline float _weighted_sum(const Edge* edges, int total, const float* values) noexcept nogil:
    # Of each run of alternatives, the best counts, with the weight of the last.
    cdef float found = 0, best = -1
    cdef int at
    for at in range(total):
        best = max(best, values[edges[at].slot])
        found += edges[at].weight * best
        best = min(best, 1 - 2 * edges[at].weight)  # Without a branch: -1 or less where a run has ended.
    return found
