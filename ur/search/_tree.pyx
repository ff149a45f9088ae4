"""Expectiminimax with a transposition table and exact pruning.

Holding one side to its favourite move (the one that the evaluator likes best) at every roll gives a bound on a value,
for a fraction of the work. So the favourite is searched in full, and another move only if its upper bound is higher.
Bounds and exact values are the same monotone sums in the same order, so pruning does not change a single bit.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from .._core cimport MAX_MOVES, NO_MOVE, ROLLS, Position, Squares, Step, lowest, movable, packed, step, swapped_if
from ..evaluation.compiled cimport CLASSIC_SHORT, FUNCTION, NET, NET_BATCH, MoveValues, NetTables, net_scores
from .searcher cimport BEST_MOVE, EVERY_VALUE, LIKELY_MOVE, Entry, Goal, Search, Searcher, slot

include "_last_level.pxi"

cdef enum Bound:  # Negating one of the first three gives it as the other side sees it.
    LOWER = -1
    EXACT = 0
    UPPER = 1
    LIKELY = 2  # no bound at all: both sides are held to the moves near their favourites

# In logits, how far a move may trail the best in a selective search.
cdef struct Margins:
    float root    # after depth 1
    float factor  # by which that shrinks at each further depth
    float inner   # inside the tree

cdef Margins NET_MARGINS = Margins(0.03, 0.6, 0.004), CLASSIC_MARGINS = Margins(0.15, 0.7, 0.01)


cdef inline const Margins* margins(const Search* search) noexcept nogil:
    return &NET_MARGINS if search.kind == NET else &CLASSIC_MARGINS


cdef inline uint64_t identity(const Search* search, Node node) noexcept nogil:
    return packed(node.position) | (node.dark_turn & (search.kind == FUNCTION))


cdef inline Node node_after(Step made, bint dark_turn) noexcept nogil:
    return Node(swapped_if(made.after, not made.again), dark_turn ^ (not made.again))


cdef void after_each(Search* search, const Step* moves, int total, bint dark_turn, float* values) noexcept nogil:
    # `after` for several moves at a depth of 1. Those that the table lacks are worked out together.
    cdef Entry* entries[MAX_LEAVES]
    cdef Node nodes[MAX_LEAVES]
    cdef Entry* entry
    cdef int places[MAX_LEAVES]
    cdef int at, index, unknown = 0
    for at in range(total):
        nodes[at] = node_after(moves[at], dark_turn)
        entry = entries[at] = slot(&search.shallow, identity(search, nodes[at]), 0)
        values[at], places[unknown] = entry.value, at
        unknown += (moves[at].after.me != 0) & (
            (entry.position != identity(search, nodes[at])) | (entry.note != search.epoch)
        )
    search.nodes, search.hits = search.nodes + total, search.hits + total - unknown
    if search.kind == NET:
        last_levels_by_net(search, nodes, places, unknown, values)
    for index in range(unknown):
        at = places[index]
        if search.kind == CLASSIC_SHORT:
            values[at] = last_level_by_table(search, nodes[at].position)
        elif search.kind != NET:
            values[at] = last_level(search, nodes[at])
        if search.shallow.slots and not search.stopped:
            entries[at][0] = Entry(identity(search, nodes[at]), values[at], search.epoch)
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


cdef inline uint32_t note(const Search* search, int depth, int bound) noexcept nogil:
    return search.epoch | depth << 2 | (bound & 3)


cdef float before_roll(Search* search, Node node, int depth, int bound) noexcept nogil:
    # The value at a depth of 2 or more, or the bound on it that is asked for.
    bound = EXACT if bound == UPPER and depth == 2 else bound
    cdef uint64_t position = identity(search, node)
    cdef Entry* entry = slot(&search.deeper, position, depth)
    # An exact value serves for a bound, but not in a selective search, whose answer would then depend on the table.
    cdef int serving = LIKELY if bound == LIKELY else EXACT
    if entry.position == position and entry.note in (note(search, depth, bound), note(search, depth, serving)):
        search.hits += 1
        return entry.value
    if search.nodes >= search.next_poll:
        (<Searcher>search.searcher).poll()
    if search.stopped:
        return 0

    cdef Leaves moves
    cdef float by_roll[8]
    cdef float found
    list_leaves(search, node.position, &moves)
    clear_scores(by_roll)
    if bound == LOWER or bound == LIKELY:
        keep_favourites(search, node, &moves, margins(search).inner if bound == LIKELY else -1)
    if bound == EXACT and search.prune and depth > 2:  # At depth 2 a bound costs as much as the value.
        search_with_bounds(search, node, &moves, depth - 1, by_roll)
    else:
        search_all(search, node, &moves, depth - 1, bound, by_roll)
    found = mean_of_best(search, by_roll, False)
    if search.deeper.slots and not search.stopped:
        entry[0] = Entry(position, found, note(search, depth, bound))
    return found


cdef inline bint may_pass(const Search* search, const Leaves* moves) noexcept nogil:
    # Whether some roll has no move, as a roll of 0 never has.
    cdef int at, rolls = 0
    if search.rules.odds[0]:
        return True
    for at in range(1, moves.total):
        rolls += search.rules.odds[moves.rolls[at]] * (moves.rolls[at] != moves.rolls[at - 1])
    return rolls < search.rules.throws


cdef inline void search_all(Search* search, Node node, Leaves* moves, int depth, int bound,
                            float* by_roll) noexcept nogil:
    # Fills in the best value of each roll, with `depth` moves still to come.
    cdef int at, first = not may_pass(search, moves)
    moves.scores[0] = 0
    if depth == 1:
        after_each(search, moves.steps + first, moves.total - first, node.dark_turn, moves.scores + first)
    for at in range(first, moves.total if depth > 1 else 0):
        moves.scores[at] = after(search, moves.steps[at], node.dark_turn, depth, bound)
    for at in range(moves.total):
        by_roll[moves.rolls[at]] = max(by_roll[moves.rolls[at]], moves.scores[at])


cdef inline void search_with_bounds(Search* search, Node node, Leaves* moves, int depth, float* by_roll) noexcept nogil:
    # The same, exactly: each roll's favourite first, and another move only if its upper bound is higher.
    cdef int favourites[8]
    cdef int at, roll
    find_favourites(search, node, moves, favourites)
    by_roll[0] = after(search, moves.steps[0], node.dark_turn, depth, EXACT) if may_pass(search, moves) else 0
    for roll in range(1, search.rules.rolls):
        if favourites[roll]:
            by_roll[roll] = after(search, moves.steps[favourites[roll]], node.dark_turn, depth, EXACT)
    for at in range(1, moves.total):
        roll = moves.rolls[at]
        if at != favourites[roll] and after(search, moves.steps[at], node.dark_turn, depth, UPPER) > by_roll[roll]:
            by_roll[roll] = max(by_roll[roll], after(search, moves.steps[at], node.dark_turn, depth, EXACT))


cdef inline void keep_favourites(Search* search, Node node, Leaves* moves, float margin) noexcept nogil:
    # Drops each move but the pass, the favourites, and those within `margin` of them.
    cdef int favourites[8]
    cdef int at, favourite, kept = 1
    find_favourites(search, node, moves, favourites)
    margin *= 0.25 if search.kind == FUNCTION else 1  # Its scores are chances, not logits.
    for at in range(1, moves.total):
        favourite = favourites[moves.rolls[at]]
        moves.steps[kept], moves.rolls[kept] = moves.steps[at], moves.rolls[at]
        kept += (at == favourite) | (moves.scores[at] >= moves.scores[favourite] - margin)
    moves.total = kept


cdef inline void find_favourites(Search* search, Node node, Leaves* moves, int* favourites) noexcept nogil:
    # Scores the moves, and finds the index of the best of each roll, or 0 where there is none.
    cdef int at
    score_all(search, moves.steps + 1, moves.total - 1, node.dark_turn, moves.scores + 1)
    moves.scores[0] = -INFINITY
    for at in range(8):
        favourites[at] = 0
    for at in range(1, moves.total):
        favourites[moves.rolls[at]] ^= (favourites[moves.rolls[at]] ^ at) & -<int>(
            moves.scores[at] > moves.scores[favourites[moves.rolls[at]]]
        )


cdef void choose_exactly(Search* search, const Step* moves, bint dark_turn, int depth, Goal goal,
                         MoveValues* out) noexcept nogil:
    # `out.best` starts as the favourite. To choose it, it is enough that its lower bound beats every upper bound.
    cdef bint pruning = search.prune and depth > 2 and goal != EVERY_VALUE
    cdef int index, favourite = out.best, known = LOWER if pruning and goal == BEST_MOVE else EXACT
    out.chances[favourite] = 0.5 + after(search, moves[favourite], dark_turn, depth - 1, known)
    for index in range(out.count):
        if index == favourite:
            continue
        if pruning:
            out.chances[index] = 0.5 + after(search, moves[index], dark_turn, depth - 1, UPPER)
            if known == LOWER and beats(out, index):
                known = EXACT
                out.chances[favourite] = 0.5 + after(search, moves[favourite], dark_turn, depth - 1, EXACT)
            if not beats(out, index):
                continue
        out.chances[index] = 0.5 + after(search, moves[index], dark_turn, depth - 1, EXACT)
        if beats(out, index):
            out.best = index


cdef void choose_selectively(Search* search, const Step* moves, bint dark_turn, int depth,
                             MoveValues* out) noexcept nogil:
    # From the chances at depth 1, deepens a move at a time, and drops the moves that trail by more than a margin.
    cdef double best, margin = margins(search).root
    cdef int index, left, reached
    for reached in range(2, depth + 1):
        best, left = out.chances[out.best], 0
        for index in range(out.count):
            out.chances[index] = -1 if out.chances[index] < best - margin * best * (1 - best) else out.chances[index]
            left += out.chances[index] >= 0
        search.settled = left == 1
        if search.settled:
            return
        for index in range(out.count):
            if out.chances[index] >= 0:
                out.chances[index] = 0.5 + after(search, moves[index], dark_turn, reached - 1, LIKELY)
        find_best(out)
        margin *= margins(search).factor


cdef inline void find_best(MoveValues* moves) noexcept nogil:
    cdef int index
    moves.best = 0
    for index in range(1, moves.count):
        moves.best = index if moves.chances[index] > moves.chances[moves.best] else moves.best


cdef class TreeSearch(Searcher):
    """A searcher with this build of the tree walk."""

    cdef void rank(self, Position position, bint dark_turn, int roll, int depth, Goal goal,
                   MoveValues* out) noexcept nogil:
        cdef Search* search = &self.search
        cdef Step moves[MAX_MOVES]
        cdef float scores[MAX_MOVES]
        cdef Squares left = movable(search.rules, position, roll)
        cdef int index
        out.count, out.best, out.sources[0], moves[0] = left == 0, 0, NO_MOVE, passing(position)
        while left:
            out.sources[out.count], moves[out.count] = lowest(left), step(search.rules, position, lowest(left), roll)
            out.count += 1
            left &= left - 1
        if depth == 1 or goal == LIKELY_MOVE or (search.prune and depth > 2 and goal != EVERY_VALUE):
            score_all(search, moves, out.count, dark_turn, scores)
            for index in range(out.count):
                out.chances[index] = 0.5 + as_value(search, scores[index])
            # `classic` often errs, and a wrong favourite costs more than a far shallower search.
            for index in range(out.count if goal != LIKELY_MOVE and search.kind != NET and depth > 3 else 0):
                out.chances[index] = 0.5 + after(search, moves[index], dark_turn, depth - 3, EXACT)
            find_best(out)
        if goal == LIKELY_MOVE:
            choose_selectively(search, moves, dark_turn, depth, out)
        elif depth > 1:
            choose_exactly(search, moves, dark_turn, depth, goal, out)

    cdef float value(self, Position position, bint dark_turn, int depth) noexcept nogil:
        cdef Step staying = Step(position, False, True)
        cdef float found
        if depth:
            return after(&self.search, staying, dark_turn, depth, EXACT)
        score_all(&self.search, &staying, 1, dark_turn, &found)
        return as_value(&self.search, found)

    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil:
        cdef Search* search = &self.search
        cdef Position position
        cdef int at
        for at in range(total):
            position = Position(<uint32_t>positions[at], positions[at] >> 32)
            if search.kind != NET:
                found[at] = score(search, Step(position, False, True), False)
            elif at % NET_BATCH == 0:
                net_scores(<const NetTables*>search.weights, positions + at, min(total - at, NET_BATCH), found + at)


cdef inline bint beats(const MoveValues* moves, int index) noexcept nogil:
    # Of equal moves, that from the lowest square wins.
    cdef double value = moves.chances[index], best = moves.chances[moves.best]
    return value > best or (value == best and index < moves.best)
