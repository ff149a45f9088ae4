"""One layer as a graph, once the players' moves are known. Visits flow forwards through it, and values backwards.

A cell is a placing of the first side and one of the second, and has two nodes: either side may be about to roll. A pass
leads from one to the other, so they are solved together. In the order of the cells every move leads forwards, except
the second side's captures.

A node's slot is its number in the solver's ranking, plus `offset` where the second side is to roll.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .._core cimport (
    MAX_MOVES, NO_MOVE, Position, Rules, Squares, make_key, movable, seen, swapped, swapped_if, waiting,
)
from ..agents.players cimport MIXED, Options, Player
from ..solver.ranking cimport Ranker, Ranking, entry_ways, position_at, with_entry
from ..solver.table cimport FULL_SCALE, Lookup, Table
from ._moves cimport Block, Lead, Row, list_moves, open_block

from ..support.memory import allocate

cdef struct Edge:
    uint32_t slot
    float chance  # 0 for an alternative to the edge that follows

cdef struct Flow:
    float visits
    float plies  # the sum over those visits of the plies played before each

cdef struct Node:
    uint32_t slot
    uint8_t edges, exits  # within the layer, and out of it
    float passes, captures
    Flow flow

cdef struct Choices:  # The expected amounts at one visit.
    float decisions, loss, mistakes

cdef struct Seat:  # One side, in a block of cells that differ only in the entry squares.
    Row rows[16]             # by the rank of its own entry squares
    void* player             # NULL for perfect play
    void* judged             # whose loss is measured, if not the player's
    bint second, dark

NODE_BYTES, EDGE_BYTES = sizeof(Node) + sizeof(Choices), sizeof(Edge)


cdef inline int _cells(const Ranking* ranking, Position bare, Position* cells) noexcept nogil:
    # Lists a block's cells, from the one with empty entry squares, and gives their number. They go by diagonals, in
    # which no move joins two cells, so that the processor can work on several at once.
    cdef int both, mine, last = 15 if ranking.lane else 0, total = 0
    cdef const uint8_t* counts = <const uint8_t*>ranking.entry_count
    for both in range(0 if bare.me & seen(ranking.rules, bare.you) else 2 * last + 1):
        for mine in range(max(both - last, 0), min(both, last) + 1):
            cells[total] = Position(with_entry(ranking, bare.me, mine), with_entry(ranking, bare.you, both - mine))
            total += (counts[mine] <= waiting(bare.me)) & (counts[both - mine] <= waiting(bare.you))
    return total


def count_cells(Ranker ranker, const uint32_t[::1] firsts, const uint32_t[::1] seconds):
    """The cells of a part of a layer."""
    cdef const Ranking* ranking = &ranker.ranking
    cdef Py_ssize_t one, other, total = 0
    for one in range(firsts.shape[0]):
        for other in range(seconds.shape[0]):
            if not firsts[one] & seen(ranking.rules, seconds[other]):
                total += entry_ways(ranking, firsts[one]) * entry_ways(ranking, seconds[other])
    return total


def decisions(Ranker ranker, const uint32_t[::1] firsts, const uint32_t[::1] seconds, bint second, bint dark,
              uint64_t[::1] out):
    """Lists the keys at which `Graph.add` will ask one side for a move, and gives their number."""
    cdef const Rules* rules = ranker.ranking.rules
    cdef Position cells[257]
    cdef Py_ssize_t one, other, total = 0
    cdef Squares legal
    cdef int at, roll
    for one in range(firsts.shape[0]):
        for other in range(seconds.shape[0]):
            for at in range(_cells(&ranker.ranking, Position(firsts[one], seconds[other]), cells)):
                for roll in range(rules.rolls):
                    legal = movable(rules, swapped_if(cells[at], second), roll)
                    if legal & (legal - 1) and rules.chances[roll]:
                        out[total] = make_key(swapped_if(cells[at], second), dark, roll)
                        total += 1
    return total


@cython.final
cdef class Graph:
    """Room for so many cells. Slot `2 * slots` stands for a win of the first side, and the next for the second's.

    With a solution, the players' losses are measured. With `responding`, the first side has no player and keeps its
    choices open, and edges out of the layer count as any other.
    """

    cdef Ranker ranker
    cdef Table solved
    cdef uint32_t offset
    cdef bint first_dark, responding
    cdef object memory
    cdef Node* nodes
    cdef Choices* choices
    cdef Edge* edges
    cdef Edge* exits
    cdef size_t total, total_edges, total_exits

    def __cinit__(self, Ranker ranker not None, size_t cells, uint32_t offset, Table solved, bint first_dark,
                  bint responding):
        self.ranker, self.offset, self.solved = ranker, offset, solved
        self.first_dark, self.responding = first_dark, responding
        cdef size_t nodes = 2 * cells, most = nodes * (ranker.ranking.rules.rolls - 1) * ranker.ranking.rules.pieces + 1
        cdef uint8_t[::1] memory = allocate(nodes * NODE_BYTES + 2 * most * EDGE_BYTES)
        self.memory, self.nodes = memory, <Node*>&memory[0]
        self.choices = <Choices*>(self.nodes + nodes)
        self.edges = <Edge*>(self.choices + nodes)
        self.exits = self.edges + most

    def clear(self):
        self.total = self.total_edges = self.total_exits = 0

    def add(self, const uint32_t[::1] firsts, const uint32_t[::1] seconds, players):
        """Adds a part of a layer. `players` are each side's, or None for perfect play; then any to judge instead."""
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef Position bare
        cdef Position cells[257]
        cdef Seat seats[2]
        cdef Py_ssize_t one, other
        cdef int at, total
        for at in range(2):
            seats[at].player, seats[at].judged = _pointer(players[at]), _pointer(players[2 + at])
            seats[at].second, seats[at].dark = at, at ^ self.first_dark
        with nogil:
            for one in range(firsts.shape[0]):
                for other in range(seconds.shape[0]):
                    bare = Position(firsts[one], seconds[other])
                    total = _cells(ranking, bare, cells)
                    if total:
                        self._list_rows(&seats[0], bare)
                        self._list_rows(&seats[1], swapped(bare))
                    for at in range(total):
                        self._add_node(&seats[0], cells[at])
                        self._add_node(&seats[1], swapped(cells[at]))

    cdef inline void _list_rows(self, Seat* seat, Position bare) noexcept nogil:
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef Block block
        cdef int rank
        open_block(ranking, bare, &block)
        for rank in range(block.rows):
            list_moves(ranking, &block, rank, &seat.rows[rank])

    cdef inline int _add_node(self, const Seat* seat, Position position) except -1 nogil:
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef int rank = ranking.entry_rank[position.me >> 1 & 15] if ranking.lane else 0
        cdef int place = ranking.entry_rank[position.you >> 1 & 15] if ranking.lane else 0
        cdef const Row* row = &seat.rows[rank]
        cdef Node* node = &self.nodes[self.total]
        cdef Choices* choices = &self.choices[self.total]
        cdef Edge* ends[2]  # of the edges within the layer, and of those out of it
        cdef double chances[MAX_MOVES]
        cdef const Lead* leads
        cdef int roll, at, played
        cdef bint leaves
        cdef float chance, share, passes = 0, captures = 0
        ends[0], ends[1], choices[0] = self.edges + self.total_edges, self.exits + self.total_exits, Choices(0, 0, 0)
        for roll in range(ranking.rules.rolls):
            chance, leads, played = ranking.rules.chances[roll], <const Lead*>row.leads[roll], 0
            if leads.source == NO_MOVE or not chance:
                passes += chance
                continue
            if self.responding and not seat.second:
                for at in range(row.moves[roll]):
                    ends[0][0] = Edge(self._slot(seat, &leads[at], place), chance * (at + 1 == row.moves[roll]))
                    ends[0] += 1
                continue
            if row.moves[roll] > 1:
                played = self._decide(seat, position, roll, leads, row.moves[roll], place, chances, choices)
            for at in range(0 if played == MIXED else played, row.moves[roll] if played == MIXED else played + 1):
                share = chance * chances[at] if played == MIXED else chance
                leaves = leads[at].leaves and not self.responding
                ends[leaves][0] = Edge(self._slot(seat, &leads[at], place), share)
                ends[leaves] += share > 0
                captures += share * leads[at].capture
        node.slot, node.flow = self._slot(seat, &row.own, place), Flow(0, 0)
        node.passes, node.captures = passes, captures
        node.edges, node.exits = ends[0] - self.edges - self.total_edges, ends[1] - self.exits - self.total_exits
        self.total, self.total_edges, self.total_exits = self.total + 1, ends[0] - self.edges, ends[1] - self.exits
        return 0

    cdef inline uint32_t _slot(self, const Seat* seat, const Lead* lead, int place) noexcept nogil:
        if lead.step == 0:
            return 2 * lead.first + seat.second
        return lead.first + place * lead.step + self.offset * (seat.second == (lead.sign > 0))

    cdef inline int _decide(self, const Seat* seat, Position position, int roll, const Lead* leads, int total,
                            int place, double* chances, Choices* choices) except -1 nogil:
        # As `Player.weigh`, and it adds the decision to `choices`.
        cdef double values[MAX_MOVES]
        cdef double others[MAX_MOVES]
        cdef double share, best = -1, chance = self.ranker.ranking.rules.chances[roll]
        cdef int at, played = 0, judged
        cdef Options options
        choices.decisions += chance
        if self.solved is not None:
            for at in range(total):
                values[at] = leads[at].sign * _solved(&self.solved.lookup, leads[at].first + place * leads[at].step)
                played, best = at if values[at] > best else played, max(values[at], best)
            if not (seat.player or seat.judged):
                return played
        options.count = total
        for at in range(total):
            options.sources[at], options.again[at] = leads[at].source, leads[at].sign > 0
            options.indices[at] = leads[at].first + place * leads[at].step
        if seat.player:
            played = (<Player>seat.player).weigh(position, seat.dark, roll, &options, chances)
        if self.solved is not None:
            judged = played
            if seat.judged:
                judged, chances = (<Player>seat.judged).weigh(position, seat.dark, roll, &options, others), others
            for at in range(0 if judged == MIXED else judged, total if judged == MIXED else judged + 1):
                share = chance * chances[at] if judged == MIXED else chance
                choices.loss += share * (best - values[at])
                choices.mistakes += share * (values[at] < best)
        return played

    def push(self, float[::1] arrivals, float least):
        """Sends on within the layer the visits that wait in each cell, if above `least`. Gives what is left."""
        cdef Flow* arrived = <Flow*>&arrivals[0]
        cdef const Edge* edge = self.edges
        cdef Node* one
        cdef Node* other
        cdef Flow a, b
        cdef size_t cell
        cdef float returns
        cdef double left = 0
        with nogil:
            for cell in range(self.total // 2):
                one, other = &self.nodes[2 * cell], &self.nodes[2 * cell + 1]
                returns = _returns(one, other)
                if arrived[one.slot].visits + arrived[other.slot].visits <= least or returns < 0:
                    left += arrived[one.slot].visits + arrived[other.slot].visits
                    edge += one.edges + other.edges
                    continue
                a, arrived[one.slot] = arrived[one.slot], Flow(0, 0)
                b, arrived[other.slot] = arrived[other.slot], Flow(0, 0)
                a.visits += other.passes * b.visits
                a.visits += a.visits * returns
                b.visits += one.passes * a.visits
                b.plies += one.passes * a.visits
                a.plies += other.passes * (b.visits + b.plies)
                a.plies += a.plies * returns
                b.plies += one.passes * a.plies
                edge = _send(other, b, _send(one, a, edge, arrived), arrived)
                left += b.visits * other.captures
        return left

    def fullest(self, float[::1] arrivals):
        """The key of the node at which most visits wait."""
        cdef size_t at, found = 0
        for at in range(self.total):
            found = at if arrivals[2 * self.nodes[at].slot] > arrivals[2 * self.nodes[found].slot] else found
        cdef uint32_t index = self.nodes[found].slot - self.offset * (found & 1)
        return make_key(position_at(&self.ranker.ranking, index), (found & 1) ^ self.first_dark, -1)

    def finish(self, float[::1] arrivals, float[::1] visits):
        """Sends the visits out of the layer, adds them to any table of `visits`, and gives each side's sums."""
        cdef Flow* arrived = <Flow*>&arrivals[0]
        cdef const Edge* exit = self.exits
        cdef double sums[2][8]
        cdef double* side
        cdef double times
        cdef const Node* node
        cdef uint32_t won = 2 * self.ranker.ranking.slots
        cdef size_t at
        cdef int _exit
        cdef bint keeping = visits is not None
        sums = [[0] * 8] * 2
        with nogil:
            for at in range(self.total):
                node, side, times = &self.nodes[at], sums[at & 1], self.nodes[at].flow.visits
                side[0] += times
                side[1] += node.flow.plies
                side[2] += times * node.captures
                side[3] += times * node.passes
                side[4] += times * self.choices[at].decisions
                side[5] += times * self.choices[at].loss
                side[6] += times * self.choices[at].mistakes
                if keeping:
                    visits[node.slot] += times
                for _exit in range(node.exits):
                    if exit.slot >= won:
                        side[7] += times * exit.chance
                    else:
                        arrived[exit.slot].visits += times * exit.chance
                        arrived[exit.slot].plies += (times + node.flow.plies) * exit.chance
                    exit += 1
        return sums

    def slots(self, int second):
        """One side's slots, if they are consecutive, and otherwise none."""
        cdef size_t at
        cdef uint32_t low = self.nodes[second].slot, high = low
        for at in range(self.total // 2):
            low, high = min(low, self.nodes[2 * at + second].slot), max(high, self.nodes[2 * at + second].slot)
        return range(low, high + 1) if high - low + 1 == self.total // 2 else range(0)

    def pull(self, float[::1] values, double boost):
        """Updates the first side's chance, less one half, at each node, as `Layer.sweep` does."""
        cdef const Edge* edge = self.edges + self.total_edges
        cdef const Node* one
        cdef const Node* other
        cdef size_t cell
        cdef float a, b, change = 0, stride = 1 + boost
        with nogil:
            for cell in reversed(range(self.total // 2)):
                one, other = &self.nodes[2 * cell], &self.nodes[2 * cell + 1]
                edge -= one.edges + other.edges
                a, b = _gather(edge, one.edges, &values[0]), _gather(edge + one.edges, other.edges, &values[0])
                a += one.passes * b
                a += a * _returns(one, other)
                a, b = a - values[one.slot], b + other.passes * a - values[other.slot]
                values[one.slot] += stride * a
                values[other.slot] += stride * b
                change = max(change, <float>fabs(a), <float>fabs(b))
        return change


cdef void* _pointer(Player player) noexcept:
    return NULL if player is None else <void*>player


cdef inline double _solved(const Lookup* lookup, uint32_t index) noexcept nogil:
    # A chance less one half, from a table that has passed its checksums.
    if lookup.shift == 1:
        return ((<const uint16_t*>lookup.values)[index] - FULL_SCALE / 2.0) * (1.0 / FULL_SCALE)
    return (<const double*>lookup.values)[index] - 0.5


cdef inline float _returns(const Node* one, const Node* other) noexcept nogil:
    # How often two passes bring the dice back before either side moves, or -1 if neither ever can.
    cdef float both = one.passes * other.passes
    return both / (<float>1 - both) if both < <float>0.999999 else -1


cdef inline const Edge* _send(Node* node, Flow flow, const Edge* edge, Flow* arrived) noexcept nogil:
    cdef int _edge
    node.flow.visits += flow.visits
    node.flow.plies += flow.plies
    flow.plies += flow.visits
    for _edge in range(node.edges):
        arrived[edge.slot] = Flow(
            arrived[edge.slot].visits + flow.visits * edge.chance, arrived[edge.slot].plies + flow.plies * edge.chance
        )
        edge += 1
    return edge


cdef inline float _gather(const Edge* edges, int total, const float* values) noexcept nogil:
    cdef float mean = 0, best = -1
    cdef int at
    for at in range(total):
        best = max(best, values[edges[at].slot])
        mean += edges[at].chance * best
        best = min(best, 1 - edges[at].chance * <float>1e30)  # Far below every value, once the best is weighed.
    return mean
