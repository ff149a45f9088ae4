# The inside of the tree: expectiminimax with a transposition table and exact pruning. Part of _root.pxi.
#
#     value(position, d) = sum over rolls of chance(roll) * max over moves of after(move, d - 1)
#     after(move, d)     = value(next position, d), negated unless the same side rolls again
#
# Where a net has proven margins, they first drop moves that cannot be best (see _narrowing.pxi). Bounds prune the rest.
# Holding one side to its favourite move (the one that the evaluator likes best) at every roll gives a bound on a value,
# for a fraction of the work. So the favourite is searched in full, and another move only if its upper bound is higher.
# Bounds and exact values are the same monotone sums in the same order, so pruning does not change a single bit.

from .walk cimport POLL_NODES, PREPARED_DEPTH, Entry, slot

cdef enum Bound:  # Negating one of the first three gives it as the other side sees it.
    LOWER = -1
    EXACT = 0
    UPPER = 1
    LIKELY = 2  # no bound at all, but the estimate of the selective search


cdef inline uint32_t note(const Search* search, int depth, int bound) noexcept nogil:
    return search.epoch | depth << 2 | (bound & 3)


cdef inline void announce(Search* search, const Step* moves, int total, bint dark_turn, int depth) noexcept nogil:
    # Tells a host that values leaves in batches of the subtrees that are about to be searched.
    cdef uint64_t keys[MAX_LISTED]
    if search.prepare != NULL and depth <= PREPARED_DEPTH:
        search.prepare(search, keys, unfinished_keys(moves, total, dark_turn, keys), depth)


cdef void after_each(Search* search, const Step* moves, int total, bint dark_turn, float* values) noexcept nogil:
    # `after` for several moves at a depth of 1. Those that the table lacks are worked out together.
    cdef Entry* entries[MAX_LISTED]
    cdef uint64_t nodes[MAX_LISTED]
    cdef uint64_t position, coloured = calls_python(search.kind)
    cdef uint64_t unknown = 0  # a bit for each move, since loads would wait for the stores to a list
    cdef Entry* entry
    cdef int at, turn
    cdef bint missing
    nodes[0] = 0  # GCC cannot see that there is always a move.
    for at in range(total):
        # This is identity(node_after(move)). As a rotation, it stays out of vector registers, which are slower here.
        position, turn = packed(moves[at].after), 32 * (not moves[at].again)
        nodes[at] = position << turn | position >> turn | ((dark_turn ^ (not moves[at].again)) & coloured)
        entry = entries[at] = slot(&search.shallow, nodes[at], 0)
        missing = (moves[at].after.me != 0) & ((entry.position != nodes[at]) | (entry.note != search.epoch))
        values[at], unknown = entry.value, unknown | <uint64_t>missing << at
    search.nodes += total
    search.hits += total - count(<uint32_t>unknown) - count(unknown >> 32)
    last_levels(search, nodes, unknown, values)
    while unknown and search.shallow.slots and not search.stopped:
        at, unknown = lowest(unknown), unknown & (unknown - 1)
        entries[at][0] = Entry(nodes[at], values[at], search.epoch)
    for at in range(total):
        values[at] = 0.5 if moves[at].after.me == 0 else (2 * moves[at].again - 1) * values[at]


cdef float after(Search* search, Step made, bint dark_turn, int depth, int bound) noexcept nogil:
    # The value of a move to the side that made it, with `depth` (at least 1) moves still to come.
    cdef int sign = 2 * made.again - 1
    cdef float value
    if depth == 1 or made.after.me == 0:
        after_each(search, &made, 1, dark_turn, &value)
        return value
    search.nodes += 1
    return sign * before_roll(search, node_after(made, dark_turn), depth, bound if bound == LIKELY else sign * bound)


cdef float before_roll(Search* search, Node node, int depth, int bound) noexcept nogil:
    # The value at a depth of 2 or more, or the bound on it that is asked for.
    cdef bint by_margins = bound in (EXACT, UPPER) and has_margins(search, depth)
    if bound == UPPER and depth == 2:  # There it costs as much as the value.
        bound = EXACT
    cdef uint64_t position = identity(search, node)
    cdef Entry* entry = slot(&search.deeper, position, depth)
    # An exact value serves for a bound, but not in a selective search, whose answer would then depend on the table.
    cdef int serving = LIKELY if bound == LIKELY else EXACT
    if entry.position == position and entry.note in (note(search, depth, bound), note(search, depth, serving)):
        search.hits += 1
        return entry.value
    if search.nodes >= search.next_poll:
        search.next_poll = search.nodes + POLL_NODES
        search.poll(search)
    if search.stopped:
        return 0

    cdef MoveList moves
    cdef Step staying = Step(node.position, False, True)
    cdef float by_roll[8]
    cdef float found
    announce(search, &staying, 1, node.dark_turn, depth)
    list_moves(search, node.position, &moves)
    clear_scores(by_roll)
    if by_margins:
        keep_proven(search, node, &moves, depth)
    elif bound == LIKELY and depth > NARROW_DEPTH:
        keep_likely(search, node, &moves, depth)
    elif bound == LIKELY or bound == LOWER:
        keep_favourites(search, node, &moves, guess_for(search).near if bound == LIKELY else -1)
    if bound == EXACT and search.prune and depth > 2:
        if not by_margins:  # Otherwise the screening has scored them.
            score_listed(search, node, &moves)
        search_with_bounds(search, node, &moves, depth - 1, by_roll)
    else:
        search_all(search, node, &moves, depth - 1, bound, by_roll)
    found = mean_of_best(search, by_roll, False)
    if search.deeper.slots and not search.stopped:
        entry[0] = Entry(position, found, note(search, depth, bound))
    return found


cdef inline bint may_pass(const Search* search, const MoveList* moves) noexcept nogil:
    # Whether some roll has no move, as a roll of 0 never has.
    cdef int at, throws = 0
    if search.rules.odds[0]:
        return True
    for at in range(1, moves.total):
        throws += search.rules.odds[moves.rolls[at]] * (moves.rolls[at] != moves.rolls[at - 1])
    return throws < search.rules.throws


cdef inline void search_all(Search* search, Node node, MoveList* moves, int depth, int bound,
                            float* by_roll) noexcept nogil:
    # Fills in the best value of each roll, with `depth` moves still to come.
    cdef int at, first = not may_pass(search, moves)
    moves.scores[0] = 0
    if depth == 1:
        after_each(search, moves.steps + first, moves.total - first, node.dark_turn, moves.scores + first)
    else:
        for at in range(first, moves.total):
            moves.scores[at] = after(search, moves.steps[at], node.dark_turn, depth, bound)
    for at in range(moves.total):
        by_roll[moves.rolls[at]] = max(by_roll[moves.rolls[at]], moves.scores[at])


cdef inline void search_with_bounds(Search* search, Node node, MoveList* moves, int depth,
                                    float* by_roll) noexcept nogil:
    # The same for moves that have scores: each roll's favourite first, and another only if its upper bound is higher.
    cdef int favourites[8]
    cdef int at, roll
    find_favourites(moves, favourites)
    by_roll[0] = after(search, moves.steps[0], node.dark_turn, depth, EXACT) if may_pass(search, moves) else 0
    for roll in range(1, search.rules.rolls):
        if favourites[roll]:
            by_roll[roll] = after(search, moves.steps[favourites[roll]], node.dark_turn, depth, EXACT)
    for at in range(1, moves.total):
        roll = moves.rolls[at]
        if at != favourites[roll] and after(search, moves.steps[at], node.dark_turn, depth, UPPER) > by_roll[roll]:
            by_roll[roll] = max(by_roll[roll], after(search, moves.steps[at], node.dark_turn, depth, EXACT))
