"""Propagates probability mass forwards through the graph of a layer. flow.py has the method.

`pending` holds a `Mass` for each slot: what has arrived there, and has not yet been counted and passed on.
"""

from libc.stdint cimport uint32_t

from .._core cimport make_key
from ..solver.ranking cimport position_at
from ._graph cimport Edge, Graph, Node, double_passes

cdef struct Mass:
    float games  # as a share of all games
    float plies  # that share, times the mean number of plies that those games have lasted

cdef struct Totals:  # As in flow.py.
    double plies, earlier_plies, captures, passes, decisions, loss, mistakes, extra_rolls, lead_changes, wins


def push(Graph graph, float[::1] pending, float least):
    """One Gauss-Seidel sweep along the edges inside the layer. Cells that hold no more than `least` are skipped.

    Returns the mass that is still pending, and the visits that were counted.
    """
    cdef Mass* mass = <Mass*>&pending[0]
    cdef const Edge* edge = graph.edges
    cdef Node* one
    cdef Node* other
    cdef Mass a, b
    cdef size_t cell
    cdef double a_passes, b_passes, repeats, a_visits, b_visits, a_plies, b_plies
    cdef double left = 0, counted = 0, unit = 1.0 / graph.whole
    with nogil:
        for cell in range(graph.total // 2):
            one, other = &graph.nodes[2 * cell], &graph.nodes[2 * cell + 1]
            a_passes, b_passes = unit * one.passes, unit * other.passes
            repeats = double_passes(a_passes, b_passes)
            if mass[one.slot].games + mass[other.slot].games <= least or repeats < 0:
                left += mass[one.slot].games + mass[other.slot].games
                edge += one.edges + other.edges
                continue
            a, mass[one.slot] = mass[one.slot], Mass(0, 0)
            b, mass[other.slot] = mass[other.slot], Mass(0, 0)
            # Passes join the two nodes, so their equations are solved together:
            #     a_visits = a.games + b_passes * b_visits
            #     a_plies = a.plies + b_passes * (b_plies + b_visits), and likewise for b.
            a_visits = (a.games + b_passes * b.games) * (1 + repeats)
            b_visits = b.games + a_passes * a_visits
            b_plies = b.plies + a_passes * a_visits
            a_plies = (a.plies + b_passes * (b_plies + b_visits)) * (1 + repeats)
            b_plies += a_passes * a_plies
            edge = _send(one, a_visits, a_plies, unit, edge, mass)
            edge = _send(other, b_visits, b_plies, unit, edge, mass)
            left += b_visits * unit * other.captures  # Only those edges lead back to cells that the sweep has passed.
            counted += a_visits + b_visits
    return left, counted


cdef inline const Edge* _send(Node* node, double visits, double plies, double unit, const Edge* edge,
                              Mass* mass) noexcept nogil:
    # Counts visits to a node, and passes them along its edges. Returns the next node's first edge.
    cdef const Edge* end = edge + node.edges
    cdef Mass sent = Mass(unit * visits, unit * (plies + visits))
    node.visits += visits
    node.earlier_plies += plies
    while edge < end:
        mass[edge.slot] = Mass(
            mass[edge.slot].games + sent.games * edge.weight, mass[edge.slot].plies + sent.plies * edge.weight
        )
        edge += 1
    return edge


def fullest(Graph graph, float[::1] pending):
    """The key of the position at which the most mass is pending."""
    cdef const Mass* mass = <const Mass*>&pending[0]
    cdef size_t at, found = 0
    for at in range(graph.total):
        found = at if mass[graph.nodes[at].slot].games > mass[graph.nodes[found].slot].games else found
    cdef uint32_t index = graph.nodes[found].slot - graph.offset * (found & 1)
    return make_key(position_at(&graph.ranker.ranking, index), (found & 1) ^ graph.first_dark, -1)


def finish(Graph graph, float[::1] pending):
    """Passes the counted visits along the exits, to later layers. Returns each side's totals, as dicts."""
    cdef Mass* mass = <Mass*>&pending[0]
    cdef const Edge* exit = graph.exits
    cdef Totals sides[2]
    cdef Totals* side
    cdef const Node* node
    cdef double unit = 1.0 / graph.whole
    cdef uint32_t won = 2 * graph.ranker.ranking.slots
    cdef size_t at
    cdef int _exit
    sides[0] = sides[1] = Totals(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    with nogil:
        for at in range(graph.total):
            node, side = &graph.nodes[at], &sides[at & 1]
            side.plies += node.visits
            side.earlier_plies += node.earlier_plies
            side.captures += node.visits * unit * node.captures
            side.passes += node.visits * unit * node.passes
            side.decisions += node.visits * graph.choices[at].decisions
            side.loss += node.visits * graph.choices[at].loss
            side.mistakes += node.visits * graph.choices[at].mistakes
            side.extra_rolls += node.visits * graph.choices[at].extra_rolls
            side.lead_changes += node.visits * graph.choices[at].lead_changes
            for _exit in range(node.exits):
                if exit.slot >= won:
                    side.wins += node.visits * unit * exit.weight
                else:
                    mass[exit.slot].games += node.visits * unit * exit.weight
                    mass[exit.slot].plies += (node.visits + node.earlier_plies) * unit * exit.weight
                exit += 1
    return [sides[0], sides[1]]


def slots(Graph graph, int second):
    """The slots of one side's nodes, if they are consecutive. Otherwise an empty range."""
    cdef size_t at
    cdef uint32_t low = graph.nodes[second].slot, high = low
    for at in range(graph.total // 2):
        low, high = min(low, graph.nodes[2 * at + second].slot), max(high, graph.nodes[2 * at + second].slot)
    return range(low, high + 1) if high - low + 1 == graph.total // 2 else range(0)
