"""Builds the graph of a layer by asking the players for their moves. _graph.pxd describes it."""

cimport cython
from libc.stdint cimport uint16_t

from .._core cimport MAX_MOVES, NO_MOVE, ROLLS, Position, seen, swapped
from ..agents.players cimport MIXED, Options, Player
from ..solver.block_moves cimport (
    MAX_ROWS, OWN, Block, Lister, RowMove, RowMoves, index_in, list_row, open_block, prepare_lister, with_rank,
)
from ..solver.ranking cimport Ranking
from ..solver.table cimport FULL_SCALE, Lookup
from ._cells cimport Cell, list_cells

from ..support.memory import allocate

NODE_BYTES, EDGE_BYTES = sizeof(Node) + sizeof(Choices), sizeof(Edge)

cdef enum:
    MAX_WEIGHT = 1 << 24  # A float holds every whole number up to this.

cdef struct Seat:  # One side, in the block that is being added.
    Block block
    RowMoves rows[MAX_ROWS]
    int weights[ROLLS]  # of each roll
    void* player        # NULL for perfect play
    void* judged        # whose loss is measured, if not the player's
    bint second, dark


@cython.final
cdef class Graph:
    """Room for a layer of so many `cells`.

    With `solved`, the players' losses are measured. With `responding`, the first side has no player and gets an edge
    for every legal move, and the moves that leave the layer are edges too.
    """

    def __cinit__(self, Ranker ranker not None, size_t cells, uint32_t offset, Table solved, bint first_dark,
                  bint responding):
        self.ranker, self.offset, self.solved = ranker, offset, solved
        self.first_dark, self.responding = first_dark, responding
        self.whole = MAX_WEIGHT - MAX_WEIGHT % ranker.ranking.rules.throws
        cdef size_t nodes = 2 * cells, most = nodes * (ranker.ranking.rules.rolls - 1) * ranker.ranking.rules.pieces + 1
        cdef uint8_t[::1] memory = allocate(nodes * NODE_BYTES + 2 * most * EDGE_BYTES)
        self.memory, self.nodes = memory, <Node*>&memory[0]
        self.choices = <Choices*>(self.nodes + nodes)
        self.edges = <Edge*>(self.choices + nodes)
        self.exits = self.edges + most

    def clear(self):
        self.total = self.total_edges = self.total_exits = 0

    def add(self, const uint32_t[::1] firsts, const uint32_t[::1] seconds, players):
        """Adds a part of a layer.

        `players` has four items: each side's player, or None for perfect play; then for each side, a player whose loss
        is measured in its place, or None.
        """
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef Cell cells[MAX_ROWS * MAX_ROWS]
        cdef Lister lister
        cdef Seat seats[2]
        cdef Position bare, position
        cdef Py_ssize_t one, other
        cdef int at, roll
        for at in range(2):
            seats[at].player, seats[at].judged = _pointer(players[at]), _pointer(players[2 + at])
            seats[at].second, seats[at].dark = at, at ^ self.first_dark
            for roll in range(ROLLS):
                seats[at].weights[roll] = self.whole // ranking.rules.throws * ranking.rules.odds[roll]
        with nogil:
            prepare_lister(ranking, &lister)
            for one in range(firsts.shape[0]):
                for other in range(seconds.shape[0]):
                    bare = Position(firsts[one], seconds[other])
                    if bare.me & seen(ranking.rules, bare.you):
                        continue
                    _list_rows(&lister, bare, &seats[0])
                    _list_rows(&lister, swapped(bare), &seats[1])
                    for at in range(list_cells(seats[0].block.rows, seats[0].block.columns, cells)):
                        position.me = with_rank(ranking, bare.me, cells[at].row)
                        position.you = with_rank(ranking, bare.you, cells[at].column)
                        _add_node(self, &seats[0], position, cells[at].row, cells[at].column)
                        _add_node(self, &seats[1], swapped(position), cells[at].column, cells[at].row)


cdef void* _pointer(Player player) noexcept:
    return NULL if player is None else <void*>player


cdef void _list_rows(const Lister* lister, Position bare, Seat* seat) noexcept nogil:
    cdef int row
    open_block(lister, bare, &seat.block)
    for row in range(seat.block.rows):
        list_row(&seat.block, lister.ranking.rules.rolls, row, &seat.rows[row])


cdef inline int _add_node(Graph graph, const Seat* seat, Position position, int row, int column) except -1 nogil:
    cdef Node* node = &graph.nodes[graph.total]
    cdef Choices* choices = &graph.choices[graph.total]
    cdef Edge* ends[2]  # of the edges, and of the exits
    cdef double chances[MAX_MOVES]
    cdef double so_far
    cdef const RowMove* moves
    cdef int roll, at, total, first, last, weight, given, share, passes = 0, captures = 0
    cdef int extra_rolls = 0, lead_changes = 0
    cdef uint32_t index = index_in(&seat.block.targets[OWN], row, column)
    cdef bint leaves, mixed, scored = graph.solved is not None and not graph.responding
    cdef bint leads = scored and _solved(&graph.solved.lookup, index) > 0
    ends[0], ends[1] = graph.edges + graph.total_edges, graph.exits + graph.total_exits
    choices[0] = Choices(0, 0, 0, 0, 0)
    for roll in range(graph.ranker.ranking.rules.rolls):
        weight, total = seat.weights[roll], seat.rows[row].total[roll]
        moves = <const RowMove*>seat.rows[row].moves[roll]
        if moves.source == NO_MOVE:
            passes += weight
            if scored:
                lead_changes += weight * (_leads_after(graph, moves, column) != leads)
            continue
        if graph.responding and not seat.second:
            for at in range(total):
                ends[0][0] = Edge(_slot(graph, seat, &moves[at], column), weight * (at + 1 == total))
                ends[0] += 1
            continue
        first = _decide(graph, seat, position, roll, moves, total, column, chances, choices) if total > 1 else 0
        mixed, so_far, given = first == MIXED, 0, 0
        first, last = 0 if mixed else first, total - 1 if mixed else first
        for at in range(first, last + 1):
            share = weight - given
            if at < last:  # Rounding the running sum keeps the total exact.
                so_far += chances[at]
                share = min(<int>(so_far * weight + 0.5), weight) - given
            leaves, given = moves[at].leaves and not graph.responding, given + share
            ends[leaves][0] = Edge(_slot(graph, seat, &moves[at], column), share)
            ends[leaves] += share > 0
            captures += share * moves[at].capture
            extra_rolls += share * (moves[at].again & (moves[at].step != 0))  # Blocks mark a win as `again` too.
            if scored:
                lead_changes += share * (_leads_after(graph, &moves[at], column) != leads)
    choices.extra_rolls, choices.lead_changes = extra_rolls / <float>graph.whole, lead_changes / <float>graph.whole
    node[0] = Node(
        index + graph.offset * seat.second,
        ends[0] - graph.edges - graph.total_edges, ends[1] - graph.exits - graph.total_exits, passes, captures, 0, 0,
    )
    graph.total, graph.total_edges, graph.total_exits = graph.total + 1, ends[0] - graph.edges, ends[1] - graph.exits
    return 0


cdef inline uint32_t _slot(Graph graph, const Seat* seat, const RowMove* move, int column) noexcept nogil:
    if move.step == 0:
        return 2 * move.first + seat.second
    return move.first + column * move.step + graph.offset * (seat.second == move.again)


cdef inline bint _leads_after(Graph graph, const RowMove* move, int column) noexcept nogil:
    # Whether the solution has the mover as the favourite after this move or pass.
    if move.step == 0:
        return True
    return (_solved(&graph.solved.lookup, move.first + column * move.step) > 0) == move.again


cdef inline int _decide(Graph graph, const Seat* seat, Position position, int roll, const RowMove* moves, int total,
                        int column, double* chances, Choices* choices) except -1 nogil:
    # The seat's choice, as `Player.weigh` gives it. The decision and its loss are added to `choices`.
    cdef double values[MAX_MOVES]
    cdef double judged_chances[MAX_MOVES]
    cdef double best = -1, chance = graph.ranker.ranking.rules.chances[roll]
    cdef int at, played = 0, judged
    cdef Options options
    choices.decisions += chance
    options.count = total
    for at in range(total):
        options.sources[at], options.again[at] = moves[at].source, moves[at].again
        options.indices[at] = moves[at].first + column * moves[at].step
        if graph.solved is not None:
            values[at] = (2 * moves[at].again - 1) * _solved(&graph.solved.lookup, options.indices[at])
            played, best = at if values[at] > best else played, max(values[at], best)
    if seat.player:
        played = (<Player>seat.player).weigh(position, seat.dark, roll, &options, chances)
    if graph.solved is None:
        return played
    judged = played
    if seat.judged:
        chances = judged_chances
        judged = (<Player>seat.judged).weigh(position, seat.dark, roll, &options, chances)
    if judged == MIXED:
        for at in range(total):
            _add_loss(choices, chance * chances[at], best - values[at])
    else:
        _add_loss(choices, chance, best - values[judged])
    return played


cdef inline void _add_loss(Choices* choices, double chance, double loss) noexcept nogil:
    choices.loss += chance * loss
    choices.mistakes += chance * (loss > 0)


cdef inline double _solved(const Lookup* lookup, uint32_t index) noexcept nogil:
    # A chance less one half, from a table that has passed its checksums.
    if lookup.shift == 1:
        return ((<const uint16_t*>lookup.values)[index] - FULL_SCALE / 2.0) * (1.0 / FULL_SCALE)
    return (<const double*>lookup.values)[index] - 0.5
